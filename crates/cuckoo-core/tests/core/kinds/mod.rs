//! Domains, addresses and digests.

mod batches;

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use cuckoo_core::kind::{self, Detail, Domain, IpRange, Query, SUBDOMAINS, SpellingError};
use cuckoo_core::{Error, Field, KeyHasher, KeyMode, Params, Xxh3};

/// Entries in a set that has no false positives.
struct List {
    mode: KeyMode,
    detail: Detail,
    keys: BTreeSet<Vec<u8>>,
}

impl List {
    fn of(mode: KeyMode, mut detail: Detail, entries: &[&str]) -> Self {
        let mut keys = BTreeSet::new();
        for entry in entries {
            let put = |key: &[u8]| _ = keys.insert(key.to_vec());
            match mode {
                KeyMode::Domains => {
                    Domain::parse(entry.as_bytes()).unwrap().store(&mut detail, put)
                }
                _ => IpRange::parse(entry.as_bytes()).unwrap().store(&mut detail, put),
            }
        }
        Self { mode, detail, keys }
    }

    fn domains(entries: &[&str]) -> Self {
        Self::of(KeyMode::Domains, Detail::default(), entries)
    }

    fn addresses(entries: &[&str]) -> Self {
        Self::of(KeyMode::Addresses, Detail::default(), entries)
    }

    fn covers(&self, query: Query) -> bool {
        let holds = |wanted| self.keys.iter().any(|key| hash(key) == wanted);
        kind::covers(self.mode, &self.detail, query, hash, holds)
    }

    #[track_caller]
    fn answers(&self, answer: bool, queries: &[&str]) {
        for query in queries {
            assert_eq!(self.covers(Query::Text(query.as_bytes())), answer, "{query}");
        }
    }

    fn params(&self) -> Params {
        Params { key_mode: self.mode, detail: self.detail, ..Params::new(2, 13) }
    }
}

fn hash(key: &[u8]) -> u64 {
    Xxh3::hash(key, 0)
}

#[test]
fn case_a_dot_a_port_and_a_url_around_a_name_do_not_count() {
    let list = List::domains(&["Ads.Example.COM.", "192.0.2.1"]);
    list.answers(true, &["ads.example.com", "ADS.example.com.\r\n", "ads.example.com:443"]);
    list.answers(true, &["https://me:pw@ads.example.com.:1/a@b?c", "ads.example.com/a://b"]);
    list.answers(true, &["//ads.example.com#top", "http://ads.example.com\\@good.example"]);
    list.answers(
        false,
        &["example.com", "www.ads.example.com", "http://ads.example.com@good.example"],
    );
    assert!(list.covers(Query::Address([192, 0, 2, 1].into())));
    assert!(!list.covers(Query::Address([192, 0, 2, 10].into())));
}

#[test]
fn a_wildcard_covers_its_name_and_whole_labels_under_it() {
    let deep = "a.".repeat(100) + "example";
    let list = List::domains(&["*.casino.example", ".zip", "*.co.uk", &format!("*.{deep}")]);
    list.answers(true, &["casino.example", "a.b.casino.example", "setup.zip", "a.co.uk"]);
    list.answers(true, &[&deep, &format!("b.{deep}")]);
    list.answers(false, &["example", "mycasino.example", "casino.example.org", "uk", &deep[2..]]);
    List::of(KeyMode::Domains, SUBDOMAINS, &["one.example"]).answers(true, &["www.one.example"]);
}

#[test]
fn what_is_no_name_is_an_error_and_unicode_is_never_a_no() {
    let long = "a".repeat(254);
    for text in ["", ".", "a..b", "a b", "a.b..", "*", "a.*.b", "me@a.b", "a:b", "[::1]", &long] {
        assert_eq!(Domain::parse(text.as_bytes()).err(), Some(SpellingError::NotADomain), "{text}");
    }
    assert!(Domain::parse(&long.as_bytes()[1..]).is_ok());
    assert_eq!(Domain::parse("münchen.example".as_bytes()).err(), Some(SpellingError::Unicode));
    List::domains(&[]).answers(true, &["münchen.example"]);
    List::domains(&[]).answers(false, &["https://a.example/münchen"]);
}

#[test]
fn an_address_is_found_in_any_spelling() {
    let list = List::addresses(&["::ffff:203.0.113.7", "2001:db8::1", "58.58.49.50"]);
    list.answers(
        true,
        &["203.0.113.7", "203.000.113.007", " 203.0.113.7:80\n", "::FFFF:cb00:7107"],
    );
    list.answers(true, &["2001:DB8:0::0001", "[2001:db8::1]:443", "2001:db8::1%eth0"]);
    list.answers(true, &["203.0.113.7/32", "2001:db8::0.0.0.1", "2001:db8:0:0::01"]);
    list.answers(false, &["203.0.113.70", "::203.0.113.7", "203.0.113.7.1", "203.0.113.6/31"]);
    let v6: Ipv6Addr = "2001:db8::1".parse().unwrap();
    let mapped = Ipv4Addr::new(203, 0, 113, 7).to_ipv6_mapped();
    for octets in [&[203, 0, 113, 7][..], &v6.octets(), &mapped.octets(), b"::12"] {
        assert!(list.covers(Query::Text(octets)));
    }
    assert!(list.covers(Query::Address(mapped.into())));
}

#[test]
fn a_range_is_read_with_a_length_or_a_netmask() {
    let range = IpRange::new([192, 0, 2, 0].into(), 24);
    for text in ["192.0.2.0/24", "192.0.2.9/255.255.255.0", "::ffff:192.0.2.0/120"] {
        assert_eq!(IpRange::parse(text.as_bytes()).ok(), range);
    }
    for text in ["1.2.3.4/33", "::/129", "1.2.3.4/", "1.2.3.4/255.0.255.0", "::1/255.0.0.0"] {
        assert_eq!(IpRange::parse(text.as_bytes()), Err(SpellingError::NotAPrefix), "{text}");
    }
    List::addresses(&["::/0"]).answers(false, &["192.0.2.1", "::ffff:192.0.2.1"]);
    List::addresses(&["0.0.0.0/0"]).answers(true, &["255.255.255.255", "10.0.0.0/8"]);
}

#[test]
fn a_broad_entry_counts_only_with_all_of_its_echoes() {
    for (list, query) in [
        (List::domains(&["*.zip"]), "a.zip"),
        (List::domains(&["*.com.au"]), "a.com.au"),
        (List::addresses(&["10.1.0.0/16"]), "10.1.2.3"),
        (List::addresses(&["2001:db8::/32"]), "2001:db8::1"),
    ] {
        list.answers(true, &[query]);
        assert_eq!(list.keys.iter().filter(|key| !kind::is_echo(list.mode, key)).count(), 1);
        assert_eq!(list.keys.len(), 4);
        for key in &list.keys {
            let keys = list.keys.iter().filter(|&other| other != key).cloned().collect();
            List { keys, ..list }.answers(false, &[query]);
        }
    }
}

#[test]
fn addresses_and_ranges_are_stored_as_the_format_says() {
    let v6 = |rest: &[u8]| [&[0x20, 1, 0xd, 0xb8], rest].concat();
    let long = |rest: &[u8]| v6(&[&[0; 12], rest].concat());
    for (entry, key, has_echoes) in [
        ("192.0.2.1", vec![192, 0, 2, 1], false),
        ("192.0.130.1/17", vec![192, 0, 128, 0, 17], false),
        ("192.0.2.1/16", vec![192, 0, 0, 0, 16], true),
        ("2001:db8::", long(&[]), false),
        ("2001:db8::1/57", long(&[57]), false),
        ("2001:db8:1:2ff::/56", v6(&[0, 1, 2, 56]), false),
        ("2001:db8:1::/32", v6(&[0, 0, 0, 32]), true),
    ] {
        let echoes = (1..=3).filter(|_| has_echoes).map(|number| [&key[..], &[number]].concat());
        assert_eq!(
            List::addresses(&[entry]).keys,
            echoes.chain([key.clone()]).collect(),
            "{entry}"
        );
    }
}

#[test]
fn uniting_keeps_every_probe_and_refuses_other_kinds() {
    let one = List::addresses(&["192.0.2.1"]).params();
    let ranges = List::addresses(&["10.0.0.0/8", "10.0.0.0/24", "10.0.0.0/28"]).params();
    assert_eq!(kind::probes(ranges.key_mode, &ranges.detail), 3);
    assert_eq!(kind::unite(&one, &ranges), Ok(ranges));
    assert_eq!(kind::unite(&ranges, &one), Ok(ranges));

    let digests = |len| {
        let mut detail = Detail::default();
        detail[0] = len;
        Params { key_mode: KeyMode::Digests, detail, ..one }
    };
    assert_eq!(kind::unite(&digests(20), &digests(20)), Ok(digests(20)));
    assert_eq!(
        kind::unite(&digests(20), &digests(32)),
        Ok(Params { key_mode: KeyMode::Hex, ..one })
    );
    assert!(!kind::is_valid(KeyMode::Digests, &digests(15).detail));

    let names = List::domains(&[]).params();
    for other in [one, Params { detail: SUBDOMAINS, ..names }] {
        assert_eq!(kind::unite(&names, &other), Err(Error::Mismatch(Field::KeyMode)));
    }
}

/// A text of up to `most` pieces, which depends on `seed` alone.
fn jumble(seed: u32, pieces: &[&str], most: u64) -> String {
    let random = |i: u64| Xxh3::hash(&i.to_le_bytes(), seed.into());
    (1..=random(0) % (most + 1)).map(|i| pieces[random(i) as usize % pieces.len()]).collect()
}

#[test]
fn addresses_are_read_as_the_standard_library_reads_them() {
    let pieces = ["1:", "aB:", "ffff:", "0:", "0:0:0:", "12345:", ":", "7", "1.2.3.4", "256.1.1.1"];
    let mut read = 0;
    for text in (0..100_000).map(|seed| jumble(seed, &pieces, 9)) {
        // That takes neither a port nor leading zeros.
        if text.matches(':').count() != 1 {
            let expected = text.parse::<IpAddr>().ok().map(IpRange::from);
            assert_eq!(IpRange::parse(text.as_bytes()).ok(), expected, "{text}");
            read += usize::from(expected.is_some());
        }
    }
    assert!(read > 2000);
}

#[test]
fn a_range_of_any_length_covers_just_its_addresses() {
    let v4: fn(u128) -> IpAddr = |bits| Ipv4Addr::from(bits as u32).into();
    for (width, address) in [(32, v4), (128, |bits| Ipv6Addr::from(bits).into())] {
        for len in 0..=width {
            let bits = u128::from(hash(&[len])) * u128::from(hash(&[len, 1]));
            let list = List::addresses(&[&format!("{}/{len}", address(bits))]);
            for flipped in 0..width {
                let neighbour = address(bits ^ 1 << (width - 1 - flipped));
                assert_eq!(list.covers(Query::Address(neighbour)), flipped >= len);
            }
        }
    }
}

#[test]
fn whatever_a_program_inserts_is_found() {
    let pieces = ["a", "B", ".", "::", "1", "/", "*.", "é", " ", "1.2.3.4", "/8"];
    for text in (0..20_000).map(|seed| jumble(seed, &pieces, 8)) {
        for mode in [KeyMode::Domains, KeyMode::Addresses] {
            let query = Query::Text(text.as_bytes());
            let stored = kind::entry_hash(mode, query, hash);
            assert!(
                kind::covers(mode, &SUBDOMAINS, query, hash, |probe| probe == stored),
                "{text}"
            );
        }
    }
}
