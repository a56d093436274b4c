//! Exact updates and unions agree with a set, and a ledger that was changed does not load.

#![no_main]

use std::collections::BTreeSet;

use cuckoo_std::ledger::{ExactFilter, KeySet, Refused};
use cuckoo_std::{Error, HasherId, Params};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[buckets, bits, kind, seed], steps)) = bytes.split_first_chunk() else { return };
    let params = Params {
        compact: kind & 1 != 0,
        hasher: [HasherId::Xxh3, HasherId::Murmur3, HasherId::SipHash][usize::from(kind >> 2) % 3],
        seed: seed.into(),
        ..Params::new(2 + 2 * usize::from(buckets % 32), 8 + u32::from(bits % 25))
    };
    let mut filter = ExactFilter::build_fixed(params, set(params, &[])).unwrap();
    filter.set_fixed(kind & 2 != 0);
    let mut model = BTreeSet::new();

    for &[verb, start, len, stride] in steps.as_chunks().0.iter().take(24) {
        let number = |i: u8| (u16::from(start) + u16::from(i) * u16::from(stride % 8)) % 512;
        let batch: Vec<_> = (0..len).map(|i| number(i).to_le_bytes()).collect();
        let (before, mut expected) = (filter.clone(), model.clone());
        let outcome = match verb % 4 {
            0 => {
                let new = batch.iter().filter(|&&key| expected.insert(key)).count();
                filter
                    .insert_all(set(params, &batch))
                    .map(|done| counted(done, new))
                    .map_err(handed_back)
            }
            1 => {
                let held = batch.iter().filter(|&key| expected.remove(key)).count();
                filter
                    .remove_all(set(params, &batch))
                    .map(|done| counted(done, held))
                    .map_err(handed_back)
            }
            2 => {
                expected.extend(&batch);
                let other = ExactFilter::build(params, set(params, &batch)).unwrap();
                let union = filter.merging().with(other).unwrap().build();
                union.map_err(|refused| (refused.error(), refused.into_inner().into_first()))
            }
            _ => Ok(reload(filter, usize::from(u16::from_le_bytes([start, len])))),
        };
        (filter, model) = match outcome {
            Ok(filter) => (filter, expected),
            Err((Error::Full(_), kept)) if before.is_fixed() => {
                assert!(*kept == *before);
                (kept, model)
            }
            Err((error, _)) => panic!("{error}"),
        };
        assert_eq!(filter.len(), model.len());
        assert!(model.iter().all(|key| filter.contains(key)));
        assert!(!filter.is_fixed() || filter.params() == params);
    }

    let (emptied, _) = filter.remove_all(set(params, &Vec::from_iter(model))).unwrap();
    assert!(emptied.table().iter().all(|&byte| byte == 0));
});

fn set(params: Params, keys: &[[u8; 2]]) -> KeySet {
    KeySet::of(params, keys).unwrap()
}

fn handed_back(refused: Refused<ExactFilter>) -> (Error, ExactFilter) {
    (refused.error(), refused.into_inner())
}

fn counted((filter, changed): (ExactFilter, usize), expected: usize) -> ExactFilter {
    assert_eq!(changed, expected);
    filter
}

/// Writes the ledger and reads it back, after checking that it does not load if damaged at `bit`.
fn reload(filter: ExactFilter, bit: usize) -> ExactFilter {
    let mut ledger = Vec::new();
    filter.write_ledger(&mut ledger).unwrap();
    let read = |ledger: &[u8]| ExactFilter::read_ledger(filter.try_clone().unwrap(), ledger);
    let (mut flipped, at) = (ledger.clone(), bit / 8 % ledger.len());
    flipped[at] ^= 1 << (bit % 8);
    assert!(read(&flipped).is_err() && read(&ledger[..at]).is_err());
    read(&ledger).unwrap()
}
