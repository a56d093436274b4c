//! For targets whose vector unit, if they have one, is enabled at compile time.

pub use super::{inlined as vectorized, inlined as with_avx2};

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
#[derive(Clone, Copy)]
pub struct Isa;

impl Isa {
    #[inline(always)]
    pub fn baseline() -> Self {
        Self
    }
}

#[cfg(any(target_pointer_width = "64", target_family = "wasm"))]
impl Isa {
    #[inline(always)]
    pub fn equal_lanes(self, _: [u64; 2], _: u32, _: u32) -> Option<u32> {
        None
    }

    #[inline(always)]
    pub fn equal_slots(self, _: [&[u8; 16]; 2], _: [bool; 2], _: u32, _: u32) -> Option<u32> {
        None
    }
}
