//! Keys, key modes and hashers.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use cuckoo_core::{
    CuckooFilter, Hashed, KeyHasher, KeyMode, Murmur3, Params, Placement, SipHash, Xxh3,
};

use crate::{every_layout, filter};

#[test]
fn a_key_is_its_bytes() {
    let filter = CuckooFilter::<2>::with_seed(5);
    assert_eq!(filter.hash(0x0403_0201u32), filter.hash([1, 2, 3, 4]));
    assert_eq!(filter.hash(-1i16), filter.hash(&[255u8, 255][..]));
    assert_eq!(filter.hash("é"), filter.hash([0xc3, 0xa9]));
    assert_eq!(filter.hash(IpAddr::V4(Ipv4Addr::new(1, 2, 3, 4))), filter.hash([1, 2, 3, 4]));
    assert_eq!(filter.hash(IpAddr::V6(Ipv6Addr::LOCALHOST)), filter.hash(1u128.to_be_bytes()));
    assert_eq!(filter.hash(Box::<str>::from("é")), filter.hash(String::from("é")));
    assert_eq!(filter.hash("é"), Hashed(<Xxh3 as KeyHasher>::hash("é".as_bytes(), 5)));
    assert_eq!(filter.hash(Hashed(7)), Hashed(7));
}

#[test]
fn other_keys_are_the_bytes_that_the_docs_give() {
    let filter = CuckooFilter::<2>::with_seed(5);
    assert_eq!(filter.hash('é'), filter.hash("é"));
    assert_eq!(filter.hash(true), filter.hash([1]));
    let socket = SocketAddr::from(([192, 0, 2, 7], 443));
    assert_eq!(filter.hash(socket), filter.hash([192, 0, 2, 7, 1, 187]));
}

#[test]
fn the_parts_of_a_tuple_count_apart() {
    struct Flow {
        host: &'static str,
        port: u16,
    }
    cuckoo_core::key!(Flow: host, port);

    let filter = CuckooFilter::<2>::with_seed(5);
    assert_ne!(filter.hash(("ab", "c")), filter.hash(("a", "bc")));
    assert_ne!(filter.hash(("a", "b")), filter.hash(("b", "a")));
    assert_ne!(filter.hash((("a", "b"), "c")), filter.hash(("a", ("b", "c"))));
    let parts = [filter.hash("a").0.to_le_bytes(), filter.hash(80u16).0.to_le_bytes()];
    assert_eq!(filter.hash(("a", 80u16)), filter.hash(parts.as_flattened()));
    assert_eq!(filter.hash(Flow { host: "a", port: 80 }), filter.hash(("a", 80u16)));
}

#[test]
fn the_lowest_and_highest_hashes_work() {
    let growing = Placement::Growing { doublings: 1, doublings_left: 3 };
    let others = [Params::classic(8), Params { placement: growing, ..Params::new(8, 12) }];
    for params in every_layout(10).chain(others) {
        let mut filter = filter(params);
        for key in [Hashed(0), Hashed(u64::MAX)] {
            filter.insert(key).unwrap();
            assert!(filter.contains(key) && filter.remove(key) && !filter.contains(key));
        }
    }
}

#[test]
fn key_modes_decide_which_spellings_are_one_key() {
    let long = "Path/".repeat(100);
    for (key_mode, trims, folds) in [
        (KeyMode::Raw, false, false),
        (KeyMode::Hex, false, false),
        (KeyMode::Trimmed, true, false),
        (KeyMode::IgnoreCase, true, true),
        (KeyMode::RawIgnoreCase, false, true),
    ] {
        let filter = filter(Params { key_mode, ..Params::new(2, 8) });
        let same = |a: &str, b: &str| filter.hash(a) == filter.hash(b);
        assert_eq!(same(" \ttulip\r\n", "tulip"), trims);
        assert_eq!(same("TuLiP", "tulip"), folds);
        assert_eq!(same(&long, &long.to_lowercase()), folds);
        assert!(!same("É", "é") && !same("\u{a0}tulip", "tulip") && !same("a b", "ab"));
    }
}

#[test]
fn batches_hash_text_of_every_length_as_single_calls_do() {
    let texts: Vec<_> =
        (0..300).map(|n| "Ab ".repeat(100)[n % 3..][..n * 7 % 290].to_owned()).collect();
    let keys: Vec<&str> = texts.iter().map(String::as_str).collect();
    for key_mode in [KeyMode::Raw, KeyMode::Trimmed, KeyMode::IgnoreCase] {
        let mut filter = filter(Params { key_mode, ..Params::new(200, 32) });
        assert_eq!(filter.insert_many(&keys, |_, _| {}), keys.len());
        assert!(keys.iter().all(|key| filter.remove(key)), "{key_mode:?}");
    }
}

#[test]
fn every_byte_of_a_long_folded_key_counts() {
    let filter = filter(Params { key_mode: KeyMode::IgnoreCase, ..Params::new(2, 8) });
    for len in [1, 127, 128, 129, 256, 300] {
        let key = vec![b'a'; len];
        for i in 0..len {
            let mut other = key.clone();
            other[i] = b'b';
            assert_ne!(filter.hash(&key), filter.hash(&other), "byte {i} of {len}");
        }
    }
}

#[test]
fn hashers_use_the_seed_bits_that_they_promise() {
    fn seed_bits<H: KeyHasher>() -> usize {
        (0..128).filter(|bit| H::hash(b"tulip", 1 << bit) != H::hash(b"tulip", 0)).count()
    }
    assert_eq!(
        [seed_bits::<Murmur3>(), seed_bits::<Xxh3>(), seed_bits::<SipHash>()],
        [32, 64, 128]
    );
}

#[test]
fn debug_output_keeps_the_seed_secret() {
    let text = format!("{:?}", CuckooFilter::<2>::with_seed(987_654_321));
    assert!(text.contains("buckets: 2") && !text.contains("987654321"), "{text}");
}

#[test]
fn a_reset_empties_and_reseeds() {
    let mut filter = CuckooFilter::<8>::default();
    filter.insert("tulip").unwrap();
    assert!(!filter.is_empty() && filter != CuckooFilter::<8>::new());
    filter.reset(9);
    assert_eq!(filter, CuckooFilter::<8>::with_seed(9));
    assert_ne!(filter, CuckooFilter::<8>::new());
}
