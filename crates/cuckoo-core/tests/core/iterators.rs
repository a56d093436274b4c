//! Batches that come from iterators, and lookups in two steps.

use cuckoo_core::{CuckooFilter, Full, Params, buckets_for};

use crate::{every_layout, filter};

#[test]
fn answers_come_with_their_keys_in_order() {
    for params in every_layout(60) {
        let mut filter = filter(params);
        filter.extend(0..200u32).unwrap();
        let singly = (0..400u32).map(|key| (key, key < 200 || filter.contains(key)));
        assert!(filter.answers(0..400u32).eq(singly), "{params:?}");
    }
}

#[test]
fn extending_stores_the_keys_before_the_first_refusal_and_no_others() {
    for seed in 0..50 {
        let mut filter = filter(Params { seed, ..Params::new(50, 32) });
        assert_eq!(filter.extend(0..1000u32), Err(Full::Crowded));
        let len = filter.len() as u32;
        assert!(len > 150 && (0..1000).all(|key| filter.contains(key) == (key < len)));
    }
}

#[test]
fn a_filter_is_made_from_keys_that_fit() {
    type Small = CuckooFilter<{ buckets_for(100) }>;
    let filter = Small::from_keys(0..100u8).unwrap();
    assert!(filter.len() == 100 && (0..100u8).all(|key| filter.contains(key)));
    assert_eq!(Small::from_keys(0..1000u16), Err(Full::Crowded));
}

#[test]
fn a_prefetched_hash_stands_for_its_key() {
    let filter = CuckooFilter::<8>::from_keys(["tulip"]).unwrap();
    let hashes = ["tulip", "rose"].map(|key| filter.hash(key));
    hashes.iter().for_each(|hash| filter.prefetch(hash));
    assert_eq!(hashes.map(|hash| filter.contains(hash)), [true, false]);
}
