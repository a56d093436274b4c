//! What a program's key means in a filter of domains or of addresses.

use core::net::IpAddr;

use super::{Detail, Domain, IpRange, SpellingError};
use crate::KeyMode;

/// A key, as a program gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query<'a> {
    /// A name, an address or a range, spelled out. Among addresses, 4 or 16 bytes that spell none
    /// are the octets of one.
    Text(&'a [u8]),
    /// An address.
    Address(IpAddr),
}

impl Query<'_> {
    /// The one address that this is to a filter of addresses, if it is nothing else.
    #[inline]
    pub(super) fn address(self) -> Option<IpAddr> {
        match self {
            Self::Address(address) => Some(address),
            // With a colon, four octets may spell an IPv6 address as well.
            Self::Text(text) if text.len() == 4 && text.contains(&b':') => None,
            Self::Text(text) => single_address(text).map(IpRange::first),
        }
    }
}

/// The hash that a program's `insert` and `remove` use: that of the one name or address. Wider
/// entries change the filter's detail, so they are added by [`Domain::store`] and
/// [`IpRange::store`]. Any other text stands for its bytes.
pub fn entry_hash(mode: KeyMode, query: Query<'_>, hash: impl Fn(&[u8]) -> u64) -> u64 {
    let text = match query {
        Query::Text(text) => text,
        Query::Address(address) if mode == KeyMode::Domains => return spelled(address, hash),
        Query::Address(address) => return IpRange::from(address).exact(hash),
    };
    if mode == KeyMode::Domains {
        Domain::parse(text).map_or_else(|_| hash(text), |domain| domain.exact(&hash))
    } else {
        single_address(text).map_or_else(|| hash(text), |address| address.exact(&hash))
    }
}

/// Whether an entry of a filter of domains or of addresses may cover `query`. `holds` says whether
/// a hash may be in its table.
///
/// A name in Unicode may be stored in punycode, so the answer for it is always `true`.
pub fn covers(
    mode: KeyMode,
    detail: &Detail,
    query: Query<'_>,
    hash: impl Fn(&[u8]) -> u64,
    mut holds: impl FnMut(u64) -> bool,
) -> bool {
    is_covered(mode, detail, query, &mut |key| holds(hash(key)))
}

/// With `dyn`, one copy of the hash and the lookup serves every probe, which firmware needs.
pub(super) fn is_covered(
    mode: KeyMode,
    detail: &Detail,
    query: Query<'_>,
    holds: &mut dyn FnMut(&[u8]) -> bool,
) -> bool {
    match (mode, query) {
        (KeyMode::Domains, Query::Address(address)) => spelled(address, holds),
        (KeyMode::Domains, Query::Text(text)) => name_is_covered(text, detail, holds),
        (_, Query::Address(address)) => range_is_covered(address.into(), detail, holds),
        (_, Query::Text(text)) => spelling_is_covered(text, detail, holds),
    }
}

// Each of these is a call of its own, so that their frames do not add up on a kernel's stack.

#[inline(never)]
fn name_is_covered(text: &[u8], detail: &Detail, holds: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    match Domain::parse(text) {
        Ok(domain) => domain.is_covered(detail, holds),
        Err(error) => error == SpellingError::Unicode || holds(text),
    }
}

#[inline(never)]
fn spelling_is_covered(text: &[u8], detail: &Detail, holds: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    let single = single_address(text);
    // A range, or four bytes such as `::12` that are octets as well.
    let other = IpRange::parse(text).ok().filter(|&range| Some(range) != single);
    [single, other].into_iter().flatten().any(|it| range_is_covered(it, detail, holds))
        || single.is_none() && holds(text)
}

#[inline(never)]
fn range_is_covered(range: IpRange, detail: &Detail, holds: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    range.is_covered(detail, holds)
}

/// The one address that these bytes are. No real IPv6 address has octets that spell another.
fn single_address(bytes: &[u8]) -> Option<IpRange> {
    if let Ok(octets) = <[u8; 4]>::try_from(bytes) {
        return Some(octets.into());
    }
    match IpRange::parse(bytes) {
        Ok(range) => range.is_single().then_some(range),
        Err(_) => <[u8; 16]>::try_from(bytes).ok().map(IpRange::from),
    }
}

/// Lists of domains name an IPv4 host by its digits. They cannot name an IPv6 host.
fn spelled<T>(address: IpAddr, use_key: impl FnOnce(&[u8]) -> T) -> T {
    let IpAddr::V4(address) = address.to_canonical() else {
        return IpRange::from(address).exact(use_key);
    };
    let (mut text, mut len) = ([0; 16], 0);
    for octet in address.octets() {
        let digits = [b'0' + octet / 100, b'0' + octet / 10 % 10, b'0' + octet % 10, b'.'];
        for digit in digits.into_iter().skip(usize::from(octet < 100) + usize::from(octet < 10)) {
            text[len % 16] = digit;
            len += 1;
        }
    }
    use_key(text.get(..len - 1).unwrap_or_default())
}
