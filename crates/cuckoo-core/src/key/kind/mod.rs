//! Keys with a structure: domain names, IP addresses and digests.
//!
//! In a filter of [`KeyMode::Domains`] or [`KeyMode::Addresses`] one *entry* can stand for many
//! keys: a name with all names under it, or a range of addresses. An entry is stored as it is
//! listed and never expanded, so removing it takes no other entry with it. A query is then several
//! *probes*: one for the key itself, and one for each wider entry that could cover it. Which widths
//! are in use is the filter's [`Detail`].
//!
//! A false positive on a *broad* entry, such as `*.com` or a `/8`, would hit everything under it.
//! So a broad entry is stored with three *echoes*, which are independent keys, and counts only if
//! all four are found.
//!
//! Such a filter is made by `cuckoo build`, and a program asks it with `contains` like any other.
//! Firmware that names its hasher opens it with the scheme [`Kinds`](crate::Kinds). A program's
//! `insert` and `remove` are for one name or one address, as a wider entry changes the detail.
//!
//! ```
//! use cuckoo_core::kind::{Domain, SpellingError};
//! use cuckoo_core::{FilterMut, KeyMode, Params};
//!
//! let params = Params { key_mode: KeyMode::Domains, ..Params::new(8, 16) };
//! let mut buffer = [0; 128];
//! let mut blocked = FilterMut::create(&mut buffer, params)?;
//! blocked.insert("ads.example")?;
//! assert!(blocked.contains("https://ADS.example/banner"));
//! assert!(blocked.contains(Domain::parse(b"ads.example.")?));
//! assert_eq!(Domain::parse("münchen.example".as_bytes()).err(), Some(SpellingError::Unicode));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Below that, entries and queries are plain byte keys:
//!
//! ```
//! use cuckoo_core::kind::{Detail, IpRange};
//!
//! // A set of byte strings stands in for the filter.
//! let (mut stored, mut detail) = (Vec::new(), Detail::default());
//! IpRange::parse(b"192.0.2.0/28")?.store(&mut detail, |key| stored.push(key.to_vec()));
//! let holds = |key: &[u8]| stored.iter().any(|stored| stored == key);
//! assert!(IpRange::parse(b"192.0.2.15")?.is_covered(&detail, holds));
//! assert!(!IpRange::parse(b"192.0.2.16")?.is_covered(&detail, holds));
//! # Ok::<(), cuckoo_core::kind::SpellingError>(())
//! ```

mod address;
mod colons;
mod detail;
mod domain;
mod dotted;
mod family;
mod group;
#[cfg(feature = "alloc")]
mod index;
mod probes;
mod query;
mod range;
#[cfg(feature = "alloc")]
mod sieve;

pub use detail::{Detail, SUBDOMAINS, is_valid, probes, unite};
pub use domain::Domain;
#[cfg(feature = "alloc")]
pub use index::AddressIndex;
pub(crate) use probes::{Answers, Probes};
pub use query::{Query, covers, entry_hash};
pub use range::IpRange;

use crate::KeyMode;

/// The fewest bytes that count as a digest, which are those of MD5.
pub const MIN_DIGEST: usize = 16;

/// The numbers that tell the echoes of a broad entry apart.
const ECHOES: [u8; 3] = [1, 2, 3];

/// Why a text is not a key of the wanted kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SpellingError {
    /// A label is empty or has a character that no host name has, or the name is over 253 bytes.
    #[error("not a domain name")]
    NotADomain,
    /// The name is not ASCII. Convert it to punycode first.
    #[error("a domain name in Unicode, where punycode is needed")]
    Unicode,
    /// The text is no IPv4 or IPv6 address.
    #[error("not an IP address")]
    NotAnAddress,
    /// What follows the `/` is no prefix length or netmask for that address.
    #[error("not a prefix length or a netmask after the `/`")]
    NotAPrefix,
}

/// Whether a stored key is the echo of an entry, and so is left out when entries are counted.
#[inline]
pub fn is_echo(mode: KeyMode, key: &[u8]) -> bool {
    match mode {
        KeyMode::Domains => key.first().is_some_and(|first| ECHOES.contains(first)),
        KeyMode::Addresses => family::is_echo(key),
        _ => false,
    }
}

/// Whether a probe's key may be that of a broad entry. If not, finding it settles the query.
#[inline(always)]
pub fn may_have_echoes(mode: KeyMode, detail: &Detail, key: &[u8]) -> bool {
    match mode {
        KeyMode::Domains => domain::may_be_broad(detail, key),
        KeyMode::Addresses => family::is_broad(key),
        _ => false,
    }
}
