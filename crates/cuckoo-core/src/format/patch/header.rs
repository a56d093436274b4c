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
use crate::{FORMAT_VERSION, HEADER_LEN, Header, SLOTS};

/// The size of a patch's header. The body follows it.
pub const PATCH_HEADER_LEN: usize = 100;

/// The first bytes of every patch.
pub const PATCH_MAGIC: [u8; 8] = *b"\x89CUDIFF\n";
const PATCH_VERSION: u16 = 1;

const VERSION: usize = 8;
const CODING: usize = 10;
const PAGE_CHECKSUMS: usize = 11;
const BASE: usize = 12;
const BODY_LEN: usize = 20;
const BODY_CRC: usize = 28;
const RESULT: usize = 32;
const HEADER_CRC: usize = 96;

// The fields of the new image's header that a patcher reads.
const RESULT_VERSION: usize = RESULT + 8;
const RESULT_BITS_AND_LAYOUT: usize = RESULT + 13;
const RESULT_BUCKETS: usize = RESULT + 16;

/// The coding of a body that is the new table as it is.
const WHOLE: u8 = 255;

/// No gap is longer than the 2^33 slots of the largest table.
const MAX_GAP_BITS: u8 = 33;

/// What tells one image from another: the checksums of its table and of its header.
pub type Identity = [u8; 8];

/// Where in an image its [`Identity`] is.
pub const IDENTITY: usize = HEADER_LEN - size_of::<Identity>();

/// How the body gives the new table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Whole,
    /// As changes to the old one. This many low bits of each gap between them are written out.
    Changes {
        gap_bits: u8,
    },
}

/// All that a patcher needs to know of an image.
pub struct Shape {
    pub image_len: usize,
    pub slots: usize,
    /// In a compact table, this is a quarter of a bucket.
    pub slot_bits: u8,
}

/// What a patch says about itself.
pub struct PatchHeader(pub [u8; PATCH_HEADER_LEN]);

impl PatchHeader {
    pub fn new(
        base: Identity,
        result: &Header,
        coding: Coding,
        (body_len, body_crc): (usize, u32),
    ) -> Self {
        let mut header = Self([0; PATCH_HEADER_LEN]);
        header.set(0, PATCH_MAGIC);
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

    pub fn with_page_checksums(mut self, page_checksums: bool) -> Self {
        self.0[PAGE_CHECKSUMS] = page_checksums.into();
        self.set(HEADER_CRC, crc32(&self.0[..HEADER_CRC]).to_le_bytes());
        self
    }

    /// Checks all but the magic number.
    pub fn check(&self) -> Result<(), PatchError> {
        // Every version keeps this checksum in place, so damage is never taken for a new version.
        if u32::from_le_bytes(self.field(HEADER_CRC)) != crc32(&self.0[..HEADER_CRC]) {
            return Err(PatchError::Damaged);
        }
        if u16::from_le_bytes(self.field(RESULT_VERSION)) > FORMAT_VERSION {
            return Err(PatchError::NewerVersion);
        }
        match (u16::from_le_bytes(self.field(VERSION)), self.0[CODING], self.0[PAGE_CHECKSUMS]) {
            (PATCH_VERSION, 0..=MAX_GAP_BITS | WHOLE, 0 | 1) => Ok(()),
            (0..=PATCH_VERSION, ..) => Err(PatchError::Damaged),
            _ => Err(PatchError::NewerVersion),
        }
    }

    pub fn coding(&self) -> Coding {
        match self.0[CODING] {
            WHOLE => Coding::Whole,
            gap_bits => Coding::Changes { gap_bits },
        }
    }

    pub fn has_page_checksums(&self) -> bool {
        self.0[PAGE_CHECKSUMS] != 0
    }

    /// Parsing the new image's whole header would take more stack than a patch may.
    pub fn result_shape(&self) -> Option<Shape> {
        let [bits, compact] = self.field(RESULT_BITS_AND_LAYOUT);
        let slot_bits = bits.checked_sub(compact).filter(|bits| (1..=32).contains(bits))?;
        let buckets = u32::from_le_bytes(self.field(RESULT_BUCKETS));
        let image_len = u64::from(buckets) * u64::from(slot_bits) / 2 + HEADER_LEN as u64;
        let slots = (buckets as usize).checked_mul(SLOTS)?;
        Some(Shape { image_len: image_len.try_into().ok()?, slots, slot_bits })
    }

    pub fn result_table_crc(&self) -> u32 {
        u32::from_le_bytes(self.field(RESULT + IDENTITY))
    }

    pub fn base(&self) -> Identity {
        self.field(BASE)
    }

    pub fn result_identity(&self) -> Identity {
        self.field(RESULT + IDENTITY)
    }

    pub fn result_bytes(&self) -> &[u8] {
        &self.0[RESULT..HEADER_CRC]
    }

    pub fn body_len(&self) -> usize {
        u64::from_le_bytes(self.field(BODY_LEN)).try_into().unwrap_or(usize::MAX)
    }

    pub fn body_crc(&self) -> u32 {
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

/// Fails unless `start`, however short, could be the start of a patch.
pub fn check_magic(start: &[u8]) -> Result<(), PatchError> {
    let is_magic = start.iter().zip(&PATCH_MAGIC).all(|(byte, magic)| byte == magic);
    if is_magic { Ok(()) } else { Err(PatchError::NotAPatch) }
}
