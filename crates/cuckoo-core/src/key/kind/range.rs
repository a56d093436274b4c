//! IP addresses and CIDR ranges, as entries and as queries.

use core::net::{IpAddr, Ipv4Addr};

use super::family::Family;
use super::group::GROUP;
use super::{Detail, SpellingError, address, colons, dotted};

/// What a server that listens on IPv6 logs before the address of each IPv4 client.
const MAPPED: &[u8] = b"::ffff:";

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
            IpAddr::V4(v4) if prefix_len <= 32 => v4.first(prefix_len).into(),
            IpAddr::V6(v6) if prefix_len <= 128 => v6.first(prefix_len).into(),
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

    /// Passes the index of each text to `each`, with what [`parse`](Self::parse) makes of it. On
    /// x86-64 with AVX2, this is faster for IPv6 addresses than one call each.
    #[inline(always)]
    pub fn parse_many(texts: &[&[u8]], mut each: impl FnMut(usize, Result<Self, SpellingError>)) {
        let mut parsed = colons::Parsed::NONE;
        for (group, start) in texts.chunks(GROUP).zip((0..).step_by(GROUP)) {
            parsed.read(group);
            for (i, text) in group.iter().enumerate() {
                if let Some(address) = parsed.get(i) {
                    each(start + i, Ok(address.into()));
                } else if let Some(address) = text.strip_prefix(MAPPED).and_then(Self::plain_v4) {
                    each(start + i, Ok(address.into()));
                } else {
                    each(start + i, Self::parse(text));
                }
            }
        }
    }

    /// The text as an IPv4 address, if that is all it is. Most are, and this is quicker.
    #[inline(always)]
    pub fn plain_v4(text: &[u8]) -> Option<Ipv4Addr> {
        address::take_v4(text).filter(|(_, rest)| rest.is_empty()).map(|(address, _)| address)
    }

    /// Passes the index of each text to `each`, with its [`plain_v4`](Self::plain_v4). On a CPU
    /// with vectors this is several times as fast as one call each.
    #[inline(always)]
    pub fn plain_v4_many(texts: &[&[u8]], mut each: impl FnMut(usize, Option<Ipv4Addr>)) {
        for (group, start) in texts.chunks(GROUP).zip((0..).step_by(GROUP)) {
            let parsed = dotted::Parsed::of(group);
            for (i, text) in group.iter().enumerate() {
                let shortest =
                    || (text.len() == dotted::SHORTEST).then(|| Self::plain_v4(text)).flatten();
                each(start + i, parsed.get(i).or_else(shortest));
            }
        }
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
        let each = |key: &[u8]| {
            put(key);
            true
        };
        match self.first {
            IpAddr::V4(first) => store(first, self.prefix_len, detail, each),
            IpAddr::V6(first) => store(first, self.prefix_len, detail, each),
        }
    }

    /// Whether one entry covers all of this range. `holds` says whether a key is stored.
    #[inline(always)]
    pub fn is_covered(self, detail: &Detail, mut holds: impl FnMut(&[u8]) -> bool) -> bool {
        if self.is_single() && self.exact(&mut holds) {
            return true;
        }
        match self.first {
            IpAddr::V4(first) => is_in_a_range(first, self.prefix_len, detail, holds),
            IpAddr::V6(first) => is_in_a_range(first, self.prefix_len, detail, holds),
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
fn store<A: Family>(first: A, len: u8, detail: &mut Detail, each: impl FnMut(&[u8]) -> bool) {
    if len < A::WIDTH {
        A::note_length(detail, len);
    }
    first.all_keys(len, each);
}

/// Whether a stored range of at most `longest` bits has this address.
#[inline(always)]
fn is_in_a_range<A: Family>(
    address: A,
    longest: u8,
    detail: &Detail,
    mut holds: impl FnMut(&[u8]) -> bool,
) -> bool {
    A::lengths(detail).any(|len| len <= longest && address.all_keys(len, &mut holds))
}
