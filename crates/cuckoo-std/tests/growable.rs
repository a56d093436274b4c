//! Growth keeps every key, safe removal and the error rate.

use cuckoo_std::{Builder, Error, Field, Full, GrowableFilter, Hashed, HeapFilter, Key, LoadError};

fn growable(builder: Builder) -> GrowableFilter {
    builder.seed(1).build_growable().unwrap()
}

#[test]
fn removing_half_of_a_million_keys_loses_none_of_the_rest() {
    let mut filter = growable(Builder::new(1000));
    (0..1_000_000u32).for_each(|key| filter.insert(key).unwrap());
    assert!((0..1_000_000u32).step_by(2).all(|key| filter.remove(key)));
    assert!((1..1_000_000u32).step_by(2).all(|key| filter.contains(key)));
    assert!(filter.slots() < 2_200_000);
}

#[test]
fn it_grows_10_000_fold_at_the_asked_rate_and_then_says_so() {
    let mut filter = growable(Builder::new(200));
    let limit = filter.max_capacity();
    assert!(limit >= 200 * 10_000);
    let keys: Vec<u32> = (0..limit as u32).collect();
    assert_eq!(filter.insert_many(&keys, |_, _| {}), limit);

    let refusal = (limit as u32..).find_map(|key| filter.insert(key).err());
    assert_eq!((refusal, filter.max_capacity()), (Some(Error::GrowthLimit), limit));
    assert_eq!(filter.contains_many(&keys, |_, _| {}), limit);
    let absent: Vec<u64> = (0..2_000_000).collect();
    assert!(filter.contains_many(&absent, |_, _| {}) <= 2000);
}

#[test]
fn reserving_does_all_the_growing_or_none() {
    let mut filter = growable(Builder::new(1000));
    filter.insert("tulip").unwrap();
    let before = filter.clone();
    assert_eq!(filter.reserve(filter.max_capacity()), Err(Error::GrowthLimit));
    assert_eq!(filter, before);

    filter.reserve(50_000).unwrap();
    let capacity = filter.slots();
    (0..50_000u32).for_each(|key| filter.insert(key).unwrap());
    assert!(filter.slots() == capacity && capacity < 120_000 && filter.contains("tulip"));
}

#[test]
fn the_growth_limit_follows_the_request_and_the_width() {
    let first = growable(Builder::new(1000).max_growth(1)).slots();
    for (builder, factor) in [
        (Builder::new(1000).max_growth(0), 1),
        (Builder::new(1000).max_growth(100), 128),
        (Builder::new(1000).error_rate(1e-6), 512),
    ] {
        assert_eq!(growable(builder).max_capacity(), cuckoo_std::keys_for(first / 4 * factor));
    }
}

#[test]
fn the_first_capacity_fits_without_growth() {
    for keys in (0..3000).step_by(37).chain([100_000]) {
        let mut filter = growable(Builder::new(keys as usize));
        let slots = filter.slots();
        (0..keys).for_each(|key: u32| filter.insert(key).unwrap());
        assert_eq!(filter.slots(), slots, "{keys} keys");
    }
}

#[test]
fn copies_of_one_key_cause_no_growth() {
    for others in [0, 1000] {
        let mut filter = growable(Builder::new(1000));
        let capacity = filter.slots();
        (0..others).for_each(|key: u32| filter.insert(key).unwrap());
        let results: Vec<_> = (0..100).map(|_| filter.insert("tulip")).collect();
        assert!(results[..8].iter().all(Result::is_ok));
        assert!(results[8..].iter().all(|&result| result == Err(Full::TooManyCopies.into())));
        assert_eq!(filter.slots(), capacity);
        assert!((2000..9000u32).all(|key| filter.insert(key).is_ok()));
    }
}

#[test]
fn keys_with_several_copies_each_still_grow_it() {
    let mut filter = growable(Builder::new(100));
    for key in (0..20_000u32).flat_map(|key| [key; 3]) {
        filter.insert(key).unwrap();
    }
    assert!((0..20_000u32).all(|key| filter.count(key) >= 3));
}

#[test]
fn it_goes_on_growing_after_a_save_and_a_load() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut filter = growable(Builder::new(100).compact(true));
    (0..1000u32).for_each(|key| filter.insert(key).unwrap());
    filter.save(&file).unwrap();

    let mut loaded = GrowableFilter::load(&file).unwrap();
    assert_eq!(loaded, filter);
    assert!((1000..5000u32).all(|key| loaded.insert_if_absent(key).is_ok()));
    assert!((0..5000u32).all(|key| loaded.contains(key)));

    HeapFilter::new(10, 0.01).unwrap().save(&file).unwrap();
    let fixed = GrowableFilter::load(&file);
    assert!(matches!(fixed, Err(LoadError::Image(Error::Mismatch(Field::Placement)))));
}

/// Inserts every key that fits, and checks that none is lost and that no memory is wasted.
fn assert_bounded<K: Key + Copy>(keys: impl Iterator<Item = K>) -> Vec<Error> {
    let mut filter = Builder::new(1000).seed(1).build_growable().unwrap();
    let (first_slots, mut stored, mut errors) = (filter.slots(), Vec::new(), Vec::new());
    for key in keys {
        match filter.insert(key) {
            Ok(()) => stored.push(key),
            Err(error) => errors.push(error),
        }
        assert!(filter.slots() <= first_slots.max(8 * filter.len()));
    }
    assert!(stored.into_iter().all(|key| filter.contains(key)));
    errors
}

#[test]
fn clustered_keys_get_an_error_and_not_more_memory() {
    let eight_times = assert_bounded((0..24_000u32).map(|n| n / 8));
    let unmixed = assert_bounded((0..10_000).map(Hashed));
    // Key `k` comes about 20,000 / `k` times.
    let zipf = assert_bounded((1..20_000u32).map(|n| 20_000 / (n * 7919 % 19_997 + 1)));
    assert!(eight_times.contains(&Error::Clustered) && unmixed.contains(&Error::Clustered));
    assert!(!zipf.is_empty() && !zipf.contains(&Error::GrowthLimit));
}

#[test]
fn a_filter_that_stops_growing_keeps_its_keys_in_fewer_bits() {
    let mut filter = Builder::new(1000).seed(1).build_growable().unwrap();
    filter.extend(0..60_000u32).unwrap();
    let bits = filter.params().bits;
    filter.stop_growing().unwrap();
    assert_eq!((bits, filter.params().bits, filter.header().version()), (21, 13, 2));

    let mut stored: HeapFilter = HeapFilter::from_image(cuckoo_model::image_of(&filter)).unwrap();
    assert!((60_000..1_060_000u32).filter(|key| stored.contains(key)).count() < 1000);
    assert!((0..60_000u32).all(|key| stored.remove(key)) && stored.is_empty());
    assert_eq!(filter.extend(60_000..200_000u32), Err(Error::GrowthLimit));
}

#[test]
fn the_last_capacity_knows_the_kick_limit() {
    let mut filter = growable(Builder::new(1000).max_growth(4).kick_limit(2));
    let most = filter.max_capacity();
    assert_eq!(filter.reserve(most + 1), Err(Error::GrowthLimit));
    filter.reserve(most).unwrap();
    assert_eq!(filter.capacity(), most);
}
