//! The bytes of a ledger. `docs/ledger.md` is the specification.
//!
//! ```text
//!  0  magic       8 | 16  the filter's header  64 | 84       digests, ascending  12 each
//!  8  version     2 | 80  CRC of 0..80          4 | the end  CRC of the digests   4
//! 10  fixed       1 |
//! 11  zero        1 |
//! 12  error rate  4 |
//! ```

use std::io::{self, BufWriter, Read, Write};

use super::keys::{Digest, Hashing, reserve};
use super::table::Terms;
use super::{ExactFilter, KeySet, LedgerError};
use crate::{HEADER_LEN, Header, HeapFilter};

/// The first bytes of every ledger.
pub const LEDGER_MAGIC: [u8; 8] = *b"\x89LEDGER\n";

/// A ledger without an error rate is written in version 1, which release 0.1.0 reads.
const LEDGER_VERSION: u16 = 2;

const VERSION: usize = 8;
const FIXED: usize = 10;
const RATE: usize = 12;
const FILTER: usize = 16;
const CRC: usize = FILTER + HEADER_LEN;
pub(super) const DIGESTS: usize = CRC + 4;

/// Digests that are checksummed while they are still in the cache from being read or written.
const RUN: usize = 16_384;

/// The CRC of a ledger's digests.
pub(super) type Checksum = [u8; 4];

/// What a ledger says about itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LedgerHeader {
    /// The header of the one filter that the ledger belongs to.
    pub filter: Header,
    /// See [`ExactFilter::is_fixed`].
    pub fixed: bool,
    /// The error rate that a filter of domains or addresses keeps to as its probes grow in number.
    pub error_rate: Option<f32>,
}

impl LedgerHeader {
    pub(super) fn new(filter: Header, Terms { fixed, error_rate }: Terms) -> Self {
        Self { filter, fixed, error_rate }
    }

    pub(super) fn terms(&self) -> Terms {
        Terms { fixed: self.fixed, error_rate: self.error_rate }
    }

    /// Reads and checks the start of the ledger of `filter`.
    pub(super) fn read(mut reader: impl Read, filter: &Header) -> Result<Self, LedgerError> {
        let mut bytes = Vec::with_capacity(DIGESTS);
        reader.by_ref().take(DIGESTS as u64).read_to_end(&mut bytes)?;
        if !could_start_a_ledger(&bytes) {
            return Err(LedgerError::NotALedger);
        }
        let bytes: [u8; DIGESTS] = bytes.try_into().map_err(|_| LedgerError::Truncated)?;
        if bytes[CRC..] != crc32fast::hash(&bytes[..CRC]).to_le_bytes() {
            return Err(LedgerError::Damaged);
        }
        let version = u16::from_le_bytes([bytes[VERSION], bytes[VERSION + 1]]);
        if version > LEDGER_VERSION {
            return Err(LedgerError::NewerVersion(version));
        }
        let rate = f32::from_le_bytes(std::array::from_fn(|i| bytes[RATE + i]));
        let header = Self {
            filter: Header::parse(&bytes[FILTER..]).map_err(|_| LedgerError::Damaged)?,
            fixed: bytes[FIXED] == 1,
            error_rate: (rate > 0.0 && rate.is_finite()).then_some(rate),
        };
        if header.to_bytes() != bytes {
            return Err(LedgerError::Damaged);
        }
        if header.filter == *filter { Ok(header) } else { Err(LedgerError::Foreign) }
    }

    fn to_bytes(self) -> [u8; DIGESTS] {
        let version = if self.error_rate.is_some() { LEDGER_VERSION } else { 1 };
        let mut bytes = [0; DIGESTS];
        bytes[..VERSION].copy_from_slice(&LEDGER_MAGIC);
        bytes[VERSION..FIXED].copy_from_slice(&version.to_le_bytes());
        bytes[FIXED] = self.fixed.into();
        bytes[RATE..FILTER].copy_from_slice(&self.error_rate.unwrap_or(0.0).to_le_bytes());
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
        let terms = LedgerHeader::read(&mut ledger, &table.header())?.terms();
        let (mut keys, len) = (KeySet::empty(Hashing::of(table.params())), table.len());
        read_digests(ledger, len, |run| Ok(keys.append(run, len)?))?;
        Ok(Self { table, keys, terms })
    }

    /// Writes the ledger. [`HeapFilter::write_to`] writes the filter.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_ledger(&self, writer: impl Write) -> io::Result<()> {
        let mut ledger = Writer::new(writer, LedgerHeader::new(self.header(), self.terms))?;
        self.keys.shards().try_for_each(|shard| ledger.write(shard))?;
        ledger.finish().map(drop)
    }
}

/// Writes a ledger whose digests come in ascending runs.
pub(super) struct Writer<W: Write> {
    out: BufWriter<W>,
    crc: crc32fast::Hasher,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, header: LedgerHeader) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        out.write_all(&header.to_bytes())?;
        Ok(Self { out, crc: crc32fast::Hasher::new() })
    }

    pub fn write(&mut self, digests: &[Digest]) -> io::Result<()> {
        digests.chunks(RUN).try_for_each(|run| {
            self.crc.update(bytemuck::cast_slice(run));
            self.out.write_all(bytemuck::cast_slice(run))
        })
    }

    pub fn finish(mut self) -> io::Result<Checksum> {
        let checksum = self.crc.finalize().to_le_bytes();
        self.out.write_all(&checksum)?;
        self.out.flush().map(|()| checksum)
    }
}

/// Whether a file that starts so is a ledger, or what is left of one.
pub(super) fn could_start_a_ledger(start: &[u8]) -> bool {
    start.iter().zip(&LEDGER_MAGIC).all(|(byte, magic)| byte == magic)
}

/// Checks all that follows a header, and passes the digests to `each` in ascending runs.
pub(super) fn read_digests(
    mut reader: impl Read,
    len: usize,
    mut each: impl FnMut(&[Digest]) -> Result<(), LedgerError>,
) -> Result<Checksum, LedgerError> {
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
    let mut stored = Checksum::default();
    reader.read_exact(&mut stored)?;
    let is_whole = stored == crc.finalize().to_le_bytes() && reader.read(&mut [0])? == 0;
    if is_whole { Ok(stored) } else { Err(LedgerError::Damaged) }
}
