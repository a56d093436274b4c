//! What a shared filter's table can be made of.

use super::sync::AtomicU32;
use crate::{FixedLayout, Fp8, Fp16, Fp32};

/// A layout whose buckets are whole 32-bit words: [`Fp8`], [`Fp16`] or [`Fp32`]. This trait is
/// sealed.
pub trait AtomicLayout: FixedLayout {
    #[doc(hidden)]
    type Words: BucketWords;
}

impl AtomicLayout for Fp8 {
    type Words = [AtomicU32; 1];
}

impl AtomicLayout for Fp16 {
    type Words = [AtomicU32; 2];
}

impl AtomicLayout for Fp32 {
    type Words = [AtomicU32; 4];
}

/// A shared bucket, which is an array of words.
pub trait BucketWords: Sized {
    #[cfg(not(loom))]
    const ZERO: Self;

    fn flatten(buckets: &[Self]) -> &[AtomicU32];
}

impl<const N: usize> BucketWords for [AtomicU32; N] {
    #[cfg(not(loom))]
    const ZERO: Self = [const { AtomicU32::new(0) }; N];

    #[inline(always)]
    fn flatten(buckets: &[Self]) -> &[AtomicU32] {
        buckets.as_flattened()
    }
}

/// The table of a [`SharedFilter`](super::SharedFilter).
#[expect(missing_debug_implementations, reason = "only reachable through `Shared`, which has one")]
pub struct InlineWords<const BUCKETS: usize, L: AtomicLayout>(pub(super) [L::Words; BUCKETS]);

impl<const BUCKETS: usize, L: AtomicLayout> AsRef<[AtomicU32]> for InlineWords<BUCKETS, L> {
    #[inline(always)]
    fn as_ref(&self) -> &[AtomicU32] {
        BucketWords::flatten(&self.0)
    }
}
