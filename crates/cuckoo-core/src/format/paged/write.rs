//! Gives out a filter's image in chunks.

use core::{fmt, mem};

use crate::arch::copy_prefix;
use crate::filter::{Filter, Storage};
use crate::format::crc::Crc32;
use crate::{
    BufferFilter, CuckooFilter, FilterRef, FixedLayout, FixedScheme, HEADER_LEN, Header, Layout,
    Scheme,
};

/// Does what [`write_image`](CuckooFilter::write_image) does, one buffer's worth at a time.
///
/// ```
/// let filter = cuckoo_core::CuckooFilter::<64>::from_keys(["tulip"])?;
/// let (mut chunks, mut page, mut flash) = (filter.image_chunks(), [0; 256], Vec::new());
/// while let Some(chunk) = chunks.next(&mut page) {
///     flash.extend_from_slice(chunk);
/// }
/// assert!(cuckoo_core::FilterRef::open(&flash)?.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct ImageChunks<'a> {
    table: &'a [u8],
    /// Its checksum is right once nothing is `unchecked`.
    header: Header,
    unchecked: &'a [u8],
    crc: Crc32,
    /// How many bytes of the image have been given out.
    offset: usize,
}

impl<'a> ImageChunks<'a> {
    fn new(filter: &'a Filter<impl Storage + AsRef<[u8]>, impl Scheme>) -> Self {
        let table = filter.storage.as_ref();
        let header = Header { params: filter.params(), len: filter.len, table_crc: 0 };
        Self { table, header, unchecked: table, crc: Crc32::new(), offset: 0 }
    }

    /// The next chunk, or `None` after the last. It fills `buffer`, which must not be empty, unless
    /// the image ends first.
    ///
    /// The header needs the checksum of the table. So the first chunks are empty: for each, it goes
    /// through as much of the table as `buffer` would hold.
    pub fn next<'b>(&mut self, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        if !self.unchecked.is_empty() {
            self.check(buffer.len());
            return Some(&[]);
        }
        let left = HEADER_LEN + self.table.len() - self.offset;
        let len = left.min(buffer.len());
        let chunk = buffer.get_mut(..len).filter(|_| left > 0)?;
        if self.offset < HEADER_LEN {
            copy_prefix(chunk, &self.header.to_bytes()[self.offset..]);
        }
        let to = chunk.get_mut(HEADER_LEN.saturating_sub(self.offset)..).unwrap_or_default();
        copy_prefix(to, self.table.get(self.offset.saturating_sub(HEADER_LEN)..)?);
        self.offset += len;
        Some(chunk)
    }

    fn check(&mut self, most: usize) {
        let (part, rest) = self.unchecked.split_at(most.min(self.unchecked.len()));
        self.crc.update(part);
        self.unchecked = rest;
        if rest.is_empty() {
            self.header.table_crc = mem::replace(&mut self.crc, Crc32::new()).finalize();
        }
    }
}

impl fmt::Debug for ImageChunks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageChunks").field("offset", &self.offset).finish_non_exhaustive()
    }
}

macro_rules! image_chunks {
    () => {
        /// [`write_image`](Self::write_image) in chunks of the caller's size, with a pause or an
        /// `await` between any two.
        pub fn image_chunks(&self) -> ImageChunks<'_> {
            ImageChunks::new(&self.0)
        }
    };
}

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> CuckooFilter<BUCKETS, L, S> {
    image_chunks!();
}

impl<L: Layout, S: Scheme> FilterRef<'_, L, S> {
    image_chunks!();
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> BufferFilter<B, L, S> {
    image_chunks!();
}

#[cfg(feature = "alloc")]
impl<L: Layout, S: Scheme> crate::HeapFilter<L, S> {
    image_chunks!();
}
