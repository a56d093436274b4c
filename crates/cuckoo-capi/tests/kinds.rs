//! Numbers, addresses and domains as keys.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::c_int;
use std::net::Ipv6Addr;
use std::ptr::null_mut;

use common::{Filter, Partitions, params, read};
use cuckoo_capi::*;
use cuckoo_core::kind::{Detail, Domain, IpRange};
use cuckoo_core::{FilterMut, Hashed, HasherId, Header, KeyHasher, KeyMode, Params, Xxh3};

const V6: [u8; 16] = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 7).octets();

fn in_mode(key_mode: u8) -> Filter {
    Filter::new(CuckooParams { key_mode, ..params(16, 24) })
}

/// A filter of domains or of addresses, as the command builds it.
fn with_entries(key_mode: KeyMode, entries: &[&str]) -> Filter {
    let (mut detail, mut hashes) = (Detail::default(), Vec::new());
    for entry in entries {
        let put = |key: &[u8]| hashes.push(Hashed(Xxh3::hash(key, 0)));
        match key_mode {
            KeyMode::Domains => Domain::parse(entry.as_bytes()).unwrap().store(&mut detail, put),
            _ => IpRange::parse(entry.as_bytes()).unwrap().store(&mut detail, put),
        }
    }
    let (params, mut buffer) = (Params { key_mode, detail, ..Params::new(16, 16) }, [0; 192]);
    let mut filter = FilterMut::create(&mut buffer[..], params).unwrap();
    hashes.iter().for_each(|hash| filter.insert(hash).unwrap());
    Filter::open(filter.seal()).unwrap()
}

/// The answer from memory, which must be the paged one too.
fn both(
    filter: &Filter,
    whole: c_int,
    paged: impl Fn(&CuckooPaged, &mut Partitions) -> c_int,
) -> c_int {
    let (mut handle, mut flash) = (CuckooPaged::default(), Partitions::new(&filter.image()));
    assert_eq!(unsafe { cuckoo_paged_open_trusted(&mut handle, flash.old.as_ptr().cast(), 64) }, 0);
    assert_eq!(paged(&handle, &mut flash), whole);
    whole
}

fn has_ip(filter: &Filter, octets: &[u8]) -> c_int {
    let (data, size) = (octets.as_ptr().cast(), octets.len());
    both(filter, unsafe { cuckoo_contains_ip(&filter.handle, data, size) }, |paged, flash| unsafe {
        cuckoo_paged_contains_ip(paged, data, size, Some(read), flash.context())
    })
}

fn has_domain(filter: &Filter, name: &str) -> c_int {
    let (data, size) = (name.as_ptr().cast(), name.len());
    both(
        filter,
        unsafe { cuckoo_contains_domain(&filter.handle, data, size) },
        |paged, flash| unsafe {
            cuckoo_paged_contains_domain(paged, data, size, Some(read), flash.context())
        },
    )
}

#[test]
fn each_constant_is_the_code_of_its_mode() {
    for (constant, mode) in [
        (CUCKOO_KEYS_RAW, KeyMode::Raw),
        (CUCKOO_KEYS_HEX, KeyMode::Hex),
        (CUCKOO_KEYS_TRIMMED_V1, KeyMode::TrimmedV1),
        (CUCKOO_KEYS_IGNORE_CASE_V1, KeyMode::IgnoreCaseV1),
        (CUCKOO_KEYS_RAW_IGNORE_CASE_V1, KeyMode::RawIgnoreCaseV1),
        (CUCKOO_KEYS_TRIMMED, KeyMode::Trimmed),
        (CUCKOO_KEYS_IGNORE_CASE, KeyMode::IgnoreCase),
        (CUCKOO_KEYS_RAW_IGNORE_CASE, KeyMode::RawIgnoreCase),
        (CUCKOO_KEYS_VERBATIM, KeyMode::Verbatim),
        (CUCKOO_KEYS_DOMAINS, KeyMode::Domains),
        (CUCKOO_KEYS_ADDRESSES, KeyMode::Addresses),
    ] {
        assert_eq!(Header::parse(&in_mode(constant).image()).unwrap().params.key_mode, mode);
    }
    assert_eq!(CUCKOO_KEYS_DIGESTS, KeyMode::Digests as u8);
}

#[test]
fn numbers_and_addresses_find_the_lines_that_spell_them() {
    for key_mode in [CUCKOO_KEYS_TRIMMED, CUCKOO_KEYS_IGNORE_CASE, CUCKOO_KEYS_VERBATIM] {
        let mut filter = in_mode(key_mode);
        for line in ["42", "1.93.0.224", "2001:db8::7"] {
            assert_eq!(filter.insert(line), CUCKOO_OK);
        }
        assert_eq!([has_ip(&filter, &[1, 93, 0, 224]), has_ip(&filter, &V6)], [CUCKOO_MAYBE; 2]);
        unsafe {
            assert_eq!(cuckoo_contains_u64(&filter.handle, 42), CUCKOO_MAYBE);
            assert_eq!(
                cuckoo_contains_many_u64(&filter.handle, [42, 43].as_ptr(), 2, null_mut()),
                1
            );
            assert_eq!(cuckoo_remove_u64(&mut filter.handle, 42), 1);
            assert_eq!(cuckoo_remove_ip(&mut filter.handle, V6.as_ptr().cast(), 16), 1);
        }
        assert_eq!([filter.contains("42"), filter.contains("2001:db8::7")], [CUCKOO_NO; 2]);
    }
}

#[test]
fn octets_that_look_like_white_space_or_capitals_do_not_alias() {
    for key_mode in [CUCKOO_KEYS_RAW, CUCKOO_KEYS_IGNORE_CASE, CUCKOO_KEYS_ADDRESSES] {
        let mut filter = in_mode(key_mode);
        let address = [10u8, 1, 2, b'A'];
        assert_eq!(unsafe { cuckoo_insert_ip(&mut filter.handle, address.as_ptr().cast(), 4) }, 0);
        assert_eq!(has_ip(&filter, &address), CUCKOO_MAYBE);
        for other in [[9, 1, 2, b'A'], [32, 1, 2, b'A'], [1, 2, b'A', 10], [10, 1, 2, b'a']] {
            assert_eq!(has_ip(&filter, &other), CUCKOO_NO);
        }
        assert_eq!(has_ip(&filter, &[10, 1, 2]), CUCKOO_BAD_KEY);
    }
}

#[test]
fn a_text_filter_trims_and_one_of_the_first_release_keeps_its_numbers_as_bytes() {
    let mut filter = in_mode(CUCKOO_KEYS_TRIMMED);
    assert_eq!((filter.insert("tulip"), filter.contains("tulip\n")), (CUCKOO_OK, CUCKOO_MAYBE));
    let mut filter = in_mode(CUCKOO_KEYS_TRIMMED_V1);
    assert_eq!(filter.insert(42u64.to_le_bytes()), CUCKOO_OK);
    assert_eq!(unsafe { cuckoo_contains_u64(&filter.handle, 42) }, CUCKOO_MAYBE);
}

#[test]
fn a_range_covers_its_addresses_and_outlives_their_removal() {
    let mut filter = with_entries(KeyMode::Addresses, &["192.0.2.0/28", "2001:db8::/48"]);
    let mapped = Ipv6Addr::new(0, 0, 0, 0, 0, 0xffff, 0xc000, 0x0207).octets();
    assert_eq!(unsafe { cuckoo_remove_ip(&mut filter.handle, V6.as_ptr().cast(), 16) }, 0);
    for octets in [&[192, 0, 2, 15][..], &V6, &mapped] {
        assert_eq!(has_ip(&filter, octets), CUCKOO_MAYBE);
    }
    assert_eq!(has_ip(&filter, &[192, 0, 2, 16]), CUCKOO_NO);
}

#[test]
fn a_domain_that_cannot_be_answered_is_an_error() {
    let filter = with_entries(KeyMode::Domains, &["*.example.com", "xn--bcher-kva.example"]);
    for (name, expected) in [
        ("https://Ads.Example.com:443/banner", CUCKOO_MAYBE),
        ("xn--bcher-kva.example.", CUCKOO_MAYBE),
        ("example.net", CUCKOO_NO),
        ("bücher.example", CUCKOO_UNICODE_NAME),
        ("two words", CUCKOO_BAD_KEY),
    ] {
        assert_eq!(has_domain(&filter, name), expected, "{name}");
    }
    assert_eq!(has_domain(&in_mode(CUCKOO_KEYS_TRIMMED), "example.com"), CUCKOO_WRONG_KEYS);
}

#[test]
fn the_rate_in_the_stats_allows_for_every_probe_and_for_the_hasher() {
    let rate =
        |entries| with_entries(KeyMode::Addresses, entries).stats().false_positives_per_billion;
    let one_probe = rate(&["192.0.2.1", "192.0.2.2"]);
    assert!(rate(&["192.0.2.0/28", "192.0.2.0/29"]) > one_probe * 5 / 2);

    let rate =
        |hasher| Params { hasher, ..Params::new(1 << 25, 32) }.false_positive_rate(100_000_000);
    assert!(rate(HasherId::Murmur3) > 10.0 * rate(HasherId::Xxh3));
}
