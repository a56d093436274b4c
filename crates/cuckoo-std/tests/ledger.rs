//! The ledger's format, and exact updates against a set.

#![cfg(feature = "ledger")]

use std::collections::BTreeSet;

use cuckoo_std::ledger::{Collector, ExactFilter, KeySet, LedgerError, Stored};
use cuckoo_std::{Error, Field, Full, HasherId, KeyHasher, KeyMode, Params, Xxh3};

const PARAMS: Params = Params { seed: 7, key_mode: KeyMode::TrimmedV1, ..Params::new(2, 8) };

/// The example of `docs/ledger.md`.
const GOLDEN: &str = "
    89 4c 45 44 47 45 52 0a 01 00 01 00 00 00 00 00
    89 43 55 43 4b 4f 4f 0a 01 00 00 00 00 08 00 02
    02 00 00 00 00 00 00 00 02 00 00 00 00 00 00 00
    07 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
    00 00 00 00 00 00 00 00 b3 f4 c2 d6 69 ee 52 ee
    86 3d d1 48
    5e d9 91 2d 4a da 77 97 7a b0 35 08
    e9 fc 8d 59 cc 74 d9 ad 06 e8 2a 33
    6e 9e c4 21
";

fn golden() -> Vec<u8> {
    GOLDEN.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

fn flowers() -> ExactFilter {
    ExactFilter::build_fixed(PARAMS, KeySet::of(PARAMS, &["tulip", "daisy"]).unwrap()).unwrap()
}

fn ledger_of(filter: &ExactFilter) -> Vec<u8> {
    let mut bytes = Vec::new();
    filter.write_ledger(&mut bytes).unwrap();
    bytes
}

fn numbers(params: Params, numbers: impl IntoIterator<Item = u32>) -> KeySet {
    KeySet::of(params, &numbers.into_iter().map(|n| n.to_string()).collect::<Vec<_>>()).unwrap()
}

/// The golden ledger after `change`, with both checksums repaired.
fn read_changed(change: impl FnOnce(&mut [u8])) -> Result<ExactFilter, LedgerError> {
    let mut bytes = golden();
    change(&mut bytes);
    for (start, end) in [(0, 80), (84, 108)] {
        let crc = crc32fast::hash(&bytes[start..end]);
        bytes[end..end + 4].copy_from_slice(&crc.to_le_bytes());
    }
    ExactFilter::read_ledger(flowers().into_filter(), &bytes[..])
}

#[test]
fn the_golden_ledger_is_written_and_read() {
    assert_eq!(ledger_of(&flowers()), golden());
    let read = read_changed(|_| {}).unwrap();
    assert!(read.is_fixed());
    assert_eq!(read.remove_all(KeySet::of(PARAMS, &["daisy", "fern"]).unwrap()).unwrap().1, 1);
}

#[test]
fn a_ledger_holds_the_specified_digests_in_order() {
    let keys: Vec<_> = (0..300_000).map(|n| (n % 200_000).to_string()).collect();
    let digest = |key: &String| {
        let hash = |seed| Xxh3::hash(key.as_bytes(), seed);
        u128::from(hash(7)) << 32 | u128::from(hash(7 ^ 0x9e37_79b9_7f4a_7c15) as u32)
    };
    let expected: BTreeSet<_> = keys.iter().map(digest).collect();
    let collector = Collector::new(PARAMS);
    std::thread::scope(|threads| {
        for part in keys.chunks(70_001) {
            threads.spawn(|| collector.extend(part).unwrap());
        }
    });
    let ledger = ledger_of(&ExactFilter::build(PARAMS, collector.take().unwrap()).unwrap());
    let bytes = expected.into_iter().flat_map(|digest| digest.to_le_bytes().into_iter().take(12));
    assert!(bytes.eq(ledger[84..ledger.len() - 4].iter().copied()));
}

#[test]
fn good_checksums_do_not_excuse_a_broken_rule() {
    assert!(matches!(read_changed(|bytes| bytes[8] = 3), Err(LedgerError::NewerVersion(3))));
    let changes: [fn(&mut [u8]); 7] = [
        |bytes| bytes[8] = 2,
        |bytes| bytes[11] = 1,
        |bytes| bytes[8] = 0,
        |bytes| bytes[10] = 2,
        |bytes| bytes[15] = 1,
        |bytes| bytes[84..108].rotate_left(12),
        |bytes| bytes.copy_within(84..96, 96),
    ];
    for change in changes {
        assert!(matches!(read_changed(change), Err(LedgerError::Damaged)));
    }
}

#[test]
fn keys_hashed_for_another_filter_are_refused() {
    let foreign = || numbers(Params { seed: 8, ..PARAMS }, 0..3);
    let mismatch = Some(Error::Mismatch(Field::Seed));
    assert_eq!(ExactFilter::build(PARAMS, foreign()).err(), mismatch);
    assert_eq!(flowers().insert_all(foreign()).err().map(Error::from), mismatch);
    assert_eq!(flowers().remove_all(foreign()).err().map(Error::from), mismatch);
}

/// Keys of two blocks that MurmurHash3 cannot tell apart under any seed, in every combination.
fn murmur3_twins(pairs: u32) -> Vec<Vec<u8>> {
    let unmix = |k: u32| k.wrapping_mul(0x56ed_309b).rotate_right(15).wrapping_mul(0xdee1_3bb1);
    let twins = [[0, 0], [1 << 18, 1 << 31]].map(|pair| pair.map(|k| unmix(k).to_le_bytes()));
    let key = |n: usize| (0..pairs).flat_map(|i| twins[n >> i & 1].concat()).collect();
    (0..1 << pairs).map(key).collect()
}

#[test]
fn distinct_keys_with_one_hash_get_a_copy_each_up_to_eight() {
    let params = Params { hasher: HasherId::Murmur3, ..Params::new(2, 16) };
    let twins = murmur3_twins(3);
    let filter = ExactFilter::build(params, KeySet::of(params, &twins).unwrap()).unwrap();
    assert_eq!(filter.count(&twins[0]), 8);
    let (filter, removed) = filter.remove_all(KeySet::of(params, &twins[1..]).unwrap()).unwrap();
    assert!(removed == 7 && filter.contains(&twins[0]));

    let too_many = KeySet::of(params, &murmur3_twins(4)).unwrap();
    assert_eq!(ExactFilter::build(params, too_many).err(), Some(Full::TooManyCopies.into()));
}

#[test]
fn updates_agree_with_a_set() {
    let mut filter = ExactFilter::build(PARAMS, numbers(PARAMS, [])).unwrap();
    let mut model = BTreeSet::new();
    for round in 1..60 {
        let batch = (round * 7..round * round * 5).step_by(round as usize % 7 + 1);
        let (keys, changed);
        keys = numbers(PARAMS, batch.clone());
        if round % 3 == 0 {
            (filter, changed) = filter.remove_all(keys).unwrap();
            assert_eq!(changed, batch.filter(|n| model.remove(n)).count());
        } else {
            (filter, changed) = filter.insert_all(keys).unwrap();
            assert_eq!(changed, batch.filter(|&n| model.insert(n)).count());
        }
        let ledger = ledger_of(&filter);
        filter = ExactFilter::read_ledger(filter.into_filter(), &ledger[..]).unwrap();
        assert_eq!(filter.len(), model.len());
        assert!(model.iter().all(|n| filter.contains(n.to_string())));
    }
}

#[test]
fn a_bare_growable_filter_takes_keys_past_its_promised_capacity() {
    let growable = cuckoo_std::Builder::new(1000).max_growth(2).seed(1).build_growable().unwrap();
    let keys: Vec<_> = (0..=growable.max_capacity()).map(|n| n.to_string()).collect();
    let set = KeySet::of(growable.params(), &keys).unwrap();
    let (stored, added) = Stored::Bare(growable.into()).insert_all(set).unwrap();
    assert!(added == keys.len() && keys.iter().all(|key| stored.contains(key.as_str())));
}

/// All that is stored of a filter.
fn bytes_of(stored: &Stored) -> Vec<u8> {
    let mut bytes = Vec::new();
    stored.write_to(&mut bytes).unwrap();
    if let Stored::Exact(exact) = stored {
        exact.write_ledger(&mut bytes).unwrap();
    }
    bytes
}

#[test]
fn an_update_that_fails_hands_back_every_byte() {
    let params = Params { buckets: 100, ..PARAMS };
    let fixed = ExactFilter::build_fixed(params, numbers(params, 0..300)).unwrap();
    let foreign = || numbers(Params { seed: 8, ..params }, 0..3);
    for mut stored in [Stored::Bare(fixed.clone().into_filter()), Stored::Exact(fixed)] {
        let before = bytes_of(&stored);
        // The first would take every slot, and so fails only once most of its keys are in.
        for end in [400, 1000] {
            let refused = stored.insert_all(numbers(params, 300..end)).unwrap_err();
            assert_eq!(refused.error(), Full::Crowded.into());
            stored = refused.into_inner();
        }
        stored = stored.insert_all(foreign()).unwrap_err().into_inner();
        stored = stored.remove_all(foreign()).unwrap_err().into_inner();
        assert!(bytes_of(&stored) == before);
    }
}

#[test]
fn a_union_that_fails_loses_the_keys_of_no_filter() {
    let build = |params, keys| ExactFilter::build(params, numbers(params, keys)).unwrap();
    let union = flowers().merging().with(build(PARAMS, 0..100)).unwrap();
    let foreign = build(Params { seed: 8, ..PARAMS }, 100..110);
    let (union, foreign) = union.with(foreign).unwrap_err().into_inner();
    assert_eq!(foreign.len(), 10);

    let all = union.build().unwrap_err().into_inner().unfixed().build().unwrap();
    assert!(all.len() == 102 && all.contains("tulip"));
    assert!((0..100).all(|n| all.contains(n.to_string())));

    let full = flowers().merging().with(all).unwrap().build().unwrap_err();
    assert_eq!(ledger_of(&full.into_inner().into_first()), golden());
}
