//! Reads and writes a heap filter, without a second copy of its table.

use alloc::vec::Vec;
use std::io::{self, Read, Write};

use super::heap::OnHeap;
use super::memory::ask_for_huge_pages;
use crate::paged::{Trailer, check_trailer};
use crate::{Error, GrowableFilter, HEADER_LEN, Header, HeapFilter, Layout, Scheme};

/// Why a stored filter could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The image is not a whole filter of the expected kind, or there is no memory for it.
    #[error(transparent)]
    Image(#[from] Error),
    /// The file goes on after the filter.
    #[error("damaged: the file goes on after the end of the filter")]
    TrailingBytes,
}

impl HeapFilter {
    /// Reads and checks a file's bytes, which are all that is left in `reader`.
    ///
    /// # Errors
    ///
    /// If reading fails, or the bytes are anything but one whole filter.
    pub fn read_all(reader: impl Read) -> Result<Self, LoadError> {
        Self::read_file(reader, None)
    }

    pub(super) fn read_file(
        mut reader: impl Read,
        known_len: Option<usize>,
    ) -> Result<Self, LoadError> {
        let (header, filter) = Self::read(&mut reader, known_len)?;
        let (most, mut trailer) = (Trailer::WhereUseful.len_for(&header.params), Vec::new());
        if reader.take(most as u64 + 1).read_to_end(&mut trailer)? > most {
            return Err(LoadError::TrailingBytes);
        }
        check_trailer(&header, filter.table(), &trailer)?;
        Ok(filter)
    }
}

impl<L: Layout, S: Scheme> HeapFilter<L, S> {
    /// Reads and checks one image, and leaves `reader` at its end.
    ///
    /// # Errors
    ///
    /// If reading fails, or the image does not [`open`](crate::FilterRef::open_as).
    pub fn read_from(reader: impl Read) -> Result<Self, LoadError> {
        Self::read(reader, None).map(|(_, filter)| filter)
    }

    /// Writes the filter's image.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_to(&self, writer: impl Write) -> io::Result<()> {
        self.write_file(writer, Trailer::Never)
    }

    /// Writes the bytes of a file: the filter's image, and the page checksums that are asked for.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_file(&self, writer: impl Write, trailer: Trailer) -> io::Result<()> {
        self.0.write_file(writer, trailer)
    }

    fn read(reader: impl Read, known_len: Option<usize>) -> Result<(Header, Self), LoadError> {
        let (header, image) = read_image(reader, known_len, Header::parse)?;
        Ok((header, Self::from_image(image)?))
    }
}

/// Reads a header with `parse`, and as many bytes as it says that its image has.
pub fn read_image(
    mut reader: impl Read,
    known_len: Option<usize>,
    parse: fn(&[u8]) -> Result<Header, Error>,
) -> Result<(Header, Vec<u8>), LoadError> {
    let mut image = Vec::new();
    reader.by_ref().take(HEADER_LEN as u64).read_to_end(&mut image)?;
    let header = parse(&image)?;
    let len = header.params.image_len()?;
    if let Some(found) = known_len.filter(|&found| found < len) {
        return Err(Error::Truncated { needed: len, found }.into());
    }
    while image.len() < len {
        let goal = if known_len.is_some() { len } else { next_size(image.len(), len) };
        let more = goal - image.len();
        image.try_reserve_exact(more).map_err(|_| Error::OutOfMemory(len))?;
        ask_for_huge_pages(image.spare_capacity_mut());
        if reader.by_ref().take(more as u64).read_to_end(&mut image)? < more {
            return Err(Error::Truncated { needed: len, found: image.len() }.into());
        }
    }
    Ok((header, image))
}

impl GrowableFilter {
    /// See [`HeapFilter::read_from`].
    ///
    /// # Errors
    ///
    /// Also if the filter is not a growable one.
    pub fn read_from(reader: impl Read) -> Result<Self, LoadError> {
        Ok(<HeapFilter>::read_from(reader)?.try_into()?)
    }

    /// Writes the filter's image.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_to(&self, writer: impl Write) -> io::Result<()> {
        self.0.write_file(writer, Trailer::Never)
    }
}

impl<L: Layout, S: Scheme> OnHeap<L, S> {
    pub(super) fn write_file(&self, mut writer: impl Write, trailer: Trailer) -> io::Result<()> {
        let (header, table) = (self.header(), self.storage.as_ref());
        writer.write_all(&header.to_bytes())?;
        writer.write_all(table)?;
        writer.write_all(&trailer.bytes(&header, table).collect::<Vec<_>>())
    }
}

/// A header can claim any size, so the buffer for a stream grows only as bytes arrive. Each size is
/// a sixteenth of the next, so that little is copied and the last is exactly the image's.
fn next_size(arrived: usize, image_len: usize) -> usize {
    const FIRST: usize = 4096;
    let mut size = image_len;
    while size / 16 > arrived.max(FIRST) {
        size /= 16;
    }
    size
}
