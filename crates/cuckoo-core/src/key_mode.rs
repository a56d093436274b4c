//! Which spellings of a key count as the same key.

/// How a filter reads its keys. The mode is stored in the image, so that every program that opens
/// it gives the same answers. Trimming and case folding are ASCII-only, so they never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum KeyMode {
    /// Every byte counts.
    #[default]
    Raw = 0,
    /// Every byte counts, as with `Raw`. Tools that read keys from text expect them in hex.
    Hex = 1,
    /// Spaces, tabs, line ends and form feeds around the key do not count.
    Trimmed = 2,
    /// Trimmed, and `A` to `Z` count as `a` to `z`.
    IgnoreCase = 3,
    /// `A` to `Z` count as `a` to `z`, and nothing is trimmed.
    RawIgnoreCase = 4,
}

/// Case is folded on the stack, this many bytes at a time.
const BLOCK: usize = 128;

impl KeyMode {
    #[inline(always)]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Some(match code {
            0 => Self::Raw,
            1 => Self::Hex,
            2 => Self::Trimmed,
            3 => Self::IgnoreCase,
            4 => Self::RawIgnoreCase,
            _ => return None,
        })
    }

    /// Whether every byte of a key counts as it is.
    #[inline(always)]
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Raw | Self::Hex)
    }

    /// The part of `key` that counts in this mode.
    #[inline]
    pub fn trim(self, key: &[u8]) -> &[u8] {
        if matches!(self, Self::Trimmed | Self::IgnoreCase) { key.trim_ascii() } else { key }
    }

    /// Hashes `key` with `hash`, so that all of its spellings give one value.
    #[inline(always)]
    pub fn hash(self, key: &[u8], hash: impl Fn(&[u8]) -> u64) -> u64 {
        let key = self.trim(key);
        if matches!(self, Self::IgnoreCase | Self::RawIgnoreCase) {
            hash_folded(key, hash)
        } else {
            hash(key)
        }
    }
}

/// A key longer than a block is chained: each further block is hashed behind the hash so far.
#[inline(never)]
fn hash_folded(key: &[u8], hash: impl Fn(&[u8]) -> u64) -> u64 {
    const LINK: usize = size_of::<u64>();
    let (mut start, mut rest, mut so_far) = (LINK, key, 0u64);
    loop {
        // Only the first link matters. Zeros behind it would link `memset` into firmware.
        let mut links = [so_far.to_le_bytes(); 1 + BLOCK / LINK];
        let buffer = links.as_flattened_mut();
        let (block, after) = rest.split_at(rest.len().min(BLOCK));
        for (folded, byte) in buffer[LINK..].iter_mut().zip(block) {
            *folded = byte.to_ascii_lowercase();
        }
        so_far = hash(buffer.get(start..LINK + block.len()).unwrap_or_default());
        if after.is_empty() {
            return so_far;
        }
        (start, rest) = (0, after);
    }
}
