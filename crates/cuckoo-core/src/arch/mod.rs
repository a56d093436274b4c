//! Prefetches, vector compares, and the choice of instruction set. Builds for microcontrollers and
//! x86 kernels get none of them.
//!
//! The functions that run a `body` compile it for their instruction set only as far as it is
//! inlined, so mark the closure and all that it calls `#[inline(always)]`.

#[cfg_attr(all(target_arch = "x86_64", target_feature = "sse2"), path = "x86/mod.rs")]
#[cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), path = "other.rs")]
mod cpu;
mod level;
mod portable;

use core::num::NonZeroU64;

pub use cpu::*;
pub use level::*;

/// The positions that `mask` has set, from the lowest.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = NonZeroU64::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}
