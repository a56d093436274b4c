//! The filter of fixed size on the heap.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::memory::zeroed;
use super::{Filter, Image, StorageMut};
use crate::engine::Fill;
use crate::key::FilterHashing;
use crate::kind::Detail;
use crate::{
    AnyFilter, AnyLayout, AnyScheme, Builder, Error, Field, Key, KeyMode, Layout, Params, Scheme,
};

/// A filter in an image that it owns.
pub(crate) type OnHeap<L, S> =
    Filter<Image<Box<[u8]>, L, <S as crate::scheme::SchemeParts>::Geometry>, S>;

/// A filter on the heap, for a known number of keys.
///
/// ```
/// let mut seen = cuckoo_core::HeapFilter::new(1_000_000, 0.001)?;
/// seen.insert("tulip")?;
/// assert!(seen.contains("tulip") && seen.remove("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
///
/// By default its layout and scheme are chosen at run time. Naming them, as in
/// `HeapFilter<Fp16, Xxh3>`, makes single calls a little faster, and admits a hasher of your own.
pub struct HeapFilter<L: Layout = AnyLayout, S: Scheme = AnyScheme>(pub(crate) OnHeap<L, S>);

impl HeapFilter {
    /// The smallest filter that holds `capacity` distinct keys at `error_rate`. [`Builder`] has
    /// more options, and says where the seed comes from.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize, error_rate: f64) -> Result<Self, Error> {
        Builder::new(capacity).error_rate(error_rate).build()
    }

    /// The smallest filter with a copy of each key. Unless the iterator knows its length, this
    /// takes eight bytes a key meanwhile.
    ///
    /// ```
    /// let flowers = cuckoo_core::HeapFilter::from_keys("tulip daisy".split(' '), 0.001)?;
    /// assert!(flowers.contains("daisy"));
    /// # Ok::<(), cuckoo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new), and [`Error::Full`] if keys repeat too often.
    pub fn from_keys(keys: impl IntoIterator<Item: Key>, error_rate: f64) -> Result<Self, Error> {
        let keys = keys.into_iter();
        let (least, most) = keys.size_hint();
        let mut filter = Self::new(least, error_rate)?;
        if most == Some(least) {
            filter.extend(keys)?;
            return Ok(filter);
        }
        let mut hashes = Vec::new();
        for key in keys {
            hashes.try_reserve(1).map_err(|_| Error::OutOfMemory(2 * size_of_val(&*hashes)))?;
            hashes.push(filter.hash(key));
        }
        filter =
            Builder::new(hashes.len()).error_rate(error_rate).seed(filter.params().seed).build()?;
        filter.extend(hashes)?;
        Ok(filter)
    }

    /// A filter with a copy of each key, of keys that come in parts and in ascending order of their
    /// hashes. For millions of them this is several times as fast as [`extend`](Self::extend), and
    /// with `std` it uses every core. Keys in another order only take more time and memory.
    ///
    /// The bytes depend on neither the number of cores nor where the parts end.
    ///
    /// ```
    /// use cuckoo_core::{HeapFilter, Params, buckets_for};
    ///
    /// let params = Params::new(buckets_for(1000), 13);
    /// let empty: HeapFilter = HeapFilter::from_params(params)?;
    /// let mut hashes: Vec<_> = (0..1000u32).map(|key| empty.hash(key)).collect();
    /// hashes.sort();
    /// let filter = HeapFilter::from_sorted(params, hashes.chunks(100))?;
    /// assert!(filter.contains(7u32));
    /// # Ok::<(), cuckoo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if the keys do not fit, [`Error::Mismatch`] unless the placement is the
    /// standard one, and as for [`from_params`](Self::from_params).
    pub fn from_sorted<K: Key + Sync>(
        params: Params,
        parts: impl IntoIterator<Item: AsRef<[K]>>,
    ) -> Result<Self, Error> {
        let Self(mut filter) = Self::from_params(params)?;
        let (fill, hashing) = (Fill::new(&mut filter.storage.buffer, &params)?, filter.hashing);
        filter.len = fill.run(parts.into_iter(), move |key| hashing.hash(key))?;
        Ok(Self(filter))
    }
}

impl<L: Layout, S: Scheme> HeapFilter<L, S> {
    /// An empty filter with exactly these parameters.
    ///
    /// # Errors
    ///
    /// If they are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn from_params(params: Params) -> Result<Self, Error> {
        Filter::allocate(&params).map(Self)
    }

    /// Checks the image at the start of `buffer`, and keeps the buffer as its table.
    ///
    /// # Errors
    ///
    /// As for [`FilterRef::open_as`](crate::FilterRef::open_as).
    pub fn from_image(buffer: impl Into<Box<[u8]>>) -> Result<Self, Error> {
        Filter::open(buffer.into()).map(Self)
    }

    /// The filter's image, without a copy.
    pub fn into_image(mut self) -> Vec<u8> {
        let len = self.0.seal().len();
        let mut image = self.0.storage.buffer.into_vec();
        image.truncate(len);
        image
    }

    lookups!(self => &self.0);
    inserts!(self => self.0);
    removals!(self => self.0);

    /// Adds every key of `other`. Keys that are in both get two copies.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the parameters are equal, [`Error::Full`], and
    /// [`Error::OutOfMemory`], as it works on a copy. The filter is then unchanged.
    pub fn merge(&mut self, other: &impl AnyFilter) -> Result<(), Error> {
        self.params().ensure_same(&other.inner().params())?;
        let mut union = self.try_clone()?;
        union.0.merge(other.inner())?;
        *self = union;
        Ok(())
    }

    /// Tells lookups which depths of wildcard or lengths of prefix the filter now holds. Call it
    /// after storing [such entries](crate::kind).
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the new mode finds every key of the old, and [`Error::Invalid`]
    /// for a detail that it cannot have.
    pub fn set_kind(&mut self, key_mode: KeyMode, detail: Detail) -> Result<(), Error> {
        use KeyMode::{Digests, Hex, Trimmed, Verbatim};
        let (old, new) = (self.params(), Params { key_mode, detail, ..self.params() });
        if !matches!(
            (old.key_mode, key_mode),
            (Hex, Digests) | (Digests, Hex) | (Trimmed, Verbatim)
        ) {
            crate::error::same(Field::KeyMode, old.key_mode, key_mode)?;
        }
        new.image_len()?;
        self.0.hashing = FilterHashing::new(&new)?;
        Ok(())
    }

    /// A copy of the filter.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], where `clone` would panic.
    pub fn try_clone(&self) -> Result<Self, Error> {
        self.0.try_clone().map(Self)
    }

    facts!(self => self.0);
    contents!(self => self.0);
    table!(self => self.0);
}

traits!(Eq, "HeapFilter", [L: Layout, S: Scheme] HeapFilter<L, S>, self => self.0);

impl<L: Layout, S: Scheme> Clone for HeapFilter<L, S> {
    fn clone(&self) -> Self {
        self.try_clone().expect("room for a copy of the filter")
    }
}

impl<L: Layout, S: Scheme> OnHeap<L, S> {
    pub(crate) fn allocate(params: &Params) -> Result<Self, Error> {
        Image::filter(zeroed(params.image_len()?)?, params)
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        let mut storage = Self::allocate(&self.params())?.storage;
        storage.import(&self.storage.buffer);
        Ok(Self { storage, ..*self })
    }
}
