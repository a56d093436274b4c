//! The format, pinned in both directions. A released image must open in every later release, so
//! these bytes never change.

use cuckoo_core::kind::{Detail, Domain, IpRange};
use cuckoo_core::{
    FilterMut, FilterRef, Hashed, HasherId, KeyHasher, KeyMode, Params, Placement, Xxh3,
};

use crate::filter;

const SEED: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;

/// Enough keys to need kicks, of lengths that reach every branch of the hashers and of folding.
fn keys() -> Vec<String> {
    (0..27).map(|n| format!("Key {n} {}", "Xy".repeat(n * n / 5))).collect()
}

fn cases() -> [(Params, &'static str); 9] {
    let standard = |bits| Params { seed: SEED, ..Params::new(8, bits) };
    let placement = Placement::Growing { doublings: 2, doublings_left: 3 };
    let grown = Placement::Grown { doublings: 2, shed: 3 };
    [
        (standard(16), include_str!("golden/fp16.hex")),
        (Params::classic(8), include_str!("golden/classic.hex")),
        (Params { key_mode: KeyMode::TrimmedV1, ..standard(13) }, include_str!("golden/fp13.hex")),
        (
            Params { hasher: HasherId::Murmur3, key_mode: KeyMode::Hex, ..standard(31) },
            include_str!("golden/fp31-murmur3.hex"),
        ),
        (
            Params { compact: true, key_mode: KeyMode::IgnoreCaseV1, ..standard(12) },
            include_str!("golden/compact12.hex"),
        ),
        (
            Params {
                compact: true,
                hasher: HasherId::SipHash,
                key_mode: KeyMode::RawIgnoreCaseV1,
                ..standard(21)
            },
            include_str!("golden/compact21-siphash.hex"),
        ),
        (Params { placement, ..standard(14) }, include_str!("golden/growing.hex")),
        (Params { placement: grown, ..standard(11) }, include_str!("golden/grown.hex")),
        (Params { key_mode: KeyMode::IgnoreCase, ..standard(13) }, include_str!("golden/text.hex")),
    ]
}

fn bytes(hex: &str) -> Vec<u8> {
    hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

/// Which of a key's slots a writer takes is no part of the format, so this takes the keys out of
/// the golden image, where `placing.rs` pins how they are put in.
#[test]
fn the_golden_bytes_are_the_keys_and_nothing_else() {
    for (params, golden) in cases() {
        let mut image = bytes(golden);
        let mut stored = FilterMut::open(&mut image).unwrap();
        assert_eq!(stored.seal(), bytes(golden), "{params:?}");
        assert!(keys().iter().all(|key| stored.remove(key)), "{params:?}");
        assert_eq!(stored.seal(), filter(params).seal());
    }
}

#[test]
fn the_golden_bytes_open_whole() {
    for (params, golden) in cases() {
        let image = bytes(golden);
        let filter = FilterRef::open(&image).unwrap();
        assert_eq!((filter.params(), filter.len()), (params, keys().len()));
        assert!(keys().iter().all(|key| filter.contains(key)));
    }
}

/// The entries of a list, and a query that each of them covers.
type List = [(&'static str, &'static str); 6];

const DOMAINS: List = [
    ("example.com", "Example.COM."),
    ("ads.example.net", "https://ads.example.net/banner"),
    ("*.example.org", "a.b.example.org"),
    ("*.cdn.example.net", "x.cdn.example.net:443"),
    ("*.test", "any.test"),
    ("192.0.2.1", "192.0.2.1"),
];

const ADDRESSES: List = [
    ("192.0.2.7", "::ffff:192.0.2.7"),
    ("198.51.100.64/27", "198.51.100.95"),
    ("10.0.0.0/8", "10.1.2.3"),
    ("2001:db8::1", "2001:DB8:0::1"),
    ("2001:db8:100::/40", "2001:db8:1ff::9"),
    ("2001:db8:0:7::/64", "2001:db8:0:7::9"),
];

/// The parameters of a list's filter, and the keys that stand for its entries.
fn stored(key_mode: KeyMode, list: List) -> (Params, Vec<Hashed>) {
    let (mut detail, mut keys) = (Detail::default(), Vec::new());
    for (entry, _) in list {
        let put = |key: &[u8]| keys.push(Hashed(Xxh3::hash(key, SEED)));
        match key_mode {
            KeyMode::Domains => Domain::parse(entry.as_bytes()).unwrap().store(&mut detail, put),
            _ => IpRange::parse(entry.as_bytes()).unwrap().store(&mut detail, put),
        }
    }
    (Params { key_mode, detail, seed: SEED, ..Params::new(8, 16) }, keys)
}

#[test]
fn the_golden_lists_cover_their_queries_and_hold_nothing_else() {
    for (key_mode, list, golden) in [
        (KeyMode::Domains, DOMAINS, include_str!("golden/domains.hex")),
        (KeyMode::Addresses, ADDRESSES, include_str!("golden/addresses.hex")),
    ] {
        let ((params, keys), mut image) = (stored(key_mode, list), bytes(golden));
        let mut stored = FilterMut::open(&mut image).unwrap();
        assert!(list.iter().all(|(_, query)| stored.contains(query)), "{key_mode:?}");
        assert!(keys.iter().all(|key| stored.remove(key)), "{key_mode:?}");
        assert_eq!(stored.seal(), filter(params).seal());
    }
}
