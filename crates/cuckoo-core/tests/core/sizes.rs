//! Which sizes exist, and that all of a table is in reach.

use cuckoo_core::{
    Error, Field, Hashed, HasherId, MAX_BUCKETS, Params, Placement, SLOTS, buckets_for,
    buckets_for_kicks, keys_for,
};

use crate::filter;

#[test]
fn impossible_parameters_are_refused_by_name() {
    let growing = |buckets, bits, doublings, doublings_left| Params {
        placement: Placement::Growing { doublings, doublings_left },
        ..Params::new(buckets, bits)
    };
    for (params, field) in [
        (Params::new(0, 16), Field::Buckets),
        (Params::new(3, 16), Field::Buckets),
        (Params::new(4, 7), Field::Bits),
        (Params::new(4, 33), Field::Bits),
        (Params::classic(100), Field::Buckets),
        (Params { bits: 9, ..Params::classic(4) }, Field::Bits),
        (Params { compact: true, ..Params::classic(4) }, Field::Layout),
        (Params { hasher: HasherId::Xxh3, ..Params::classic(4) }, Field::Hasher),
        (growing(12, 16, 2, 0), Field::Buckets),
        (growing(8, 31, 2, 0), Field::Placement),
        (growing(8, 16, 0, 9), Field::Placement),
    ] {
        assert_eq!(params.image_len(), Err(Error::Invalid(field)), "{params:?}");
    }
    assert!(growing(8, 30, 2, 22).image_len().is_ok());
    assert_eq!(Params::new(MAX_BUCKETS + 2, 8).image_len(), Err(Error::TooLarge));
    assert_eq!(Params::new(buckets_for(usize::MAX), 32).image_len(), Err(Error::TooLarge));
}

#[test]
fn the_largest_table_exists_where_it_can_be_addressed() {
    let expected = usize::try_from(64 + (1u64 << 35)).map_err(|_| Error::TooLarge);
    assert_eq!(Params::new(MAX_BUCKETS, 32).image_len(), expected);
}

#[test]
fn the_alternate_of_the_alternate_is_the_first_bucket() {
    for buckets in [2, 6, 100, 1000] {
        let filter = filter(Params::new(buckets, 12));
        for key in 0..500u32 {
            let there = filter.locate(key);
            let high = (u64::from(there.second) << 32).div_ceil(buckets as u64);
            let back = filter.locate(Hashed(high << 32 | u64::from(there.fingerprint)));
            assert_eq!((back.first, back.second), (there.second, there.first));
            assert_ne!(there.first, there.second);
        }
    }
}

#[test]
fn the_first_bucket_is_the_high_end_of_the_whole_hash_times_the_size() {
    for buckets in [2, 1000, 65_534, 65_536, 65_538, 1_000_002] {
        let filter = filter(Params::new(buckets, 8));
        let edges = (1..buckets as u128)
            .step_by(buckets / 50 + 1)
            .map(|i| ((i << 64) / buckets as u128) as u64);
        for hash in edges.flat_map(|edge| [edge - 1, edge, edge + 1]).chain([0, u64::MAX]) {
            let expected = (u128::from(hash) * buckets as u128) >> 64;
            assert_eq!(u128::from(filter.locate(Hashed(hash)).first), expected);
        }
    }
}

#[test]
fn keys_for_is_the_inverse_of_buckets_for() {
    assert_eq!([0, 1000, 1_000_000].map(buckets_for), [6, 278, 260_798]);
    assert_eq!(keys_for(2), 0);
    for buckets in (6..3000).step_by(2).chain([1 << 20, 1 << 28]) {
        let keys = keys_for(buckets);
        assert!(buckets_for(keys) <= buckets && buckets_for(keys + 1) > buckets);
    }
}

#[test]
fn the_capacity_is_the_keys_that_were_asked_for_and_they_fit_at_any_kick_limit() {
    for limit in [0, 1, 4, 20, 100, 500] {
        let buckets = buckets_for_kicks(1000, limit);
        for seed in 0..300 {
            let mut filter = filter(Params { seed, ..Params::new(buckets, 16) });
            filter.set_kick_limit(limit);
            let capacity = filter.capacity() as u32;
            assert!((1000..1008).contains(&capacity) && filter.slots() == buckets * SLOTS);
            assert!((0..capacity).all(|key| filter.insert(key).is_ok()), "{limit}, {seed}");
        }
    }
}

#[test]
fn the_capacity_of_a_classic_filter_fits_too() {
    for (limit, seed) in [0, 8, 500].into_iter().flat_map(|limit| (0..100).map(move |n| (limit, n)))
    {
        let mut filter = filter(Params { seed, ..Params::classic(256) });
        filter.set_kick_limit(limit);
        assert!((0..filter.capacity() as u32).all(|key| filter.insert(key).is_ok()));
        assert!(limit < 500 || filter.load_factor() > 0.85);
    }
}
