//! The keys that store a range, for IPv4 and for IPv6.
//!
//! An address is stored as its 4 or 16 octets. A range is those of its first address and then its
//! length, and an echo has its number after that. An IPv6 range of up to 56 bits keeps only seven
//! octets, so that its key is one word, and many such keys can be hashed side by side.

use core::net::{Ipv4Addr, Ipv6Addr};

use super::ECHOES;
use super::detail::{self, Detail, ones};

/// The longest IPv6 range whose key is one word.
const SHORT_V6: u8 = 56;

/// The bytes in the key of any longer one.
pub const LONGEST_KEY: usize = 17;

/// The bit of a detail at which the IPv6 lengths begin, two to a bit.
const FIRST_V6_BIT: usize = 32;

/// An IPv4 or an IPv6 address.
pub trait Family: Copy {
    const ZERO: Self;

    /// Its bits, which are the prefix length of one address.
    const WIDTH: u8;

    /// Ranges of this length and shorter ones are broad.
    const BROAD: u8;

    /// Notes that there is a range of this length.
    fn note_length(detail: &mut Detail, len: u8);

    /// The lengths that ranges may have, rising.
    fn lengths(detail: &Detail) -> impl Iterator<Item = u8>;

    /// Whether the key of an entry of this length is at most a word.
    fn has_short_key(len: u8) -> bool;

    /// The first address of the range of this length around this one.
    fn first(self, len: u8) -> Self;

    /// Passes `use_key` the key of the entry of this length around this address. Where it
    /// [is short](Self::has_short_key), it is written in one piece, as a hasher's loads would wait
    /// for several.
    fn key<T>(self, len: u8, use_key: impl FnOnce(&[u8]) -> T) -> T;

    /// Passes `use_key` an echo of the broad range of this length around this address.
    fn echo<T>(self, len: u8, number: u8, use_key: impl FnOnce(&[u8]) -> T) -> T;

    /// Whether `each` holds for the key and any echoes of that entry.
    #[inline(always)]
    fn all_keys(self, len: u8, mut each: impl FnMut(&[u8]) -> bool) -> bool {
        self.key(len, &mut each)
            && (len > Self::BROAD || ECHOES.into_iter().all(|echo| self.echo(len, echo, &mut each)))
    }
}

impl Family for Ipv4Addr {
    const ZERO: Self = Self::UNSPECIFIED;
    const WIDTH: u8 = 32;
    const BROAD: u8 = 16;

    #[inline(always)]
    fn note_length(detail: &mut Detail, len: u8) {
        detail::set(detail, len.into());
    }

    #[inline(always)]
    fn lengths(detail: &Detail) -> impl Iterator<Item = u8> {
        ones(detail::split(detail).0.into())
    }

    #[inline(always)]
    fn has_short_key(_: u8) -> bool {
        true
    }

    #[inline(always)]
    fn first(self, len: u8) -> Self {
        (self.to_bits() & !u32::MAX.checked_shr(len.into()).unwrap_or(0)).into()
    }

    #[inline(always)]
    fn key<T>(self, len: u8, use_key: impl FnOnce(&[u8]) -> T) -> T {
        let octets = u32::from_le_bytes(self.first(len).octets());
        let key = (u64::from(len) << 32 | u64::from(octets)).to_le_bytes();
        if len < Self::WIDTH { use_key(&key[..5]) } else { use_key(&key[..4]) }
    }

    #[inline(always)]
    fn echo<T>(self, len: u8, number: u8, use_key: impl FnOnce(&[u8]) -> T) -> T {
        let [a, b, c, d] = self.first(len).octets();
        use_key(&[a, b, c, d, len, number])
    }
}

impl Family for Ipv6Addr {
    const ZERO: Self = Self::UNSPECIFIED;
    const WIDTH: u8 = 128;
    const BROAD: u8 = 32;

    #[inline(always)]
    fn note_length(detail: &mut Detail, len: u8) {
        detail::set(detail, FIRST_V6_BIT + usize::from(len / 2));
    }

    #[inline(always)]
    fn lengths(detail: &Detail) -> impl Iterator<Item = u8> {
        let (mut pairs, mut odd) = (ones(detail::split(detail).1), None);
        core::iter::from_fn(move || {
            odd.take().or_else(|| pairs.next().map(|pair| *odd.insert(2 * pair + 1) - 1))
        })
    }

    #[inline(always)]
    fn has_short_key(len: u8) -> bool {
        len <= SHORT_V6
    }

    #[inline(always)]
    fn first(self, len: u8) -> Self {
        (self.to_bits() & !u128::MAX.checked_shr(len.into()).unwrap_or(0)).into()
    }

    #[inline(always)]
    fn key<T>(self, len: u8, use_key: impl FnOnce(&[u8]) -> T) -> T {
        if Self::has_short_key(len) {
            return use_key(&short_key(self, len));
        }
        let mut key = [len; LONGEST_KEY];
        let [octets @ .., _] = &mut key;
        *octets = self.first(len).octets();
        if len < Self::WIDTH { use_key(&key) } else { use_key(&key[..16]) }
    }

    #[inline(always)]
    fn echo<T>(self, len: u8, number: u8, use_key: impl FnOnce(&[u8]) -> T) -> T {
        let [a, b, c, d, e, f, g, h] = short_key(self, len);
        use_key(&[a, b, c, d, e, f, g, h, number])
    }
}

#[inline(always)]
fn short_key(address: Ipv6Addr, len: u8) -> [u8; 8] {
    let [a, b, c, d, e, f, g, h, ..] = address.octets();
    let prefix = u64::from_be_bytes([a, b, c, d, e, f, g, h]) & !(u64::MAX >> (len % 64));
    (prefix | u64::from(len)).to_be_bytes()
}

/// Whether a stored key is an echo.
#[inline(always)]
pub fn is_echo(key: &[u8]) -> bool {
    matches!(key.len(), 6 | 9)
}

/// Whether a stored key is that of a broad range.
#[inline(always)]
pub fn is_broad(key: &[u8]) -> bool {
    match *key {
        [_, _, _, _, len] => len <= Ipv4Addr::BROAD,
        [_, _, _, _, _, _, _, len] => len <= Ipv6Addr::BROAD,
        _ => false,
    }
}

/// One for the address itself, and one for each length of its family that is not broad.
pub const fn probes(detail: &Detail) -> u32 {
    let (v4_lengths, v6_pairs) = detail::split(detail);
    let v4 = (v4_lengths >> (Ipv4Addr::BROAD + 1)).count_ones();
    // Of the first of these pairs, only the odd length is not broad.
    let pairs = v6_pairs >> (Ipv6Addr::BROAD / 2);
    let v6 = 2 * pairs.count_ones() - (pairs & 1) as u32;
    1 + if v4 > v6 { v4 } else { v6 }
}
