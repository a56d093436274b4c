//! IP addresses and CIDR ranges, as entries and as queries.
//!
//! An address is stored as its 4 or 16 octets. A range is those of its first address and then its
//! length, and an echo has its number after that.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::detail::{self, Detail, ones};
use super::{ECHOES, SpellingError, address};

/// Ranges of these lengths and shorter ones are broad.
pub(super) const BROAD_V4: u8 = 16;
const BROAD_V6: u8 = 32;

/// The bit of a detail at which the IPv6 lengths begin, two to a bit.
const FIRST_V6_BIT: usize = 32;

/// An address or a CIDR range. One that is IPv4-mapped counts as IPv4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IpRange {
    /// Without any bits past the prefix.
    first: IpAddr,
    prefix_len: u8,
}

impl IpRange {
    /// The addresses that share their first `prefix_len` bits with `address`, if it has that many.
    #[inline]
    pub fn new(address: IpAddr, prefix_len: u8) -> Option<Self> {
        let (address, prefix_len) = match (address, address.to_canonical()) {
            (IpAddr::V6(_), IpAddr::V4(v4)) if prefix_len >= 96 => (v4.into(), prefix_len - 96),
            _ => (address, prefix_len),
        };
        let first = match address {
            IpAddr::V4(v4) if prefix_len <= 32 => first_v4(v4, prefix_len).into(),
            IpAddr::V6(v6) if prefix_len <= 128 => first_v6(v6, prefix_len).into(),
            _ => return None,
        };
        Some(Self { first, prefix_len })
    }

    /// Reads an address, alone or before a `/` and a prefix length or a netmask. Octets are decimal
    /// even with leading zeros. A port, brackets, a zone and white space do not count.
    ///
    /// # Errors
    ///
    /// [`SpellingError::NotAnAddress`] or [`SpellingError::NotAPrefix`].
    #[inline(always)]
    pub fn parse(text: &[u8]) -> Result<Self, SpellingError> {
        match address::take(text.trim_ascii()) {
            Some((address, [])) => Ok(address.into()),
            Some((address, [b'/', prefix @ ..])) => address::prefix_len(prefix, address)
                .and_then(|len| Self::new(address, len))
                .ok_or(SpellingError::NotAPrefix),
            _ => Err(SpellingError::NotAnAddress),
        }
    }

    /// The text as an IPv4 address, if that is all it is. Most are, and this is quicker.
    #[inline(always)]
    pub fn plain_v4(text: &[u8]) -> Option<Ipv4Addr> {
        address::take_v4(text).filter(|(_, rest)| rest.is_empty()).map(|(address, _)| address)
    }

    /// Its lowest address.
    pub fn first(self) -> IpAddr {
        self.first
    }

    /// How many leading bits its addresses share.
    pub fn prefix_len(self) -> u8 {
        self.prefix_len
    }

    /// Whether it is one address.
    #[inline]
    pub fn is_single(self) -> bool {
        self.prefix_len == width(self.first)
    }

    /// Passes the keys that store this entry to `put`, and notes in `detail` how to find them.
    #[inline]
    pub fn store(self, detail: &mut Detail, mut put: impl FnMut(&[u8])) {
        if self.is_single() {
            return self.exact(put);
        }
        let each = |key: &[u8]| {
            put(key);
            true
        };
        let len = self.prefix_len;
        match self.first {
            IpAddr::V4(first) => {
                detail::set(detail, len.into());
                all_keys_v4(first, len, each)
            }
            IpAddr::V6(first) => {
                detail::set(detail, FIRST_V6_BIT + usize::from(len / 2));
                all_keys_v6(first, len, each)
            }
        };
    }

    /// Whether one entry covers all of this range. `holds` says whether a key is stored.
    #[inline(always)]
    pub fn is_covered(self, detail: &Detail, mut holds: impl FnMut(&[u8]) -> bool) -> bool {
        if self.is_single() && self.exact(&mut holds) {
            return true;
        }
        let (v4_lengths, v6_pairs) = detail::split(detail);
        let mut wider = |len: u8| {
            len <= self.prefix_len
                && match self.first {
                    IpAddr::V4(first) => all_keys_v4(first, len, &mut holds),
                    IpAddr::V6(first) => all_keys_v6(first, len, &mut holds),
                }
        };
        match self.first {
            IpAddr::V4(_) => ones(v4_lengths.into()).any(wider),
            IpAddr::V6(_) => ones(v6_pairs).any(|pair| wider(2 * pair) || wider(2 * pair + 1)),
        }
    }

    /// Passes `use_key` the key of the first address alone.
    #[inline(always)]
    pub(super) fn exact<T>(self, use_key: impl FnOnce(&[u8]) -> T) -> T {
        match self.first {
            IpAddr::V4(address) => use_key(&address.octets()),
            IpAddr::V6(address) => use_key(&address.octets()),
        }
    }
}

impl<A: Into<IpAddr>> From<A> for IpRange {
    #[inline]
    fn from(address: A) -> Self {
        let first = address.into().to_canonical();
        Self { first, prefix_len: width(first) }
    }
}

#[inline(always)]
fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

#[inline(always)]
fn first_v4(address: Ipv4Addr, len: u8) -> Ipv4Addr {
    (address.to_bits() & !u32::MAX.checked_shr(len.into()).unwrap_or(0)).into()
}

#[inline(always)]
fn first_v6(address: Ipv6Addr, len: u8) -> Ipv6Addr {
    (address.to_bits() & !u128::MAX.checked_shr(len.into()).unwrap_or(0)).into()
}

/// Passes `use_key` the first key of the entry of this length around `address`.
#[inline(always)]
pub(super) fn v4_key<T>(address: Ipv4Addr, len: u8, use_key: impl FnOnce(&[u8]) -> T) -> T {
    // Written in one piece, as a hasher's loads would wait for several.
    let octets = u32::from_le_bytes(first_v4(address, len).octets());
    let key = (u64::from(len) << 32 | u64::from(octets)).to_le_bytes();
    if len < 32 { use_key(&key[..5]) } else { use_key(&key[..4]) }
}

/// Whether `each` holds for every key of the range of this length around `address`.
#[inline(always)]
fn all_keys_v4(address: Ipv4Addr, len: u8, mut each: impl FnMut(&[u8]) -> bool) -> bool {
    let [a, b, c, d] = first_v4(address, len).octets();
    v4_key(address, len, &mut each)
        && (len > BROAD_V4 || ECHOES.into_iter().all(|echo| each(&[a, b, c, d, len, echo])))
}

#[inline(always)]
fn all_keys_v6(address: Ipv6Addr, len: u8, mut each: impl FnMut(&[u8]) -> bool) -> bool {
    let mut key = [len; 18];
    let [octets @ .., _, _] = &mut key;
    *octets = first_v6(address, len).octets();
    each(&key[..17])
        && (len > BROAD_V6
            || ECHOES.into_iter().all(|echo| {
                key[17] = echo;
                each(&key)
            }))
}

#[inline(always)]
pub(super) fn is_broad(key: &[u8]) -> bool {
    match *key {
        [_, _, _, _, len] => len <= BROAD_V4,
        [.., len] => key.len() == 17 && len <= BROAD_V6,
        [] => false,
    }
}

/// One for the address itself, and one for each length of its family that is not broad.
pub(super) const fn probes(detail: &Detail) -> u32 {
    let (v4_lengths, v6_pairs) = detail::split(detail);
    let v4 = (v4_lengths >> (BROAD_V4 + 1)).count_ones();
    // Of the first of these pairs, only the odd length is not broad.
    let pairs = v6_pairs >> (BROAD_V6 / 2);
    let v6 = 2 * pairs.count_ones() - (pairs & 1) as u32;
    1 + if v4 > v6 { v4 } else { v6 }
}
