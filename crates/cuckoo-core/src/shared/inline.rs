//! The shared filter whose table is an array inside it.

use core::fmt;
use core::marker::PhantomData;

use super::AtomicU32;
use super::common::{Common, Words};
use crate::geometry::Geometry;
use crate::plan::assert_fixed;
use crate::{FixedLayout, FixedScheme, Fp8, Fp16, Fp32, HasherId, Params, Xxh3};

/// A filter of `BUCKETS` buckets that threads and interrupt handlers read while one
/// [`Writer`](crate::Writer) changes it. A new one is all zero bytes.
///
/// A reader takes no lock and never misses a stored key, during a kick chain or a rollback either.
/// One that has interrupted the writer answers at the first attempt.
///
/// On a core without compare-and-swap, such as the Cortex-M0, [`try_writer`](Self::try_writer)
/// needs an implementation of the `critical-section` crate.
///
/// ```
/// use cuckoo_core::SharedFilter;
///
/// static BANNED: SharedFilter<1024> = SharedFilter::new();
///
/// let mut writer = BANNED.try_writer().unwrap();
/// writer.insert([192, 0, 2, 7])?;
/// std::thread::spawn(|| assert!(BANNED.contains([192, 0, 2, 7]))).join().unwrap();
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
pub struct SharedFilter<const BUCKETS: usize, L: AtomicLayout = Fp16, S: FixedScheme = Xxh3>(
    Common<InlineWords<BUCKETS, L, S::Geometry>, S>,
);

impl<const BUCKETS: usize, L: AtomicLayout, S: FixedScheme> SharedFilter<BUCKETS, L, S> {
    /// An empty filter with seed 0. [`Writer::reset`](crate::Writer::reset) seeds it in place.
    pub const fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty filter with this seed.
    pub const fn with_seed(seed: u128) -> Self {
        const { assert_fixed::<L, S>(BUCKETS) };
        Self(Common::empty(InlineWords([const { L::ZEROS }; BUCKETS], PhantomData), seed))
    }

    readers!(self => self.0);
}

impl<const BUCKETS: usize, L: AtomicLayout, S: FixedScheme> Default
    for SharedFilter<BUCKETS, L, S>
{
    fn default() -> Self {
        Self::new()
    }
}

impl<const BUCKETS: usize, L: AtomicLayout, S: FixedScheme> fmt::Debug
    for SharedFilter<BUCKETS, L, S>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.counted_view().debug("SharedFilter", f)
    }
}

/// A layout whose buckets are whole 32-bit words: [`Fp8`], [`Fp16`] or [`Fp32`]. This trait is
/// sealed.
pub trait AtomicLayout: FixedLayout + AtomicParts {}

pub trait AtomicParts {
    /// An array of atomics.
    type Words;

    const ZEROS: Self::Words;

    fn words(buckets: &[Self::Words]) -> &[AtomicU32];
}

macro_rules! atomic_layouts {
    ($($layout:ty),+) => {$(
        impl AtomicLayout for $layout {}

        impl AtomicParts for $layout {
            type Words = [AtomicU32; Self::BITS as usize / 8];

            #[allow(clippy::declare_interior_mutable_const, reason = "each use is a new bucket")]
            const ZEROS: Self::Words = [const { AtomicU32::new(0) }; Self::BITS as usize / 8];

            #[inline(always)]
            fn words(buckets: &[Self::Words]) -> &[AtomicU32] {
                buckets.as_flattened()
            }
        }
    )+};
}

atomic_layouts!(Fp8, Fp16, Fp32);

struct InlineWords<const BUCKETS: usize, L: AtomicLayout, G>([L::Words; BUCKETS], PhantomData<G>);

impl<const BUCKETS: usize, L: AtomicLayout, G: Geometry> Words for InlineWords<BUCKETS, L, G> {
    type Layout = L;
    type Geometry = G;

    #[inline(always)]
    fn words(&self) -> &[AtomicU32] {
        L::words(&self.0)
    }

    #[inline(always)]
    fn shape(&self) -> (L, G, HasherId) {
        // A fixed scheme knows its own hasher.
        (L::NEW, G::new(&Params::new(BUCKETS, L::BITS)), HasherId::default())
    }
}
