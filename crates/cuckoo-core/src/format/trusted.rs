//! Uses an image in place, after checking only its header.

use crate::filter::{Filter, Image};
use crate::{BufferFilter, Error, FilterRef, Header, Layout, Scheme};

impl<B: AsRef<[u8]>, L: Layout, S: Scheme> Filter<Image<B, L, S::Geometry>, S> {
    fn open_trusted(buffer: B) -> Result<Self, Error> {
        let header = Header::parse(buffer.as_ref())?;
        let mut filter: Self = Image::filter(buffer, &header.params)?;
        filter.len = header.len;
        Ok(filter)
    }
}

impl<'a> FilterRef<'a> {
    /// Like [`open`](Self::open), but it trusts the table and does not read it, so its time does
    /// not depend on the size. This is for an image that has been opened or
    /// [verified](crate::paged::Verifier) before: damage since then can turn a MAYBE into a NO.
    ///
    /// # Errors
    ///
    /// If the image is truncated, or its header does not open.
    pub fn open_trusted(buffer: &'a [u8]) -> Result<Self, Error> {
        Self::open_trusted_as(buffer)
    }
}

impl<'a, L: Layout, S: Scheme> FilterRef<'a, L, S> {
    /// [`open_trusted`](Self::open_trusted) for a named layout and scheme.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_trusted_as(buffer: &'a [u8]) -> Result<Self, Error> {
        Filter::open_trusted(buffer).map(Self)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> BufferFilter<B> {
    /// See [`FilterRef::open_trusted`]. Sealing a damaged table gives it a good checksum.
    ///
    /// # Errors
    ///
    /// If the image is truncated, or its header does not open.
    pub fn open_trusted(buffer: B) -> Result<Self, Error> {
        Self::open_trusted_as(buffer)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> BufferFilter<B, L, S> {
    /// [`open_trusted`](Self::open_trusted) for a named layout and scheme.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_trusted_as(buffer: B) -> Result<Self, Error> {
        Filter::open_trusted(buffer).map(Self)
    }
}
