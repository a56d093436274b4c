//! The filter whose table is an array inside it.

use core::borrow::Borrow;
use core::marker::PhantomData;

use super::{Filter, Storage, StorageMut};
use crate::arch::copy_prefix;
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::plan::assert_fixed;
use crate::table::{Bytes, Table, TableMut};
use crate::{
    AnyFilter, Error, FixedLayout, FixedScheme, Fp16, Full, HEADER_LEN, Key, Params, Xxh3,
};

/// A filter of `BUCKETS` four-slot buckets, stored inline.
///
/// `L` is the width of a fingerprint, such as [`Fp16`], which sets the error rate. `S` is the
/// hasher, or another [`Scheme`](crate::Scheme).
///
/// [`buckets_for`](crate::buckets_for) gives the count for a number of keys. A new filter is all
/// zero bytes, so a `static` one lands in `.bss`; [`reset`](Self::reset) seeds it at boot.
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
pub struct CuckooFilter<const BUCKETS: usize, L: FixedLayout = Fp16, S: FixedScheme = Xxh3>(
    pub(crate) Filter<Inline<BUCKETS, L, S::Geometry>, S>,
);

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> CuckooFilter<BUCKETS, L, S> {
    /// An empty filter with seed 0.
    #[inline(always)]
    pub const fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty filter with this seed. It may pass through the stack, so for a large one use a
    /// `static` and [`reset`](Self::reset).
    // Inlined, or a local filter would pass through the stack twice.
    #[inline(always)]
    pub const fn with_seed(seed: u128) -> Self {
        const { assert_fixed::<L, S>(BUCKETS) };
        Self(Filter::empty(Inline::EMPTY, FilterHashing::raw(seed)))
    }

    /// A filter with seed 0, and a copy of each key.
    ///
    /// # Errors
    ///
    /// [`Full`] if they do not fit.
    pub fn from_keys(keys: impl IntoIterator<Item: Key>) -> Result<Self, Full> {
        let mut filter = Self::new();
        filter.extend(keys).map(|()| filter)
    }

    lookups!(self => &self.0);
    inserts!(self => self.0);
    removals!(self => self.0);

    /// Adds every key of `other`, or on an error none. Keys that are in both get two copies.
    ///
    /// It works in place, so after an error the keys that were there may be in other slots.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the parameters are equal, and [`Error::Full`].
    pub fn merge(&mut self, other: &impl AnyFilter) -> Result<(), Error> {
        self.0.merge(other.inner())
    }

    facts!(self => self.0);
    contents!(self => self.0);
    table!(self => self.0);
}

traits!(Eq, "CuckooFilter", [const N: usize, L: FixedLayout, S: FixedScheme] CuckooFilter<N, L, S>, self => self.0);

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> Clone for CuckooFilter<BUCKETS, L, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> Default for CuckooFilter<BUCKETS, L, S> {
    fn default() -> Self {
        Self::new()
    }
}

/// The buckets alone. Their type says all the rest.
#[derive(Clone)]
#[repr(align(8))]
pub struct Inline<const BUCKETS: usize, L: FixedLayout, G>([L::Bucket; BUCKETS], PhantomData<G>);

impl<const BUCKETS: usize, L: FixedLayout, G> Inline<BUCKETS, L, G> {
    pub const EMPTY: Self = Self([L::EMPTY; BUCKETS], PhantomData);
}

impl<const BUCKETS: usize, L: FixedLayout, G> AsRef<[u8]> for Inline<BUCKETS, L, G> {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        L::flatten(&self.0)
    }
}

impl<const BUCKETS: usize, L: FixedLayout, G> AsMut<[u8]> for Inline<BUCKETS, L, G> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        L::flatten_mut(&mut self.0)
    }
}

impl<const BUCKETS: usize, L: FixedLayout, G: Geometry> Storage for Inline<BUCKETS, L, G> {
    type Geometry = G;

    #[inline(always)]
    fn table(&self) -> impl Table {
        Bytes { bytes: self.as_ref(), width: L::NEW }
    }

    #[inline(always)]
    fn geometry(&self) -> impl Borrow<G> {
        G::new(&Params::new(BUCKETS, L::BITS))
    }

    fn layout(&self) -> (u32, bool) {
        (L::BITS, L::COMPACT)
    }

    fn export<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        sink(self.as_ref())
    }
}

impl<const BUCKETS: usize, L: FixedLayout, G: Geometry> StorageMut for Inline<BUCKETS, L, G> {
    #[inline(always)]
    fn open(&mut self) -> (impl TableMut, impl Borrow<G>) {
        let geometry: G = *self.geometry().borrow();
        (Bytes { bytes: self.as_mut(), width: L::NEW }, geometry)
    }

    fn import(&mut self, image: &[u8]) {
        copy_prefix(self.as_mut(), image.get(HEADER_LEN..).unwrap_or_default());
    }

    fn clear(&mut self) {
        self.as_mut().fill(0);
    }
}
