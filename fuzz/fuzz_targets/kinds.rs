//! Whatever a line of a list stores, that line finds, and the parsers agree with other ones.

#![no_main]

use std::collections::BTreeSet;
use std::net::IpAddr;

use cuckoo_cli::fuzzing::{Form, Kind, addresses, domains, hex};
use cuckoo_std::kind::{self, Detail, IpRange, Query};
use cuckoo_std::{KeyHasher, KeyMode, Xxh3};

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let line = line.trim_ascii();
    for kind in [Kind::Domains, Kind::Addresses, Kind::Hex { digest_len: None }] {
        let (mut detail, mut keys, mut bytes) = (Detail::default(), BTreeSet::new(), Vec::new());
        let mut put = |key: &[u8]| _ = keys.insert(key.to_vec());
        let is_stored = match kind {
            Kind::Domains => {
                domains::read(line, false, |it| it.store(&mut detail, &mut put)).is_ok()
            }
            Kind::Addresses => addresses::read(line).map(|it| it.store(&mut detail, put)).is_ok(),
            _ => hex::read(line, None, &mut bytes).map(|_| put(&bytes)).is_ok(),
        };
        let found = kind.is_covered(line, &detail, &mut bytes, |key| keys.contains(key));
        assert_eq!(found.ok(), is_stored.then_some(true));
    }
    // A line that makes its list one of a kind must be an entry of that kind.
    let is_read = match Form::of(line, &mut Vec::new()) {
        Form::Range => addresses::read(line).is_ok(),
        Form::Wildcard | Form::Rule if line.is_ascii() => {
            domains::read(line, false, |_| {}).is_ok()
        }
        _ => true,
    };
    assert!(is_read);
    let _ = domains::read(line, true, |_| {});

    for mode in [KeyMode::Domains, KeyMode::Addresses] {
        let (query, hash) = (Query::Text(line), |key: &[u8]| Xxh3::hash(key, 0));
        let stored = kind::entry_hash(mode, query, hash);
        assert!(kind::covers(mode, &[0xff; 12], query, hash, |probe| probe == stored));
    }

    IpRange::plain_v4_many(&[line], |_, address| assert_eq!(address, IpRange::plain_v4(line)));
    // Beside a plain IPv6 address, the line is read with vectors whatever it looks like.
    let texts = [line, b"2001:db8::1"];
    IpRange::parse_many(&texts, |i, range| assert_eq!(range, IpRange::parse(texts[i])));

    let Ok(text) = str::from_utf8(line) else { return };
    if let Ok(address) = text.parse::<IpAddr>() {
        assert_eq!(IpRange::parse(line), Ok(address.into()));
    }
    let mut bytes = Vec::new();
    assert_eq!(hex::decode(line, &mut bytes).ok().map(|()| bytes), naive_hex(text));
});

fn naive_hex(text: &str) -> Option<Vec<u8>> {
    let separators = [':', '-', '.', ' '];
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let is_hex =
        |group: &str| group.len().is_multiple_of(2) && group.chars().all(|c| c.is_ascii_hexdigit());
    let is_framed = [digits.chars().next(), digits.chars().next_back()]
        .iter()
        .all(|c| c.is_some_and(|c| c.is_ascii_hexdigit()));
    (is_framed && digits.split(separators).all(is_hex)).then(|| {
        let digits = digits.replace(separators, "");
        let byte = |i| u8::from_str_radix(&digits[i..i + 2], 16).unwrap();
        (0..digits.len()).step_by(2).map(byte).collect()
    })
}
