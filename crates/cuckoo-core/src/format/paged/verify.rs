//! Checks an image that comes in chunks.

use core::fmt;

use super::{TwoBuckets, bucket_nibbles};
use crate::arch::copy_prefix;
use crate::format::crc::Crc32;
use crate::format::open::CountKeys;
use crate::table::{Table, in_image};
use crate::{AnyLayout, Error, Field, HEADER_LEN, Header, Layout};

/// Makes every check that opening an image makes, on chunks of any size and without keeping them.
///
/// ```
/// use cuckoo_core::paged::Verifier;
/// use cuckoo_core::{FilterMut, Params};
///
/// let mut buffer = [0; 1024];
/// let mut filter = FilterMut::create(&mut buffer, Params::new(100, 13))?;
/// filter.insert("tulip")?;
///
/// let mut verifier = Verifier::new();
/// for chunk in filter.seal().chunks(100) {
///     verifier.update(chunk)?;
/// }
/// assert_eq!(verifier.finish()?.len, 1);
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
///
/// Firmware names its layout, as in `Verifier::<Fp16>::default()`, and so links no other.
pub struct Verifier<L = AnyLayout> {
    /// How many bytes of the image have come.
    offset: usize,
    /// The header, and behind it a pair of buckets that is not counted where it lies.
    pending: TwoBuckets,
    table: Option<TableCheck<L>>,
}

struct TableCheck<L> {
    header: Header,
    layout: L,
    image_len: usize,
    crc: Crc32,
    /// How many bytes of the pending pair have come.
    filled: usize,
    /// An error here waits for the end, where the checksum tells whether it is damage.
    keys: Result<usize, Error>,
}

impl Verifier {
    /// A verifier for images of every layout.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> Default for Verifier<L> {
    fn default() -> Self {
        Self { offset: 0, pending: [0; size_of::<TwoBuckets>()], table: None }
    }
}

impl<L: Layout> Verifier<L> {
    /// Takes the next bytes. Those after the end of the image are ignored.
    ///
    /// # Errors
    ///
    /// If the header is not one that would open. Every later call fails too.
    pub fn update(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        if self.table.is_none() {
            self.offset +=
                fill(self.pending.get_mut(self.offset..HEADER_LEN).unwrap_or_default(), &mut chunk);
            if self.offset == HEADER_LEN {
                self.table = Some(TableCheck::new(&self.pending)?);
            }
        }
        let chunk = chunk.get(..self.missing()).unwrap_or(chunk);
        if let Some(table) = &mut self.table {
            table.update(chunk, &mut self.pending);
            self.offset += chunk.len();
        }
        Ok(())
    }

    /// How many more bytes it needs: at first those of the header, and then those of the table.
    pub fn missing(&self) -> usize {
        self.table.as_ref().map_or(HEADER_LEN, |table| table.image_len) - self.offset
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The header, once all of it has come. The table is not known to match it before the end.
    pub fn header(&self) -> Option<&Header> {
        self.table.as_ref().map(|table| &table.header)
    }

    /// The header of the image, if all of that has come and is as it should be.
    ///
    /// # Errors
    ///
    /// If the image is truncated, damaged or invalid.
    pub fn finish(self) -> Result<Header, Error> {
        let Some(TableCheck { header, image_len, crc, keys, .. }) = self.table else {
            let header = Header::parse(self.pending.get(..self.offset).unwrap_or_default())?;
            return L::new(&header.params).map(|_| header);
        };
        if self.offset < image_len {
            return Err(Error::Truncated { needed: image_len, found: self.offset });
        }
        if crc.finalize() != header.table_crc {
            return Err(Error::DamagedTable);
        }
        if keys? == header.len { Ok(header) } else { Err(Error::Invalid(Field::Len)) }
    }
}

impl<L: Layout> TableCheck<L> {
    fn new(header: &[u8]) -> Result<Self, Error> {
        let header = Header::parse(header)?;
        let (layout, image_len) = (L::new(&header.params)?, header.params.image_len()?);
        Ok(Self { header, layout, image_len, crc: Crc32::new(), filled: 0, keys: Ok(0) })
    }

    /// Keys are counted by pairs of buckets, which always end with a byte.
    fn update(&mut self, chunk: &[u8], pending: &mut TwoBuckets) {
        self.crc.update(chunk);
        // The smallest classic table is a single bucket.
        let together = self.header.params.buckets.min(2);
        let pair_len = (bucket_nibbles(&self.header.params) * together / 2).max(1);
        let mut rest = chunk;
        while !rest.is_empty() {
            // A table is read where it lies only behind as many bytes as a header has.
            let lead = (chunk.len() - rest.len()).checked_sub(HEADER_LEN);
            if let (0, Some(start), true) = (self.filled, lead, rest.len() >= pair_len) {
                let pairs = rest.len() / pair_len;
                self.count(chunk.get(start..).unwrap_or_default(), pairs * together);
                rest = rest.get(pairs * pair_len..).unwrap_or_default();
            }
            let room = pending.get_mut(HEADER_LEN + self.filled..HEADER_LEN + pair_len);
            self.filled += fill(room.unwrap_or_default(), &mut rest);
            if self.filled == pair_len {
                self.count(pending, together);
                self.filled = 0;
            }
        }
    }

    fn count(&mut self, image: &[u8], buckets: usize) {
        let job = CountKeys { buckets: buckets as u32 };
        self.keys = self.keys.and_then(|keys| Ok(keys + in_image(image, &self.layout).run(job)?));
    }
}

impl<L> fmt::Debug for Verifier<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("offset", &self.offset).finish_non_exhaustive()
    }
}

/// Moves as much as fits from the front of `chunk` to `room`, and says how much that was.
fn fill(room: &mut [u8], chunk: &mut &[u8]) -> usize {
    let (taken, rest) = chunk.split_at(chunk.len().min(room.len()));
    copy_prefix(room, taken);
    *chunk = rest;
    taken.len()
}
