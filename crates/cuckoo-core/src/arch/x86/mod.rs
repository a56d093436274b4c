//! For x86-64, where the best instructions are known only at run time.

mod search;
mod unpack;

pub use unpack::Unpacker;

use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::Level;

cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(avx512, "avx512f", "avx512dq", "avx512vl", "avx512bw");

pub const CAN_PREFETCH: bool = true;

/// Starts to load the cache line at `address`.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: SSE is enabled for this target, and a prefetch never faults, at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// The instructions that the running code may use. It is a constant wherever it is read.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// Set only by code that has AVX2 enabled.
    has_avx2: bool,
}

impl Cpu {
    pub const BASELINE: Self = Self { has_avx2: false };
    const AVX2: Self = Self { has_avx2: true };

    /// Whether [`equal_lanes`](Self::equal_lanes) takes only a few instructions.
    pub const HAS_LANES: bool = true;

    /// Whether [`unpack`](Self::unpack) and [`equal`](Self::equal) take only a few instructions.
    #[inline(always)]
    pub fn has_vectors(self) -> bool {
        self.has_avx2
    }
}

/// Shows that this CPU has AVX2, so that short calls need not ask each time.
#[derive(Clone, Copy, Debug)]
pub struct Direct(());

impl Direct {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        (avx2::get() && Level::Avx2.is_allowed()).then_some(Self(()))
    }

    /// Runs `body` compiled for AVX2. The arguments travel in registers, where captures would not.
    #[inline(always)]
    pub fn call<A, B, R>(
        self,
        (a, b): (A, B),
        [x, y, z]: [u32; 3],
        body: impl FnOnce(Cpu, A, B, [u32; 3]) -> R,
    ) -> R {
        // SAFETY: `detect` found every feature that the function enables.
        unsafe { call_avx2(a, b, x, y, z, body) }
    }
}

/// Runs `body` in a function of its own, compiled for AVX2 if this CPU has it.
#[inline(always)]
pub fn with_vectors<R>(body: impl FnOnce(Cpu) -> R) -> R {
    if Direct::detect().is_some() {
        // SAFETY: `detect` found every feature that the function enables.
        unsafe { run_avx2(body) }
    } else {
        without_vectors(body)
    }
}

/// Runs `body` in a function of its own, compiled for the widest vectors of this CPU.
#[inline(always)]
pub fn with_widest_vectors<R>(body: impl FnOnce(Cpu) -> R) -> R {
    if avx512::get() && avx2::get() && Level::Avx512.is_allowed() {
        // SAFETY: the two checks found every feature that the function enables.
        unsafe {
            crate::compat::run_avx512(
                #[inline(always)]
                move || body(Cpu::AVX2),
            )
        }
    } else {
        with_vectors(body)
    }
}

/// Runs `body` in a function of its own, with the instructions that every x86-64 has.
#[inline(never)]
pub fn without_vectors<R>(body: impl FnOnce(Cpu) -> R) -> R {
    body(Cpu::BASELINE)
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
unsafe fn run_avx2<R>(body: impl FnOnce(Cpu) -> R) -> R {
    body(Cpu::AVX2)
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
unsafe fn call_avx2<A, B, R>(
    a: A,
    b: B,
    x: u32,
    y: u32,
    z: u32,
    body: impl FnOnce(Cpu, A, B, [u32; 3]) -> R,
) -> R {
    body(Cpu::AVX2, a, b, [x, y, z])
}
