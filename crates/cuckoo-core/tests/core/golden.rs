//! The format, pinned in both directions. A released image must open in every later release, so
//! these bytes never change.

use cuckoo_core::{FilterMut, FilterRef, HasherId, KeyMode, Params, Placement};

use crate::filter;

const SEED: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;

/// Enough keys to need kicks, of lengths that reach every branch of the hashers and of folding.
fn keys() -> Vec<String> {
    (0..27).map(|n| format!("Key {n} {}", "Xy".repeat(n * n / 5))).collect()
}

fn cases() -> [(Params, &'static str); 7] {
    let standard = |bits| Params { seed: SEED, ..Params::new(8, bits) };
    let placement = Placement::Growing { doublings: 2, doublings_left: 3 };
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
