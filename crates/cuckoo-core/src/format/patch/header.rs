//! The first 100 bytes of a patch.
//!
//! ```text
//!  0  magic            8 | 12  end of the old header   8 | 32  the new header   64
//!  8  version          2 | 20  length of the body      8 | 96  CRC of 0..96      4
//! 10  coding           1 | 28  CRC of the body         4 |
//! 11  page checksums   1 |
//! ```

use super::PatchError;
use crate::format::crc::crc32;
use crate::{Error, HEADER_LEN, Header};

/// The size of a patch's header. The body follows it.
pub const PATCH_HEADER_LEN: usize = 100;

const MAGIC: [u8; 8] = *b"\x89CUDIFF\n";
const PATCH_VERSION: u16 = 1;

const VERSION: usize = 8;
const CODING: usize = 10;
const PAGE_CHECKSUMS: usize = 11;
const BASE: usize = 12;
const BODY_LEN: usize = 20;
const BODY_CRC: usize = 28;
const RESULT: usize = 32;
const HEADER_CRC: usize = 96;

/// The coding of a body that is the new table as it is.
const WHOLE: u8 = 255;

/// No gap is longer than the 2^33 slots of the largest table.
const MAX_GAP_BITS: u8 = 33;

/// What tells one image from another: the checksums of its table and of its header.
pub(super) type Identity = [u8; 8];

/// Where in an image its [`Identity`] is.
pub(super) const IDENTITY: usize = HEADER_LEN - size_of::<Identity>();

/// How the body gives the new table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    Whole,
    /// As changes to the old one. This many low bits of each gap between them are written out.
    Changes {
        gap_bits: u8,
    },
}

/// What a patch says about itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PatchHeader(pub(super) [u8; PATCH_HEADER_LEN]);

impl PatchHeader {
    /// Reads and checks the header at the start of `patch`, which need not include the body.
    ///
    /// # Errors
    ///
    /// If it is no patch, or a truncated, newer or damaged one.
    pub fn parse(patch: &[u8]) -> Result<Self, PatchError> {
        check_magic(patch)?;
        let header = Self(*patch.first_chunk().ok_or(PatchError::Truncated)?);
        header.check()?;
        header.result()?;
        Ok(header)
    }

    /// The header of the image that the patch makes.
    ///
    /// # Errors
    ///
    /// None, once the patch's header has been parsed.
    pub fn result(&self) -> Result<Header, PatchError> {
        Header::parse(self.result_bytes()).map_err(|error| match error {
            Error::NewerVersion(_) => PatchError::NewerVersion,
            _ => PatchError::Damaged,
        })
    }

    /// Whether the new image came from a file that goes on with a checksum for each page. A
    /// [`Patcher`](super::Patcher) writes only the image.
    pub fn has_page_checksums(&self) -> bool {
        self.0[PAGE_CHECKSUMS] != 0
    }

    pub(super) fn new(
        base: Identity,
        result: &Header,
        coding: Coding,
        (body_len, body_crc): (usize, u32),
    ) -> Self {
        let mut header = Self([0; PATCH_HEADER_LEN]);
        header.set(0, MAGIC);
        header.set(VERSION, PATCH_VERSION.to_le_bytes());
        header.0[CODING] = match coding {
            Coding::Whole => WHOLE,
            Coding::Changes { gap_bits } => gap_bits,
        };
        header.set(BASE, base);
        header.set(BODY_LEN, (body_len as u64).to_le_bytes());
        header.set(BODY_CRC, body_crc.to_le_bytes());
        header.set(RESULT, result.to_bytes());
        header.with_page_checksums(false)
    }

    pub(super) fn with_page_checksums(mut self, page_checksums: bool) -> Self {
        self.0[PAGE_CHECKSUMS] = page_checksums.into();
        self.set(HEADER_CRC, crc32(&self.0[..HEADER_CRC]).to_le_bytes());
        self
    }

    /// Checks all but the magic number and the new image's header.
    pub(super) fn check(&self) -> Result<(), PatchError> {
        // Every version keeps this checksum in place, so damage is never taken for a new version.
        if u32::from_le_bytes(self.field(HEADER_CRC)) != crc32(&self.0[..HEADER_CRC]) {
            return Err(PatchError::Damaged);
        }
        match (u16::from_le_bytes(self.field(VERSION)), self.0[CODING], self.0[PAGE_CHECKSUMS]) {
            (PATCH_VERSION, 0..=MAX_GAP_BITS | WHOLE, 0 | 1) => Ok(()),
            (0..=PATCH_VERSION, ..) => Err(PatchError::Damaged),
            _ => Err(PatchError::NewerVersion),
        }
    }

    pub(super) fn coding(&self) -> Coding {
        match self.0[CODING] {
            WHOLE => Coding::Whole,
            gap_bits => Coding::Changes { gap_bits },
        }
    }

    pub(super) fn base(&self) -> Identity {
        self.field(BASE)
    }

    pub(super) fn result_identity(&self) -> Identity {
        self.field(RESULT + IDENTITY)
    }

    pub(super) fn result_bytes(&self) -> &[u8] {
        &self.0[RESULT..HEADER_CRC]
    }

    pub(super) fn body_len(&self) -> u64 {
        u64::from_le_bytes(self.field(BODY_LEN))
    }

    pub(super) fn body_crc(&self) -> u32 {
        u32::from_le_bytes(self.field(BODY_CRC))
    }

    #[inline(always)]
    fn field<const N: usize>(&self, offset: usize) -> [u8; N] {
        self.0[offset..].first_chunk().copied().unwrap_or([0; N])
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, offset: usize, field: [u8; N]) {
        self.0[offset..][..N].copy_from_slice(&field);
    }
}

/// The new header has the seed, which may be a secret.
impl core::fmt::Debug for PatchHeader {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("PatchHeader").field("result", &self.result()).finish_non_exhaustive()
    }
}

/// Fails unless `start`, however short, could be the start of a patch.
pub(super) fn check_magic(start: &[u8]) -> Result<(), PatchError> {
    let is_magic = start.iter().zip(&MAGIC).all(|(byte, magic)| byte == magic);
    if is_magic { Ok(()) } else { Err(PatchError::NotAPatch) }
}

/// The stored bits of one slot. In a compact table, this is a quarter of a bucket.
pub(super) fn slot_bits(header: &Header) -> u8 {
    header.params.bits as u8 - u8::from(header.params.compact)
}
