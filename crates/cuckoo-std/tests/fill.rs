//! A table that is filled from all of its keys at once holds each of them once.

use cuckoo_std::{Error, Full, Hashed, HeapFilter, KeyHasher, Params, Xxh3, buckets_for, keys_for};

fn hashes(len: usize, seed: u128) -> Vec<Hashed> {
    (0..len as u64).map(|n| Hashed(Xxh3::hash(&n.to_le_bytes(), seed))).collect()
}

fn sorted(mut hashes: Vec<Hashed>) -> Vec<Hashed> {
    hashes.sort_unstable();
    hashes
}

#[track_caller]
fn assert_holds_just(filter: &HeapFilter, hashes: &[Hashed]) {
    // Opening an image checks its buckets and counts its keys.
    let mut filter: HeapFilter = HeapFilter::from_image(filter.clone().into_image()).unwrap();
    assert_eq!(filter.remove_many(hashes, |_, _| {}), hashes.len());
    assert!(filter.is_empty() && filter.table().iter().all(|&byte| byte == 0));
}

#[test]
fn every_layout_fills_whether_it_ends_before_within_or_after_a_seam() {
    for (bits, compact) in (8..=32).flat_map(|bits| [(bits, false), (bits, true)]) {
        let large = if bits % 8 < 2 { 60_002 } else { 258 };
        for buckets in [2, 100, 8160, 8170, 8192, 8194, large] {
            let hashes = sorted(hashes(keys_for(buckets), bits.into()));
            let params = Params { compact, ..Params::new(buckets, bits) };
            assert_holds_just(&HeapFilter::from_sorted(params, [&hashes]).unwrap(), &hashes);
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_where_parts_end() {
    let hashes = sorted(hashes((2 << 21) + 5, 1));
    let params = Params::new(buckets_for(hashes.len()), 13);
    let whole = HeapFilter::from_sorted(params, [&hashes]).unwrap();
    assert_holds_just(&whole, &hashes);
    for len in [1 << 21, 70_001] {
        let parts = hashes.chunks(len).flat_map(|part| [part, &[]]);
        assert!(HeapFilter::from_sorted(params, parts).unwrap() == whole);
    }
}

#[test]
fn keys_out_of_order_are_all_stored() {
    for len in [0, 1000, 100_000, 3_000_000] {
        let mut hashes = hashes(len, 2);
        let params = Params::new(buckets_for(len), 16);
        for _ in 0..2 {
            assert_holds_just(
                &HeapFilter::from_sorted(params, hashes.chunks(999)).unwrap(),
                &hashes,
            );
            hashes.sort_unstable_by(|a, b| b.cmp(a));
        }
    }
}

#[test]
fn keys_that_are_sure_to_fit_do_so_under_any_seed() {
    for seed in 0..3000 {
        let buckets = 2 + 2 * (seed as usize % 300);
        let hashes = sorted(hashes(keys_for(buckets), seed));
        assert!(HeapFilter::from_sorted(Params::new(buckets, 13), [hashes]).is_ok(), "{seed}");
    }
}

#[test]
fn keys_that_cannot_fit_are_an_error() {
    let params = Params::new(20_000, 13);
    for hashes in [sorted(hashes(80_000, 3)), sorted(hashes(200_000, 3)), vec![Hashed(7); 9]] {
        let full = HeapFilter::from_sorted(params, [hashes]).err();
        assert_eq!(full, Some(Error::Full(Full::Crowded)));
    }
}
