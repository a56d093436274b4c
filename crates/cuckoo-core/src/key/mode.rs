//! Which spellings of a key count as the same key.

/// How a filter reads its keys. The mode is stored in the image, so that every program that opens
/// it gives the same answers. Trimming and case folding are ASCII-only, so they never change.
///
/// In a mode for text, an integer or an address stands for its usual spelling: `42u32` finds the
/// line `42`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum KeyMode {
    /// Every byte counts.
    #[default]
    Raw = 0,
    /// Every byte counts, as with `Raw`. Tools that read keys from text expect them in hex.
    Hex = 1,
    /// `Trimmed` in format 1, for readers of release 0.1. An integer or an address stands for its
    /// bytes, which are trimmed too.
    TrimmedV1 = 2,
    /// `IgnoreCase` in format 1, where those bytes are trimmed and folded too.
    IgnoreCaseV1 = 3,
    /// `RawIgnoreCase` in format 1, where those bytes are folded too.
    RawIgnoreCaseV1 = 4,
    /// Text. Spaces, tabs, line ends and form feeds around the key do not count.
    Trimmed = 5,
    /// Text that is trimmed, and where `A` to `Z` count as `a` to `z`.
    IgnoreCase = 6,
    /// Text where `A` to `Z` count as `a` to `z`, and nothing is trimmed.
    RawIgnoreCase = 7,
    /// Text of which every byte counts. Tools that read keys from lines trim them first.
    Verbatim = 8,
    /// Domain names, where an entry can cover the names under it. See [`kind`](crate::kind).
    Domains = 9,
    /// IP addresses and ranges of them. See [`kind`](crate::kind).
    Addresses = 10,
    /// Like `Hex`, for digests that all have one length.
    Digests = 11,
}

/// Case is folded on the stack, this many bytes at a time.
const BLOCK: usize = 128;

impl KeyMode {
    /// The mode that an image stores as `code`, which is its discriminant.
    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        Some(match code {
            0 => Self::Raw,
            1 => Self::Hex,
            2 => Self::TrimmedV1,
            3 => Self::IgnoreCaseV1,
            4 => Self::RawIgnoreCaseV1,
            5 => Self::Trimmed,
            6 => Self::IgnoreCase,
            7 => Self::RawIgnoreCase,
            8 => Self::Verbatim,
            9 => Self::Domains,
            10 => Self::Addresses,
            11 => Self::Digests,
            _ => return None,
        })
    }

    /// Whether white space around a key does not count.
    #[inline]
    pub fn trims(self) -> bool {
        self.is_in(const { set_of(&[Self::Trimmed, Self::IgnoreCase, Self::TrimmedV1, Self::IgnoreCaseV1]) })
    }

    /// Whether `A` to `Z` count as `a` to `z`.
    #[inline]
    pub fn folds(self) -> bool {
        use KeyMode::{IgnoreCase, IgnoreCaseV1, RawIgnoreCase, RawIgnoreCaseV1};
        self.is_in(const { set_of(&[IgnoreCase, RawIgnoreCase, IgnoreCaseV1, RawIgnoreCaseV1]) })
    }

    /// Whether an integer or an address stands for its spelling, and not for its bytes.
    #[inline]
    pub fn spells(self) -> bool {
        use KeyMode::{Addresses, Domains, IgnoreCase, RawIgnoreCase, Trimmed, Verbatim};
        self.is_in(
            const { set_of(&[Trimmed, IgnoreCase, RawIgnoreCase, Verbatim, Domains, Addresses]) },
        )
    }

    /// Whether the filter's [`Params::detail`](crate::Params::detail) says more about its keys.
    #[inline]
    pub(crate) const fn has_detail(self) -> bool {
        matches!(self, Self::Domains | Self::Addresses | Self::Digests)
    }

    /// Whether an entry can cover many keys, so that a lookup takes several probes.
    #[inline]
    pub(crate) fn has_probes(self) -> bool {
        matches!(self, Self::Domains | Self::Addresses)
    }

    /// Whether every key is hashed as the bytes that it is. This leaves out `Digests`, so that it
    /// is one compare.
    #[inline]
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Raw | Self::Hex)
    }

    /// The part of `key` that counts in this mode.
    #[inline]
    pub fn trim(self, key: &[u8]) -> &[u8] {
        // One loop for both ends takes less flash than `trim_ascii`.
        let mut key = key;
        while self.trims() {
            match key {
                [edge, rest @ ..] | [rest @ .., edge] if edge.is_ascii_whitespace() => key = rest,
                _ => break,
            }
        }
        key
    }

    /// Hashes the bytes of a key with `hash`, after this mode's trimming and folding.
    #[inline(always)]
    pub fn hash(self, key: &[u8], hash: impl Fn(&[u8]) -> u64) -> u64 {
        let key = self.trim(key);
        if self.folds() { hash_folded(key, hash) } else { hash(key) }
    }

    /// One bit test, where a `match` would be several compares.
    #[inline(always)]
    fn is_in(self, set: u32) -> bool {
        set >> self as u8 & 1 == 1
    }
}

const fn set_of(modes: &[KeyMode]) -> u32 {
    match modes {
        [first, others @ ..] => 1 << *first as u8 | set_of(others),
        [] => 0,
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
