//! The first 64 bytes of an image. `docs/format.md` is the specification.
//!
//! ```text
//!  0  magic           8 | 16  buckets         4 | 48  detail, the rest   8
//!  8  version         2 | 20  detail, first   4 |     or the doublings   2
//! 10  placement       1 | 24  keys            8 | 56  CRC of table       4
//! 11  hasher          1 | 32  seed           16 | 60  CRC of 0..60       4
//! 12  custom hasher   1 |
//! 13  bits            1 |
//! 14  layout          1 |
//! 15  key mode        1 |
//! ```

use super::crc::crc32;
use crate::arch::copy_prefix;
use crate::kind::Detail;
use crate::{Error, Field, HasherId, KeyMode, Params, Placement, SLOTS};

/// The size of an image's header. The table follows it.
pub const HEADER_LEN: usize = 64;

/// The newest version of the image format. An image that needs nothing of it has version 1.
pub const FORMAT_VERSION: u16 = 2;

/// No text file starts like this, and a transfer that converts line ends damages it.
const MAGIC: [u8; 8] = *b"\x89CUCKOO\n";

/// The placement code of a window. Its state takes the place of the detail.
const WINDOW: u8 = 4;

const VERSION: usize = 8;
const KINDS: usize = 10;
const BUCKETS: usize = 16;
const DETAIL: usize = 20;
const LEN: usize = 24;
const SEED: usize = 32;
const DOUBLINGS: usize = 48;
const MORE_DETAIL: usize = 48;
const TABLE_CRC: usize = 56;
const HEADER_CRC: usize = 60;

/// What an image says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Header {
    /// The filter's parameters. [`Params::image_len`] gives the size of the whole image.
    pub params: Params,
    /// The number of keys.
    pub len: usize,
    /// The CRC-32 of the table.
    pub table_crc: u32,
}

impl Header {
    /// Reads and checks the header at the start of `image`, which need not include the table.
    ///
    /// # Errors
    ///
    /// If it is no header, or a truncated, newer, damaged or invalid one, or a window's.
    pub fn parse(image: &[u8]) -> Result<Self, Error> {
        Self::parse_as::<false>(image).map(|(header, _)| header)
    }

    /// Reads a plain filter's header or a window's, and the state that only a window has.
    #[inline(always)]
    pub(crate) fn parse_as<const IS_WINDOW: bool>(image: &[u8]) -> Result<(Self, Detail), Error> {
        if image.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(Error::NotAnImage);
        }
        let Some(bytes) = image.first_chunk() else {
            return Err(Error::Truncated { needed: HEADER_LEN, found: image.len() });
        };
        // Every version keeps this checksum in place, so damage is never taken for a new version.
        if u32::from_le_bytes(field(bytes, HEADER_CRC)) != crc32(&bytes[..HEADER_CRC]) {
            return Err(Error::DamagedHeader);
        }
        let version = u16::from_le_bytes(field(bytes, VERSION));
        if version > FORMAT_VERSION {
            return Err(Error::NewerVersion(version));
        }
        if (bytes[KINDS] == WINDOW) != IS_WINDOW {
            return Err(if IS_WINDOW { Error::NotAWindow } else { Error::Window });
        }

        let params = parse_params::<IS_WINDOW>(bytes)?;
        params.image_len()?;
        let len = u64::from_le_bytes(field(bytes, LEN));
        if len > (params.buckets * SLOTS) as u64 {
            return Err(Error::Invalid(Field::Len));
        }
        let table_crc = u32::from_le_bytes(field(bytes, TABLE_CRC));
        let header = Self { params, len: len as usize, table_crc };
        let state = parse_detail(bytes);
        // A filter has one header, so every byte that it does not use must be zero.
        let expected = if IS_WINDOW { header.to_window_bytes(state) } else { header.to_bytes() };
        if expected == *bytes { Ok((header, state)) } else { Err(Error::Invalid(Field::Header)) }
    }

    /// The oldest version of the format that can say all of this.
    pub fn version(&self) -> u16 {
        let is_new_mode = self.params.key_mode as u8 > KeyMode::RawIgnoreCaseV1 as u8;
        if is_new_mode || matches!(self.params.placement, Placement::Grown { .. }) { 2 } else { 1 }
    }

    /// The header as it is stored.
    pub fn to_bytes(&self) -> [u8; HEADER_LEN] {
        self.encode(None)
    }

    /// The header of a window with this state.
    pub(crate) fn to_window_bytes(self, state: Detail) -> [u8; HEADER_LEN] {
        self.encode(Some(state))
    }

    #[inline(always)]
    fn encode(&self, window: Option<Detail>) -> [u8; HEADER_LEN] {
        let version = if window.is_some() { 2 } else { self.version() };
        let Params { buckets, bits, compact, placement, hasher, key_mode, detail, seed } =
            self.params;
        let (placement, doublings) = match placement {
            _ if window.is_some() => (WINDOW, [0, 0]),
            Placement::Standard => (0, [0, 0]),
            Placement::Classic => (1, [0, 0]),
            Placement::Growing { doublings, doublings_left } => (2, [doublings, doublings_left]),
            Placement::Grown { doublings, shed } => (3, [doublings, shed]),
        };
        let (hasher, custom) = match hasher {
            HasherId::Xxh3 => (0, 0),
            HasherId::Murmur3 => (1, 0),
            HasherId::SipHash => (2, 0),
            HasherId::Custom(number) => (255, number),
        };

        let mut bytes = [0; HEADER_LEN];
        copy_prefix(&mut bytes, &MAGIC);
        copy_prefix(&mut bytes[VERSION..], &version.to_le_bytes());
        let kinds = [placement, hasher, custom, bits as u8, compact.into(), key_mode as u8];
        copy_prefix(&mut bytes[KINDS..], &kinds);
        copy_prefix(&mut bytes[BUCKETS..], &(buckets as u32).to_le_bytes());
        copy_prefix(&mut bytes[LEN..], &(self.len as u64).to_le_bytes());
        copy_prefix(&mut bytes[SEED..], &seed.to_le_bytes());
        copy_prefix(&mut bytes[DOUBLINGS..], &doublings);
        if let Some(detail) = window.or(key_mode.has_detail().then_some(detail)) {
            copy_prefix(&mut bytes[DETAIL..], &detail[..4]);
            copy_prefix(&mut bytes[MORE_DETAIL..], &detail[4..]);
        }
        copy_prefix(&mut bytes[TABLE_CRC..], &self.table_crc.to_le_bytes());
        let header_crc = crc32(&bytes[..HEADER_CRC]);
        copy_prefix(&mut bytes[HEADER_CRC..], &header_crc.to_le_bytes());
        bytes
    }
}

fn parse_params<const IS_WINDOW: bool>(bytes: &[u8; HEADER_LEN]) -> Result<Params, Error> {
    let [placement, hasher, custom, bits, layout, key_mode] = field(bytes, KINDS);
    let [doublings, doublings_left] = field(bytes, DOUBLINGS);
    let key_mode = KeyMode::from_code(key_mode).ok_or(Error::Invalid(Field::KeyMode))?;
    let detail = if key_mode.has_detail() { parse_detail(bytes) } else { [0; 12] };
    Ok(Params {
        buckets: u32::from_le_bytes(field(bytes, BUCKETS)) as usize,
        bits: bits.into(),
        compact: match layout {
            0 => false,
            1 => true,
            _ => return Err(Error::Invalid(Field::Layout)),
        },
        placement: match placement {
            _ if IS_WINDOW => Placement::Standard,
            0 => Placement::Standard,
            1 => Placement::Classic,
            2 => Placement::Growing { doublings, doublings_left },
            3 => Placement::Grown { doublings, shed: doublings_left },
            _ => return Err(Error::Invalid(Field::Placement)),
        },
        hasher: match hasher {
            0 => HasherId::Xxh3,
            1 => HasherId::Murmur3,
            2 => HasherId::SipHash,
            255 => HasherId::Custom(custom),
            _ => return Err(Error::Invalid(Field::Hasher)),
        },
        key_mode,
        detail,
        seed: u128::from_le_bytes(field(bytes, SEED)),
    })
}

#[inline(always)]
fn parse_detail(bytes: &[u8; HEADER_LEN]) -> Detail {
    let mut detail = [0; 12];
    copy_prefix(&mut detail[..4], &bytes[DETAIL..]);
    copy_prefix(&mut detail[4..], &bytes[MORE_DETAIL..]);
    detail
}

#[inline(always)]
fn field<const N: usize>(header: &[u8; HEADER_LEN], offset: usize) -> [u8; N] {
    let mut field = [0; N];
    copy_prefix(&mut field, &header[offset..]);
    field
}
