//! For x86-64, where the best instructions are known only at run time.

mod compare;

use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

cpufeatures::new!(has_avx2, "avx2", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(has_avx512, "avx512f", "avx512dq", "avx512vl", "avx512bw");

pub const CAN_PREFETCH: bool = true;

/// Starts to load the cache line at `address`.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: SSE is enabled for this target, and a prefetch never faults, at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// The instructions that the running code may use. It is a constant wherever it is read.
#[derive(Clone, Copy)]
pub struct Isa {
    /// Set only by code that has AVX2 enabled.
    has_avx2: bool,
}

impl Isa {
    #[inline(always)]
    pub fn baseline() -> Self {
        Self { has_avx2: false }
    }
}

/// Runs `body` compiled for AVX2, if this CPU has it.
#[inline(always)]
pub fn with_avx2<R>(body: impl FnOnce(Isa) -> R) -> R {
    if has_avx2::get() && !is_forced_portable() {
        // SAFETY: the check found every feature that the function enables.
        unsafe { run_avx2(body) }
    } else {
        run_baseline(body)
    }
}

/// Runs `body` compiled for the widest vectors of this CPU.
#[inline(always)]
pub fn vectorized<R>(body: impl FnOnce(Isa) -> R) -> R {
    if has_avx512::get() && has_avx2::get() && !is_forced_portable() {
        // SAFETY: the two checks found every feature that the function enables.
        unsafe { run_avx512(body) }
    } else {
        with_avx2(body)
    }
}

#[inline(never)]
fn run_baseline<R>(body: impl FnOnce(Isa) -> R) -> R {
    body(Isa::baseline())
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_avx2<R>(body: impl FnOnce(Isa) -> R) -> R {
    body(Isa { has_avx2: true })
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512dq,avx512vl,avx512bw")]
fn run_avx512<R>(body: impl FnOnce(Isa) -> R) -> R {
    body(Isa { has_avx2: true })
}

#[inline(always)]
fn is_forced_portable() -> bool {
    #[cfg(any(test, fuzzing))]
    return super::PORTABLE.load(core::sync::atomic::Ordering::Relaxed);
    #[cfg(not(any(test, fuzzing)))]
    false
}
