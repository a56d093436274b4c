//! Numbers and addresses as keys: by their spelling in a mode for text, and never as each other.

use std::collections::HashSet;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use cuckoo_core::{FilterRef, Key, KeyMode, Params};

use crate::filter;

const TEXT_MODES: [KeyMode; 4] =
    [KeyMode::Trimmed, KeyMode::IgnoreCase, KeyMode::RawIgnoreCase, KeyMode::Verbatim];

fn assert_spelled(keys: impl IntoIterator<Item: Key + Display>) {
    let filters = TEXT_MODES.map(|key_mode| filter(Params { key_mode, ..Params::new(2, 8) }));
    for key in keys {
        let text = key.to_string();
        assert!(filters.iter().all(|filter| filter.hash(&key) == filter.hash(&*text)), "{text}");
    }
}

#[test]
fn a_number_finds_its_line() {
    assert_spelled(i16::MIN..=i16::MAX);
    assert_spelled([0, 9, 10, 42, u32::MAX]);
    assert_spelled([i64::MIN, i64::MAX]);
    assert_spelled([i128::MIN, i128::MAX]);
    assert_spelled([u128::MAX]);
    assert_spelled([false, true]);
}

#[test]
fn an_address_finds_its_line() {
    // Every pattern of zero groups, which decides where `::` goes.
    let v6 = (0..256).flat_map(|zeros: u32| {
        [0xabcd, 0x10, 0xffff].map(|group: u16| {
            Ipv6Addr::from(std::array::from_fn(|i| group * (zeros >> i & 1) as u16))
        })
    });
    let v4 = [[1, 93, 0, 224], [0; 4], [255; 4]].map(Ipv4Addr::from);
    let all: Vec<_> = v6.map(IpAddr::V6).chain(v4.map(IpAddr::V4)).collect();
    assert_spelled(&all);
    assert_spelled(all.iter().map(|&address| SocketAddr::new(address, 65_535)));
}

#[test]
fn numbers_and_addresses_never_alias() {
    for key_mode in TEXT_MODES.into_iter().chain([KeyMode::Raw]) {
        let filter = filter(Params { key_mode, ..Params::new(2, 8) });
        let numbers: HashSet<_> = (0..100_000u64).map(|key| filter.hash(key)).collect();
        let addresses = [[10, 1, 2, 3], [9, 1, 2, 3], [32, 1, 2, 3], [1, 2, 3, 10]];
        let addresses = HashSet::from(addresses.map(|key| filter.hash(Ipv4Addr::from(key))));
        assert_eq!((numbers.len(), addresses.len()), (100_000, 4), "{key_mode:?}");
    }
}

#[test]
fn batches_spell_as_single_calls_do() {
    let mut filter = filter(Params { key_mode: KeyMode::Trimmed, ..Params::new(100, 32) });
    filter.extend(0..300u32).unwrap();
    let keys: Vec<u64> = (0..600).collect();
    assert!(filter.contains("299\n") && filter.contains(299u16));
    assert_eq!(filter.contains_many(&keys, |i, found| assert_eq!(found, i < 300)), 300);
}

#[test]
fn a_filter_of_format_1_keeps_reading_numbers_as_bytes() {
    let mut old = filter(Params { key_mode: KeyMode::IgnoreCaseV1, ..Params::new(2, 32) });
    old.insert(0x4241_u16).unwrap();
    let old = FilterRef::open(old.seal()).unwrap();
    assert_eq!(old.header().version(), 1);
    assert!(old.contains(0x4241_u16) && old.contains(" ab") && !old.contains("16961"));
}
