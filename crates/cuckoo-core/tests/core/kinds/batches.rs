//! Many queries at a time get the answers of single calls, false positives included.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use cuckoo_core::kind::{AddressIndex, IpRange};
use cuckoo_core::{Error, Field, Hashed, HasherId, HeapFilter, Key, KeyMode, Params};

use super::{List, hash, jumble};

fn address(number: u32) -> Ipv4Addr {
    (hash(&number.to_le_bytes()) as u32).into()
}

fn address_v6(number: u32) -> Ipv6Addr {
    let half = |salt: u32| u128::from(hash(&(number ^ salt).to_le_bytes()));
    (half(0) << 64 | half(u32::MAX)).into()
}

/// Single addresses, and ranges of most lengths from `shortest` on.
fn ranges(shortest: u32) -> List {
    let len = |number| if number < 17 { shortest.max(number) } else { 17 + number % 16 };
    let v4 = (0..250).map(|n| format!("{}/{}", address(n), len(n)));
    let v6_len = |n: u32| [12, 32, 33, 48, 56, 57, 64, 127, 128][n as usize % 9];
    let v6 = (0..90).map(|n| format!("{}/{}", address_v6(n), v6_len(n)));
    let entries: Vec<_> = v4.chain(v6).chain(["::12".into()]).collect();
    List::addresses(&entries.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Listed addresses, their neighbours and strangers: a run of IPv4, and then both families.
fn visitors() -> Vec<IpAddr> {
    let v4 = |n: u32| Ipv4Addr::from(address(n % 401).to_bits() ^ (1 << (n % 23)) >> 1);
    let v6 = |n: u32| Ipv6Addr::from(address_v6(n % 127).to_bits() ^ (1 << (n % 109)) >> 1);
    let mixed = |n| -> [IpAddr; 3] { [v4(n).into(), v4(n).to_ipv6_mapped().into(), v6(n).into()] };
    (0..2000).map(|n| address(n).into()).chain((0..1500).flat_map(mixed)).collect()
}

impl List {
    /// With narrow fingerprints, false positives are common.
    fn filter(&self, bits: u32, hasher: HasherId) -> HeapFilter {
        self.filter_of(130, bits, hasher)
    }

    fn filter_of(&self, buckets: usize, bits: u32, hasher: HasherId) -> HeapFilter {
        let params = Params { buckets, bits, hasher, seed: 7, ..self.params() };
        let mut filter = HeapFilter::from_params(params).unwrap();
        filter.extend(self.keys.iter().map(|key| Hashed(hasher.hash(key, 7).unwrap()))).unwrap();
        filter
    }
}

#[track_caller]
fn assert_batches_agree(filter: &HeapFilter, keys: &[impl Key]) {
    let expected: Vec<_> = keys.iter().map(|key| filter.contains(key)).collect();
    assert!(expected.contains(&true) && expected.contains(&false));
    let mut answers = Vec::new();
    let found = filter.contains_many(keys, |i, answer| answers.push((i, answer)));
    assert!(answers.into_iter().eq(expected.iter().copied().enumerate()));
    assert_eq!(found, expected.iter().filter(|&&answer| answer).count());
    assert!(filter.answers(keys).map(|(_, answer)| answer).eq(expected));
}

#[test]
fn a_batch_of_addresses_in_any_form_answers_as_single_calls_do() {
    let addresses = visitors();
    let mut texts: Vec<Vec<u8>> = addresses.iter().map(|it| it.to_string().into()).collect();
    texts.extend((0..400).flat_map(|n| {
        let (v4, v6) = (address(n), address_v6(n));
        [v4.octets().into(), v6.octets().into(), format!("{v4}/30").into()]
    }));
    texts.extend(["::12", "", "junk"].map(Vec::from));
    for (bits, hasher) in [(8, HasherId::Xxh3), (20, HasherId::Xxh3), (9, HasherId::SipHash)] {
        let filter = ranges(6).filter(bits, hasher);
        assert_batches_agree(&filter, &addresses);
        assert_batches_agree(&filter, &texts);
    }
}

#[test]
fn a_batch_of_names_answers_as_single_calls_do() {
    let pieces = ["a.", "B.", "cc.", "com", "co.uk", "zip", "é", "x"];
    let names: Vec<_> = (0..3000).map(|seed| jumble(seed, &pieces, 6)).collect();
    let plain: Vec<_> = (0..450).map(|n| format!("{n}.example")).collect();
    let wide = ["*.zip", "*.co.uk", "*.a.com", "*.cc.b.com", "b.x"];
    let list = List::domains(&plain.iter().map(String::as_str).chain(wide).collect::<Vec<_>>());
    for bits in [8, 20] {
        assert_batches_agree(&list.filter(bits, HasherId::Xxh3), &names);
    }
}

#[test]
fn a_tuple_or_a_hash_is_one_key_even_if_a_part_of_it_is_listed() {
    let mut filter = List::addresses(&["10.0.0.0/24"]).filter(32, HasherId::Xxh3);
    let flows: Vec<_> = (0..100).map(|port: u16| ("10.0.0.1", port)).collect();
    filter.insert(flows[70]).unwrap();
    assert_eq!(filter.contains_many(&flows, |i, answer| assert_eq!(answer, i == 70)), 1);
    assert_batches_agree(&filter, &flows);
    assert_batches_agree(&filter, &flows.iter().map(|flow| filter.hash(flow)).collect::<Vec<_>>());
}

#[test]
fn an_index_answers_exactly_as_its_filter_does() {
    let visitors = visitors();
    for (shortest, buckets, bits, hasher) in [
        (0, 130, 16, HasherId::Xxh3),
        (3, 130, 8, HasherId::Xxh3),
        (6, 130, 17, HasherId::Xxh3),
        (6, 5000, 12, HasherId::Xxh3),
        (17, 130, 32, HasherId::Murmur3),
        (8, 130, 9, HasherId::SipHash),
    ] {
        let index = AddressIndex::new(ranges(shortest).filter_of(buckets, bits, hasher)).unwrap();
        let mut answers = Vec::new();
        index.contains_many(&visitors, |i, answer| answers.push((i, answer)));
        let expected = visitors.iter().map(|visitor| index.filter().contains(visitor));
        assert!(answers.into_iter().eq(expected.enumerate()), "from /{shortest}, {bits} bits");
    }
}

#[test]
fn an_index_is_only_for_addresses_and_pays_only_with_ranges() {
    let params = ranges(8).params();
    assert!(AddressIndex::pays_after(&params).is_some());
    assert_eq!(AddressIndex::pays_after(&List::addresses(&["192.0.2.1"]).params()), None);
    let names = Params { key_mode: KeyMode::Domains, ..params };
    let refused = AddressIndex::new(HeapFilter::from_params(names).unwrap()).err();
    assert_eq!(refused, Some(Error::Mismatch(Field::KeyMode)));
    assert_eq!(AddressIndex::pays_after(&names), None);
}

/// The text with every byte put in at every place, and put in the stead of every other.
fn typos(text: &str) -> impl Iterator<Item = Vec<u8>> {
    (0..=text.len()).flat_map(move |at| {
        let (before, after) = text.as_bytes().split_at(at);
        let afters = [after, after.get(1..).unwrap_or_default()];
        (0..=255).flat_map(move |byte| afters.map(|after| [before, &[byte], after].concat()))
    })
}

#[test]
fn many_ipv6_addresses_are_read_as_one_is_and_as_the_standard_library_does() {
    let pieces = ["1:", "aB:", "c0d:", "ffff:", "9E8f:", "0:0:0:", "2:34:", ":", "7", "65"];
    let mut texts: Vec<Vec<u8>> =
        (0..100_000).map(|seed| jumble(seed, &pieces, 10).into()).collect();
    // A `::` in every place, among groups of every length.
    let group = |n: u32| format!("{:x}", address(n).to_bits() >> (16 + address(n).to_bits() % 16));
    let groups = |from: u32, count| (from..from + count).map(group).collect::<Vec<_>>().join(":");
    texts.extend(
        (0..30_000).map(|n| format!("{}::{}", groups(n, n % 9), groups(n + 9, n / 9 % 9)).into()),
    );
    let longest = "1234:5678:9abc:def0:ABCD:EF01:2345:6789";
    for address in [longest, "1:2:3:4:5:6:7::", "::2:3:4:5:6:7:8", "a::ffff:1", "::ffff:102:304"] {
        texts.extend(typos(address));
    }
    texts.extend(
        ["[2001:db8::1]:44300", "[1::2:3:4]", "::ffff:1.2.3.44"].into_iter().flat_map(typos),
    );
    let (texts, mut read) = (texts.iter().map(Vec::as_slice).collect::<Vec<_>>(), Vec::new());
    IpRange::parse_many(&texts, |i, range| read.push((i, range)));
    assert_eq!(read.len(), texts.len());
    assert!(read.iter().filter(|(_, range)| range.is_ok()).count() > 10_000);
    for ((i, text), read) in texts.into_iter().enumerate().zip(read) {
        let spelled = String::from_utf8_lossy(text);
        assert_eq!(read, (i, IpRange::parse(text)), "{spelled}");
        // That takes no white space, brackets, zone, prefix length or padded octet.
        if !spelled.contains(['[', '%', '/', '.']) && text == text.trim_ascii() {
            assert_eq!(
                read.1.ok(),
                spelled.parse::<Ipv6Addr>().ok().map(IpRange::from),
                "{spelled}"
            );
        }
    }
}

#[test]
fn many_ipv4_addresses_are_read_as_one_is() {
    let numbers = ["0", "7", "00", "42", "007", "199", "255", "256", "999", "1234", ""];
    let mut texts: Vec<Vec<u8>> = Vec::new();
    for n in 0..numbers.len().pow(4) {
        let number = |place| numbers[n / numbers.len().pow(place) % numbers.len()];
        texts.push([0, 1, 2, 3].map(number).join(".").into());
    }
    for address in ["1.2.3.4", "1.2.3.45", "10.200.3.40", "192.168.100.200"] {
        texts.extend(typos(address));
    }
    texts.extend((0..20_000).map(|seed| jumble(seed, &["1.", "25.", "255.", "3", "."], 9).into()));
    let (texts, mut read) = (texts.iter().map(Vec::as_slice).collect::<Vec<_>>(), Vec::new());
    IpRange::plain_v4_many(&texts, |i, address| read.push((i, address)));
    assert!(read.iter().filter(|(_, address)| address.is_some()).count() > 2500);
    assert!(read.into_iter().eq(texts.iter().map(|text| IpRange::plain_v4(text)).enumerate()));
}
