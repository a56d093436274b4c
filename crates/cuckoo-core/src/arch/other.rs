//! For targets whose vector unit, if they have one, is enabled at compile time.

use super::portable;

pub const CAN_PREFETCH: bool = cfg!(target_arch = "aarch64");

/// Starts to load the cache line at `address`, where that is possible.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: PRFM is a hint in the base instruction set. It never faults, and changes no
    // register, flag or memory.
    unsafe {
        core::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) _address,
            options(nostack, readonly, preserves_flags),
        );
    }
}

/// The instructions that the running code may use. Here there is no choice.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl Cpu {
    pub const BASELINE: Self = Self;

    pub const HAS_LANES: bool = false;

    #[inline(always)]
    pub fn has_vectors(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn unpack(self, _: Unpacker, _: [&[u8]; 2], _: [usize; 2]) -> Option<[u32; 8]> {
        None
    }

    #[inline(always)]
    pub fn flips(
        self,
        _: Unpacker,
        _: crate::table::Verb,
        _: [u64; 2],
        _: [usize; 2],
        _: u32,
    ) -> Option<([u64; 2], bool)> {
        None
    }

    #[inline(always)]
    pub fn equal(self, slots: [u32; 8], wanted: u32) -> u32 {
        portable::equal(slots, wanted)
    }

    #[inline(always)]
    pub fn equal_lanes(self, buckets: [[u64; 2]; 2], bits: u32, wanted: u32) -> u32 {
        portable::equal_lanes(buckets, bits, wanted)
    }
}

/// What vector code needs to know about a layout. Here there is none.
#[derive(Clone, Copy, Debug)]
pub struct Unpacker;

impl Unpacker {
    pub fn new(_: &crate::table::Packing) -> Self {
        Self
    }
}

/// Shows that short calls can go straight to the best code for this CPU, as they always can here.
#[derive(Clone, Copy, Debug)]
pub struct Direct;

impl Direct {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    pub fn call<A, B, R>(
        self,
        (a, b): (A, B),
        [x, y, z]: [u32; 3],
        body: impl FnOnce(Cpu, A, B, [u32; 3]) -> R,
    ) -> R {
        body(Cpu, a, b, [x, y, z])
    }
}

/// Runs `body` in a function of its own, except in firmware, where that costs flash and stack.
/// In a kernel it keeps the frames for several forms of table from adding up.
#[cfg_attr(not(all(target_os = "none", target_pointer_width = "32")), inline(never))]
#[cfg_attr(all(target_os = "none", target_pointer_width = "32"), inline(always))]
pub fn without_vectors<R>(body: impl FnOnce(Cpu) -> R) -> R {
    body(Cpu)
}

pub use {without_vectors as with_vectors, without_vectors as with_widest_vectors};
