//! The filter whose table is an array inside it.

use crate::layout::BucketBytes;
use crate::{Filter, FixedLayout, FixedScheme, Fp16, Storage, StorageMut, Xxh3, params};

/// A filter of `BUCKETS` four-slot buckets, stored inline.
///
/// [`buckets_for`](crate::buckets_for) gives the count for a number of keys. A new filter is all
/// zero bytes, so a `static` one lands in `.bss`; [`reset`](Filter::reset) seeds it at boot.
///
/// ```
/// use cuckoo_core::{CuckooFilter, Fp12, Murmur3};
/// use std::sync::Mutex;
///
/// static FLOWS: Mutex<CuckooFilter<1000, Fp12, Murmur3>> = Mutex::new(CuckooFilter::new());
///
/// let mut flows = FLOWS.lock().unwrap();
/// flows.reset(0x5eed);
/// flows.insert([10, 0, 0, 1])?;
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
///
/// The count must be even and not zero, or a power of two for [`Classic`](crate::Classic).
/// Any other fails to compile:
///
/// ```compile_fail,E0080
/// let odd = cuckoo_core::CuckooFilter::<3>::new();
/// ```
///
/// ```compile_fail,E0080
/// use cuckoo_core::{Classic, CuckooFilter, Fp8};
/// let no_power_of_two = CuckooFilter::<6, Fp8, Classic>::new();
/// ```
pub type CuckooFilter<const BUCKETS: usize, L = Fp16, S = Xxh3> = Filter<Inline<BUCKETS, L>, L, S>;

/// The [`Storage`] of a [`CuckooFilter`].
#[derive(Clone)]
#[repr(align(8))]
#[expect(missing_debug_implementations, reason = "only reachable through `Filter`, which has one")]
pub struct Inline<const BUCKETS: usize, L: FixedLayout>([L::Bytes; BUCKETS]);

impl<const BUCKETS: usize, L: FixedLayout> Storage for Inline<BUCKETS, L> {
    type Memory = [u8];

    #[inline(always)]
    fn memory(&self) -> &[u8] {
        BucketBytes::flatten(&self.0)
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        BUCKETS as u32
    }
}

impl<const BUCKETS: usize, L: FixedLayout> StorageMut for Inline<BUCKETS, L> {
    #[inline(always)]
    fn memory_mut(&mut self) -> &mut [u8] {
        BucketBytes::flatten_mut(&mut self.0)
    }
}

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> CuckooFilter<BUCKETS, L, S> {
    /// An empty filter with seed 0.
    pub const fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty filter with this seed.
    pub const fn with_seed(seed: u128) -> Self {
        const { params::assert_fixed::<L, S>(BUCKETS) };
        Self::empty(Inline([BucketBytes::ZERO; BUCKETS]), L::NEW, S::RULES, seed)
    }
}

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> Default for CuckooFilter<BUCKETS, L, S> {
    fn default() -> Self {
        Self::new()
    }
}
