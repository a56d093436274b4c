//! The bytes of a ledger. `docs/ledger.md` is the specification.
//!
//! ```text
//!  0  magic     8 | 16  the filter's header  64 | 84       digests, ascending  12 each
//!  8  version   2 | 80  CRC of 0..80          4 | the end  CRC of the digests   4
//! 10  fixed     1 |
//! 11  zero      5 |
//! ```

use std::io::{self, Read, Write};

use super::digest::{Digest, Hashing, SHARDS};
use super::{ExactFilter, KeySet, LedgerError, reserve};
use crate::{HEADER_LEN, Header, HeapFilter};

/// The first bytes of every ledger.
pub const LEDGER_MAGIC: [u8; 8] = *b"\x89LEDGER\n";

const LEDGER_VERSION: u16 = 1;

const VERSION: usize = 8;
const FIXED: usize = 10;
const FILTER: usize = 16;
const CRC: usize = FILTER + HEADER_LEN;
const DIGESTS: usize = CRC + 4;

/// Digests that are checksummed while they are still in the cache from being read or written.
const RUN: usize = 16_384;

/// What a ledger says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LedgerHeader {
    /// The header of the one filter that the ledger belongs to.
    pub filter: Header,
    /// See [`ExactFilter::is_fixed`].
    pub fixed: bool,
}

impl LedgerHeader {
    /// Reads and checks the start of a ledger.
    pub(super) fn read(mut reader: impl Read) -> Result<Self, LedgerError> {
        let mut bytes = [0; DIGESTS];
        reader.read_exact(&mut bytes[..VERSION])?;
        if !bytes.starts_with(&LEDGER_MAGIC) {
            return Err(LedgerError::NotALedger);
        }
        reader.read_exact(&mut bytes[VERSION..])?;
        if bytes[CRC..] != crc32fast::hash(&bytes[..CRC]).to_le_bytes() {
            return Err(LedgerError::Damaged);
        }
        let version = u16::from_le_bytes([bytes[VERSION], bytes[VERSION + 1]]);
        if version > LEDGER_VERSION {
            return Err(LedgerError::NewerVersion(version));
        }
        let filter = Header::parse(&bytes[FILTER..]).map_err(|_| LedgerError::Damaged)?;
        let header = Self { filter, fixed: bytes[FIXED] == 1 };
        if header.to_bytes() == bytes { Ok(header) } else { Err(LedgerError::Damaged) }
    }

    fn to_bytes(self) -> [u8; DIGESTS] {
        let mut bytes = [0; DIGESTS];
        bytes[..VERSION].copy_from_slice(&LEDGER_MAGIC);
        bytes[VERSION..FIXED].copy_from_slice(&LEDGER_VERSION.to_le_bytes());
        bytes[FIXED] = self.fixed.into();
        bytes[FILTER..CRC].copy_from_slice(&self.filter.to_bytes());
        let crc = crc32fast::hash(&bytes[..CRC]);
        bytes[CRC..].copy_from_slice(&crc.to_le_bytes());
        bytes
    }
}

impl ExactFilter {
    /// Joins a filter to its ledger, which is all that is left in `ledger`.
    ///
    /// # Errors
    ///
    /// If reading fails, or the ledger is damaged or that of another filter.
    pub fn read_ledger(table: HeapFilter, mut ledger: impl Read) -> Result<Self, LedgerError> {
        let LedgerHeader { filter, fixed } = LedgerHeader::read(&mut ledger)?;
        if filter != table.header() {
            return Err(LedgerError::Foreign);
        }
        let mut shards = vec![Vec::new(); SHARDS];
        let share = filter.len / SHARDS;
        read_digests(ledger, filter.len, |mut run| {
            while let Some(index) = run.first().map(|first| first.shard()) {
                let ours = run.split_off(..run.partition_point(|digest| digest.shard() == index));
                let (ours, shard) = (ours.unwrap_or_default(), &mut shards[index]);
                if shard.capacity() - shard.len() < ours.len() {
                    reserve(shard, ours.len().max(share + share / 32))?;
                }
                shard.extend_from_slice(ours);
            }
            Ok(())
        })?;
        Ok(Self { table, keys: KeySet { hashing: Hashing::of(filter.params), shards }, fixed })
    }

    /// Writes the ledger. [`HeapFilter::write_to`] writes the filter.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_ledger(&self, writer: impl Write) -> io::Result<()> {
        let mut writer = io::BufWriter::with_capacity(1 << 16, writer);
        writer.write_all(&LedgerHeader { filter: self.header(), fixed: self.fixed }.to_bytes())?;
        let mut crc = crc32fast::Hasher::new();
        for run in self.keys.shards.iter().flat_map(|shard| shard.chunks(RUN)) {
            crc.update(bytemuck::cast_slice(run));
            writer.write_all(bytemuck::cast_slice(run))?;
        }
        writer.write_all(&crc.finalize().to_le_bytes())?;
        writer.flush()
    }
}

/// Checks all that follows a header, and passes the digests to `each` in ascending runs.
pub(super) fn read_digests(
    mut reader: impl Read,
    len: usize,
    mut each: impl FnMut(&[Digest]) -> Result<(), LedgerError>,
) -> Result<(), LedgerError> {
    let mut buffer = Vec::new();
    reserve(&mut buffer, RUN.min(len))?;
    let (mut crc, mut last) = (crc32fast::Hasher::new(), None);
    for start in (0..len).step_by(RUN) {
        buffer.resize(RUN.min(len - start), Digest::default());
        reader.read_exact(bytemuck::cast_slice_mut(&mut buffer))?;
        crc.update(bytemuck::cast_slice(&buffer));
        if last >= buffer.first().copied() || !buffer.is_sorted_by(|a, b| a.value() < b.value()) {
            return Err(LedgerError::Damaged);
        }
        last = buffer.last().copied();
        each(&buffer)?;
    }
    let mut stored = [0; 4];
    reader.read_exact(&mut stored)?;
    let is_whole = stored == crc.finalize().to_le_bytes() && reader.read(&mut [0])? == 0;
    if is_whole { Ok(()) } else { Err(LedgerError::Damaged) }
}
