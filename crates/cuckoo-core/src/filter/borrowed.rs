//! The filters that use an image where it lies.

use super::{Filter, Image};
use crate::{AnyFilter, AnyLayout, AnyScheme, Error, Layout, Params, Scheme};

/// A filter that answers from a borrowed image, in place and at any alignment.
///
/// ```
/// use cuckoo_core::{FilterMut, FilterRef, Params};
///
/// let mut buffer = [0; 1024];
/// let mut filter = FilterMut::create(&mut buffer, Params::new(100, 13))?;
/// filter.insert("tulip")?;
/// let image = filter.seal();
///
/// let stored = FilterRef::open(image)?;
/// assert!(stored.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct FilterRef<'a, L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    pub(crate) Filter<Image<&'a [u8], L, S::Geometry>, S>,
);

impl<'a> FilterRef<'a> {
    /// Checks the image at the start of `buffer`, all of it, and uses it in place.
    ///
    /// # Errors
    ///
    /// If the image is truncated, damaged or newer, or has a custom hasher.
    pub fn open(buffer: &'a [u8]) -> Result<Self, Error> {
        Self::open_as(buffer)
    }
}

impl<'a, L: Layout, S: Scheme> FilterRef<'a, L, S> {
    /// [`open`](Self::open) for a named layout and scheme, as in
    /// `FilterRef::<Fp16, Murmur3>::open_as(image)`. This links the code for no other.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_as(buffer: &'a [u8]) -> Result<Self, Error> {
        Filter::open(buffer).map(Self)
    }

    lookups!(self => &self.0);
    facts!(self => self.0);
    contents!(self => self.0);
    table!(self => self.0);
}

traits!(Eq, "FilterRef", [L: Layout, S: Scheme] FilterRef<'_, L, S>, self => self.0);

impl<L: Layout, S: Scheme> Clone for FilterRef<'_, L, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A [`BufferFilter`] in borrowed bytes.
pub type FilterMut<'a, L = AnyLayout, S = AnyScheme> = BufferFilter<&'a mut [u8], L, S>;

/// A filter that changes an image in place, in any buffer: a slice, an array or a mapped file.
/// [`seal`](Self::seal) it afterwards.
pub struct BufferFilter<B, L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    pub(crate) Filter<Image<B, L, S::Geometry>, S>,
);

impl<B: AsRef<[u8]> + AsMut<[u8]>> BufferFilter<B> {
    /// Makes an empty filter in the first [`Params::image_len`] bytes of `buffer`.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid, or the buffer is too small.
    pub fn create(buffer: B, params: Params) -> Result<Self, Error> {
        Self::create_as(buffer, params)
    }

    /// Checks the image at the start of `buffer`, all of it, and uses it in place.
    ///
    /// # Errors
    ///
    /// As for [`FilterRef::open`].
    pub fn open(buffer: B) -> Result<Self, Error> {
        Self::open_as(buffer)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> BufferFilter<B, L, S> {
    /// [`create`](Self::create) for a named layout and scheme.
    ///
    /// # Errors
    ///
    /// Also if the parameters do not match `L` and `S`.
    pub fn create_as(buffer: B, params: Params) -> Result<Self, Error> {
        let mut filter = Self(Image::filter(buffer, &params)?);
        filter.clear();
        filter.seal();
        Ok(filter)
    }

    /// [`open`](Self::open) for a named layout and scheme.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_as(buffer: B) -> Result<Self, Error> {
        Filter::open(buffer).map(Self)
    }

    /// Brings the header up to date, and returns the image. Until then a changed image does not
    /// match its checksum, and so does not open.
    pub fn seal(&mut self) -> &[u8] {
        self.0.seal()
    }

    lookups!(self => &self.0);
    inserts!(self => self.0);
    removals!(self => self.0);

    /// Adds every key of `other`, or on an error none. Keys that are in both get two copies.
    ///
    /// # Errors
    ///
    /// As for [`CuckooFilter::merge`](crate::CuckooFilter::merge).
    pub fn merge(&mut self, other: &impl AnyFilter) -> Result<(), Error> {
        self.0.merge(other.inner())
    }

    facts!(self => self.0);
    contents!(self => self.0);
    table!(self => self.0);
}

traits!(Eq, "BufferFilter", [B: AsRef<[u8]>, L: Layout, S: Scheme] BufferFilter<B, L, S>, self => self.0);

impl<B: Clone, L: Layout, S: Scheme> Clone for BufferFilter<B, L, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
