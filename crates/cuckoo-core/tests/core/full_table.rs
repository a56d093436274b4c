//! A full table never costs a key.

use cuckoo_core::{CuckooFilter, Error, Field, Full, Hashed, MAX_KICKS, Params};

use crate::{every_layout, filter};

/// Inserts `keys` keys whatever happens, and then removes the accepted ones.
fn overfill_and_empty(params: Params, keys: u32) {
    let mut filter = filter(params);
    let mut accepted = Vec::new();
    for key in 0..keys {
        let before = filter.clone();
        match filter.insert(key) {
            Ok(()) => accepted.push(key),
            Err(_) => assert_eq!(filter, before),
        }
    }
    assert!(accepted.len() < keys as usize && accepted.len() == filter.len());
    assert!(accepted.iter().all(|key| filter.contains(key)), "{params:?}");
    assert!(accepted.iter().all(|key| filter.remove(key)), "{params:?}");
    assert!(filter.is_empty() && filter.table().iter().all(|&byte| byte == 0));
}

#[test]
fn inserting_on_after_full_loses_nothing() {
    overfill_and_empty(Params::new(256, 16), 2000);
    overfill_and_empty(Params::classic(256), 2000);
}

#[test]
fn every_width_and_layout_keeps_its_keys() {
    every_layout(30).for_each(|params| overfill_and_empty(params, 130));
}

#[test]
fn the_smallest_tables_say_full() {
    overfill_and_empty(Params::classic(1), 50);
    every_layout(2).for_each(|params| overfill_and_empty(params, 12));
}

#[test]
fn removing_a_key_keeps_its_lookalike() {
    let mut filter = CuckooFilter::<64>::new();
    let (one, other) = (Hashed(0x1234_0000_0000_00ab), Hashed(0x1234_0000_ffff_00ab));
    assert_eq!(filter.locate(one), filter.locate(other));
    filter.insert(one).and(filter.insert(other)).unwrap();
    assert!(filter.remove(one));
    assert!(filter.contains(other));
}

#[test]
fn the_ninth_copy_is_refused_by_name() {
    let mut filter = CuckooFilter::<64>::new();
    (0..8).for_each(|_| filter.insert("tulip").unwrap());
    assert_eq!(filter.insert("tulip"), Err(Full::TooManyCopies));
    assert_eq!((filter.count("tulip"), filter.insert("daisy")), (8, Ok(())));
}

#[test]
fn seven_copies_beside_another_key_are_only_crowded() {
    for position in 0..8 {
        let mut filter = CuckooFilter::<2>::new();
        (0..8).for_each(|n| filter.insert(Hashed(1 + u64::from(n == position))).unwrap());
        assert_eq!(filter.insert(Hashed(1)), Err(Full::Crowded), "position {position}");
    }
}

#[test]
fn the_kick_limit_bounds_an_insert() {
    let mut filter = CuckooFilter::<2>::new();
    (0..8u8).for_each(|key| filter.insert(key).unwrap());
    assert_eq!(filter.kick_limit(), MAX_KICKS);
    for (limit, kicks) in [(0, 0), (7, 7), (u16::MAX, MAX_KICKS)] {
        filter.set_kick_limit(limit);
        let mut steps = 0;
        assert_eq!(filter.insert_traced(8u8, |_| steps += 1), Err(Full::Crowded));
        assert_eq!((filter.kick_limit(), steps), (kicks, 2 * kicks));
    }
}

#[test]
fn a_merge_is_all_or_nothing() {
    let with_keys = |keys: std::ops::Range<u32>| {
        let mut filter = CuckooFilter::<32>::new();
        keys.for_each(|key| filter.insert(key).unwrap());
        filter
    };
    let mut merged = with_keys(0..50);
    merged.merge(&with_keys(50..100)).unwrap();
    assert!(merged.len() == 100 && (0..100u32).all(|key| merged.contains(key)));

    let before = merged.clone();
    assert_eq!(merged.merge(&with_keys(100..140)), Err(Error::Full(Full::Crowded)));
    assert_eq!(merged.merge(&CuckooFilter::<32>::with_seed(1)), Err(Error::Mismatch(Field::Seed)));
    assert_eq!(merged.merge(&CuckooFilter::<16>::new()), Err(Error::Mismatch(Field::Buckets)));
    assert_eq!(merged, before);
}

#[test]
fn a_merge_can_fill_every_slot() {
    let mut half = CuckooFilter::<2>::new();
    (0..4u8).for_each(|key| half.insert(key).unwrap());
    let mut whole = half.clone();
    assert_eq!((whole.merge(&half), whole.load_factor()), (Ok(()), 1.0));
}
