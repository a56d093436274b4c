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

use core::mem::MaybeUninit;
use core::num::NonZeroU64;

pub use cpu::*;
pub use level::*;
pub use portable::unpack;

/// Runs `$body` in a function of its own, compiled for this CPU's best level up to the constant
/// `$level`. A function could not leave the higher levels uncompiled.
macro_rules! at_level {
    ($level:expr, $body:expr) => {
        if const { matches!($level, $crate::arch::Level::Avx512) } {
            $crate::arch::with_widest_vectors($body)
        } else if const { matches!($level, $crate::arch::Level::Avx2) } {
            $crate::arch::with_vectors($body)
        } else {
            $crate::arch::without_vectors($body)
        }
    };
}
pub(crate) use at_level;

/// Keeps an array on whole cache lines, where vector loads and stores are quickest.
#[cfg_attr(target_feature = "sse2", repr(align(64)))]
#[derive(Clone, Copy, Debug)]
pub struct Aligned<T>(pub T);

/// The positions that `mask` has set, from the lowest.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = NonZeroU64::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}

/// Copies as much of `from` as fits in `to`. With `copy_from_slice`, firmware would link a panic
/// wherever the compiler chose not to inline that.
#[inline(always)]
pub fn copy_prefix(to: &mut [u8], from: &[u8]) {
    // SAFETY: both have that many bytes, and an exclusive borrow overlaps no other.
    unsafe { to.as_mut_ptr().copy_from_nonoverlapping(from.as_ptr(), to.len().min(from.len())) }
}

/// Room for the windows of `N` buckets, each of `LEN` bytes or padded to that. It starts out
/// uninitialised, because clearing it would take half as long as filling it.
pub struct Gathered<const LEN: usize, const N: usize>(Aligned<[MaybeUninit<[u8; LEN]>; N]>);

impl<const LEN: usize, const N: usize> Gathered<LEN, N> {
    pub const NEW: Self = Self(Aligned([const { MaybeUninit::uninit() }; N]));

    /// Copies the `len` bytes at each `offset`. One check of the highest offset serves all, where
    /// a check of each would take as long as the copy.
    #[inline(always)]
    pub fn fill(
        &mut self,
        bytes: &[u8],
        len: usize,
        offset: impl Fn(usize) -> usize,
    ) -> Option<&[[u8; LEN]; N]> {
        let (mut offsets, mut highest) = (Aligned([0; N]), 0);
        for i in 0..N {
            offsets.0[i] = offset(i);
            highest = highest.max(offsets.0[i]);
        }
        if highest > bytes.len().checked_sub(len)? {
            return None;
        }
        for (&offset, out) in offsets.0.iter().zip(&mut self.0.0) {
            // SAFETY: `offset + len` is at most `highest + len`, which is within `bytes`.
            let window = unsafe { bytes.get_unchecked(offset..offset + len) };
            // Padded first, so that it is stored in one piece and can be loaded at once.
            let mut padded = [0; LEN];
            copy_prefix(&mut padded, window);
            out.write(padded);
        }
        // SAFETY: the loop has written all `N`, and `MaybeUninit` has the layout of its content.
        Some(unsafe { &*self.0.0.as_ptr().cast() })
    }
}
