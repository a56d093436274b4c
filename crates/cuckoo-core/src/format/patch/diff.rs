//! Makes a patch from two images. `changes.rs` has the grammar of what it writes.

use core::convert::Infallible;
use core::fmt;
use core::ops::Range;

use super::header::{Coding, IDENTITY, PATCH_HEADER_LEN, PatchHeader};
use crate::format::crc::{Crc32, crc32};
use crate::{Error, HEADER_LEN, Header};

/// The patch that turns one image into another. It is written straight from the two, without
/// memory of its own. The [module](super) has an example.
///
/// It takes about `bits + 10` bits for each slot that changed. If that is more than the new table,
/// or the tables differ in shape, it holds the new table as it is.
pub struct Diff<'a> {
    tables: Tables<'a>,
    header: PatchHeader,
}

impl<'a> Diff<'a> {
    /// Compares the images at the start of two buffers.
    ///
    /// # Errors
    ///
    /// If either is truncated, newer, or does not match its checksums.
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Result<Self, Error> {
        Self::from_tables(split(old)?, split(new)?)
    }

    /// Like [`new`](Self::new), for two filters' `header()` and `table()`.
    ///
    /// # Errors
    ///
    /// If a table is not that of its header.
    pub fn from_tables(
        (base, old): (Header, &'a [u8]),
        (result, new): (Header, &'a [u8]),
    ) -> Result<Self, Error> {
        let (old, new) = (checked(&base, old)?, checked(&result, new)?);
        let tables = Tables { old, new, slot_bits: slot_bits(&result).into() };
        let identity = base.to_bytes()[IDENTITY..].try_into().unwrap_or_default();
        let mut header =
            PatchHeader::new(identity, &result, Coding::Whole, (new.len(), result.table_crc));
        if old.len() == new.len() && slot_bits(&base) == slot_bits(&result) {
            let gap_bits = tables.best_gap_bits();
            if let Some(body) = tables.measure_changes(gap_bits) {
                header = PatchHeader::new(identity, &result, Coding::Changes { gap_bits }, body);
            }
        }
        Ok(Self { tables, header })
    }

    /// Notes in the patch whether the new image's file has page checksums, so that whoever patches
    /// a file can make it byte for byte.
    #[must_use]
    pub fn with_page_checksums(self, page_checksums: bool) -> Self {
        Self { header: self.header.with_page_checksums(page_checksums), ..self }
    }

    /// The size of the patch in bytes.
    pub fn patch_len(&self) -> usize {
        PATCH_HEADER_LEN + self.header.body_len()
    }

    /// Passes the patch to `sink`, in chunks of any size.
    ///
    /// # Errors
    ///
    /// The first error of `sink`.
    pub fn write<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        sink(&self.header.0)?;
        match self.header.coding() {
            Coding::Whole => sink(self.tables.new),
            Coding::Changes { gap_bits } => self.tables.write_changes(gap_bits, sink),
        }
    }
}

impl fmt::Debug for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diff").field("patch_len", &self.patch_len()).finish_non_exhaustive()
    }
}

fn split(image: &[u8]) -> Result<(Header, &[u8]), Error> {
    Ok((Header::parse(image)?, image.get(HEADER_LEN..).unwrap_or_default()))
}

/// The table at the start of `bytes`, if it is the one that `header` is for.
fn checked<'a>(header: &Header, bytes: &'a [u8]) -> Result<&'a [u8], Error> {
    let (needed, found) = (header.params.image_len()?, HEADER_LEN + bytes.len());
    let table = bytes.get(..needed - HEADER_LEN).ok_or(Error::Truncated { needed, found })?;
    if crc32(table) == header.table_crc { Ok(table) } else { Err(Error::DamagedTable) }
}

fn slot_bits(header: &Header) -> u32 {
    header.params.bits - u32::from(header.params.compact)
}

/// Its methods are for tables of one shape.
struct Tables<'a> {
    old: &'a [u8],
    new: &'a [u8],
    slot_bits: u64,
}

impl Tables<'_> {
    /// Changes fall at random, and a Rice code for such gaps is shortest near their mean.
    fn best_gap_bits(&self) -> u8 {
        let (gaps, kept) = self
            .runs()
            .fold((1, self.slots()), |(gaps, kept), run| (gaps + 1, kept - (run.end - run.start)));
        (kept / gaps).checked_ilog2().unwrap_or(0) as u8
    }

    /// The length and checksum of the list of changes, unless the new table is as short.
    fn measure_changes(&self, gap_bits: u8) -> Option<(usize, u32)> {
        let (mut len, mut crc) = (0, Crc32::new());
        let Ok(()) = self.write_changes(gap_bits, |bytes| {
            len += bytes.len() as u64;
            crc.update(bytes);
            Ok::<(), Infallible>(())
        });
        (len < self.new.len() as u64).then(|| (len as usize, crc.finalize()))
    }

    fn write_changes<E>(
        &self,
        gap_bits: u8,
        sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut out = BitWriter { sink, buffer: [[0; 8]; 32], words: 0, word: 0, bits: 0 };
        let mut reached = 0;
        for run in self.runs() {
            out.gap(run.start - reached, gap_bits)?;
            reached = run.end;
            for index in run {
                match self.slot(self.new, index) {
                    0 => out.put(0, 1)?,
                    value => out.put(value << 1 | 1, self.slot_bits as u32 + 1)?,
                }
                out.put(u64::from(index + 1 < reached), 1)?;
            }
        }
        out.gap(self.slots() - reached, gap_bits)?;
        out.finish()
    }

    /// Each stretch of neighbouring slots that differ.
    fn runs(&self) -> impl Iterator<Item = Range<u64>> {
        let mut end = 0;
        core::iter::from_fn(move || {
            let start = self.next_change(end)?;
            end = (start..self.slots()).find(|&index| !self.differs(index)).unwrap_or(self.slots());
            Some(start..end)
        })
    }

    fn next_change(&self, mut index: u64) -> Option<u64> {
        while index < self.slots() {
            if self.differs(index) {
                return Some(index);
            }
            let byte = (index * self.slot_bits / 8) as usize;
            let same = common_prefix(self.old.get(byte..)?, self.new.get(byte..)?);
            index = ((byte + same) as u64 * 8 / self.slot_bits).max(index + 1);
        }
        None
    }

    fn differs(&self, index: u64) -> bool {
        self.slot(self.old, index) != self.slot(self.new, index)
    }

    fn slot(&self, table: &[u8], index: u64) -> u64 {
        let bit = index * self.slot_bits;
        let bytes = table.get((bit / 8) as usize..).unwrap_or_default();
        let word = match bytes.first_chunk() {
            Some(&eight) => u64::from_le_bytes(eight),
            None => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (bit % 8) & ((1 << self.slot_bits) - 1)
    }

    fn slots(&self) -> u64 {
        self.new.len() as u64 * 8 / self.slot_bits
    }
}

/// How many bytes at the start of the two are equal.
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const STRIDE: usize = 16;
    let strides = a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE));
    let quick = strides.take_while(|(a, b)| a == b).count() * STRIDE;
    quick + a.iter().zip(b).skip(quick).take_while(|(a, b)| a == b).count()
}

/// Packs bits, lowest first, and passes them on a few hundred bytes at a time.
struct BitWriter<F> {
    sink: F,
    buffer: [[u8; 8]; 32],
    words: usize,
    /// The word being filled, and how many of its bits are.
    word: u64,
    bits: u32,
}

impl<E, F: FnMut(&[u8]) -> Result<(), E>> BitWriter<F> {
    /// Appends `value`, which fits in `bits`, of which there are fewer than 64.
    fn put(&mut self, value: u64, bits: u32) -> Result<(), E> {
        self.word |= value << self.bits;
        self.bits += bits;
        if self.bits >= 64 {
            self.bits -= 64;
            self.buffer[self.words] = self.word.to_le_bytes();
            self.word = value >> (bits - self.bits);
            self.words = (self.words + 1) % self.buffer.len();
            if self.words == 0 {
                (self.sink)(self.buffer.as_flattened())?;
            }
        }
        Ok(())
    }

    fn gap(&mut self, slots: u64, gap_bits: u8) -> Result<(), E> {
        self.put(slots & ((1 << gap_bits) - 1), gap_bits.into())?;
        (0..slots >> gap_bits).try_for_each(|_| self.put(1, 1))?;
        self.put(0, 1)
    }

    fn finish(mut self) -> Result<(), E> {
        self.buffer[self.words] = self.word.to_le_bytes();
        (self.sink)(&self.buffer.as_flattened()[..self.words * 8 + self.bits.div_ceil(8) as usize])
    }
}
