//! Who owns a filter's table.

use core::borrow::Borrow;

use super::Filter;
use crate::arch::copy_prefix;
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::table::{self, Table, TableMut};
use crate::{Error, HEADER_LEN, Layout, Params, Scheme};

/// Lends a table and its geometry. Neither type says how large the table is, so a second size of
/// filter adds no second kick loop to a firmware image.
///
/// Storage of bytes is also `AsRef<[u8]>`, for the table without a header.
pub trait Storage {
    type Geometry: Geometry;

    fn table(&self) -> impl Table;
    fn geometry(&self) -> impl Borrow<Self::Geometry>;

    /// The width of a fingerprint, and whether buckets are compact.
    fn layout(&self) -> (u32, bool);

    /// Passes the table to `sink` as an image has it, in pieces.
    fn export<E>(&self, sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E>;
}

/// [`Storage`] that can be changed.
pub trait StorageMut: Storage {
    fn open(&mut self) -> (impl TableMut, impl Borrow<Self::Geometry>);

    /// Overwrites the table with that of an image of the same size and layout.
    fn import(&mut self, image: &[u8]);

    fn clear(&mut self);

    // A shared filter's readers have their own copies of these two.

    #[inline(always)]
    fn publish_len(&mut self, _len: usize) {}

    #[inline(always)]
    fn publish_hashing(&mut self, _hashing: &FilterHashing<impl Scheme>) {}
}

/// A table that lies in an image, which the buffer `B` holds.
#[derive(Clone)]
pub struct Image<B, L, G> {
    pub(crate) buffer: B,
    /// The buffer may go on after the table, as a flash partition does.
    pub(crate) end: usize,
    layout: L,
    geometry: G,
}

impl<B: AsRef<[u8]>, L: Layout, G: Geometry> Image<B, L, G> {
    /// A filter over a table that the caller has yet to clear or check.
    pub(crate) fn filter<S: Scheme>(buffer: B, params: &Params) -> Result<Filter<Self, S>, Error> {
        let (needed, found) = (params.image_len()?, buffer.as_ref().len());
        let (layout, geometry) = (L::new(params)?, G::new(params));
        crate::error::same(crate::Field::Placement, geometry.placement(), params.placement)?;
        // As when it is read in pieces, an image that does not suit is not called short.
        let hashing = FilterHashing::new(params)?;
        if found < needed {
            return Err(Error::Truncated { needed, found });
        }
        Ok(Filter::empty(Self { buffer, end: needed, layout, geometry }, hashing))
    }
}

impl<B: AsMut<[u8]>, L, G> Image<B, L, G> {
    /// Writes the header, and returns the whole image.
    pub(crate) fn seal(&mut self, header: &[u8; HEADER_LEN]) -> &[u8] {
        let image = self.buffer.as_mut().get_mut(..self.end).unwrap_or_default();
        copy_prefix(image, header);
        image
    }
}

impl<B: AsRef<[u8]>, L, G> AsRef<[u8]> for Image<B, L, G> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.buffer.as_ref().get(HEADER_LEN..self.end).unwrap_or_default()
    }
}

impl<B: AsMut<[u8]>, L, G> AsMut<[u8]> for Image<B, L, G> {
    #[inline]
    fn as_mut(&mut self) -> &mut [u8] {
        self.buffer.as_mut().get_mut(HEADER_LEN..self.end).unwrap_or_default()
    }
}

impl<B: AsRef<[u8]>, L: Layout, G: Geometry> Storage for Image<B, L, G> {
    type Geometry = G;

    #[inline(always)]
    fn table(&self) -> impl Table {
        table::in_image(self.buffer.as_ref(), &self.layout)
    }

    #[inline(always)]
    fn geometry(&self) -> impl Borrow<G> {
        &self.geometry
    }

    fn layout(&self) -> (u32, bool) {
        self.layout.describe()
    }

    fn export<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        sink(self.as_ref())
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, G: Geometry> StorageMut for Image<B, L, G> {
    #[inline(always)]
    fn open(&mut self) -> (impl TableMut, impl Borrow<G>) {
        (table::in_image_mut(self.buffer.as_mut(), &self.layout), &self.geometry)
    }

    fn import(&mut self, image: &[u8]) {
        copy_prefix(self.as_mut(), image.get(HEADER_LEN..).unwrap_or_default());
    }

    fn clear(&mut self) {
        self.as_mut().fill(0);
    }
}
