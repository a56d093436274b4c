//! Keys go in, are found and come out, whatever the table and the keys look like.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ptr;

use common::{Filter, key, params};
use cuckoo_capi::*;
use cuckoo_core::{FilterMut, Params, buckets_for};

/// Overfills a filter, checks every refusal, and empties it again.
fn overfill(params: CuckooParams, keys: u32) {
    let mut filter = Filter::new(params);
    let mut accepted = Vec::new();
    for key in (0..keys).map(u32::to_le_bytes) {
        let before = (filter.buffer().to_vec(), filter.stats());
        match filter.insert(key) {
            CUCKOO_OK => accepted.push(key),
            CUCKOO_FULL => assert_eq!((filter.buffer().to_vec(), filter.stats()), before),
            other => panic!("insert returned {other}"),
        }
    }
    assert!(accepted.len() < keys as usize && accepted.len() >= params.buckets * 3, "{params:?}");
    assert_eq!(unsafe { cuckoo_len(&filter.handle) }, accepted.len() as isize);
    assert!(accepted.iter().all(|key| filter.contains(key) == CUCKOO_MAYBE), "{params:?}");
    assert!(accepted.iter().all(|key| filter.remove(key) == 1), "{params:?}");
    assert!(filter.buffer()[CUCKOO_HEADER_SIZE..].iter().all(|&byte| byte == 0));
}

#[test]
fn a_full_table_loses_no_key_and_empties_to_zeros() {
    overfill(params(256, 16), 2000);
}

#[test]
fn every_width_keeps_its_keys_in_an_exact_buffer_at_an_odd_address() {
    for bits in 8..=32 {
        for compact in [0, 1] {
            overfill(CuckooParams { compact, ..params(30, bits) }, 150);
        }
    }
}

#[test]
fn the_smallest_tables_and_those_of_no_power_of_two_overfill_safely() {
    for buckets in [2, 4, 6, 100, 1000] {
        overfill(params(buckets, 12), buckets as u32 * 4 + 50);
    }
}

#[test]
fn removing_one_of_two_lookalikes_keeps_the_other() {
    let mut filter = Filter::new(params(16, 8));
    filter.insert("tulip");
    let twin = (0..).map(u32::to_le_bytes).find(|key| filter.contains(key) == 1).unwrap();
    assert_eq!(filter.insert(twin), CUCKOO_OK);
    assert_eq!(filter.remove("tulip"), 1);
    assert_eq!(filter.contains(twin), CUCKOO_MAYBE);
}

#[test]
fn empty_all_zero_and_all_one_keys_are_keys() {
    let mut filter = Filter::new(params(16, 16));
    for key in [&[][..], &[0; 8], &[0xff; 8]] {
        assert_eq!([filter.contains(key), filter.insert(key), filter.contains(key)], [0, 0, 1]);
        assert_eq!([filter.remove(key), filter.remove(key)], [1, 0]);
    }
}

#[test]
fn patterned_keys_fill_and_err_like_random_ones() {
    let patterns: [fn(u32) -> Vec<u8>; 3] = [
        |n| n.to_le_bytes().into(),
        |n| (0x0a00_0000 + n).to_be_bytes().into(),
        |n| format!("https://example.com/a/long/common/prefix/{n}").into(),
    ];
    for hasher in [CUCKOO_XXH3, CUCKOO_MURMUR3, CUCKOO_SIPHASH] {
        for (buckets, pattern) in [1024, 10_000].into_iter().flat_map(|b| patterns.map(|p| (b, p)))
        {
            let mut filter = Filter::new(CuckooParams { hasher, ..params(buckets, 8) });
            let len = filter.fill(pattern);
            assert!(f64::from(len) > 0.96 * 4.0 * buckets as f64, "{len} in {buckets}");
            let wrong = (len..len + 50_000).filter(|&n| filter.contains(pattern(n)) == 1).count();
            let expected = f64::from(filter.stats().false_positives_per_billion) * 50_000.0 / 1e9;
            assert!((wrong as f64 / expected - 1.0).abs() < 0.1, "{wrong}, not {expected}");
        }
    }
}

#[test]
fn the_ninth_copy_is_refused_by_name() {
    let mut filter = Filter::new(params(100, 16));
    let results: Vec<_> = (0..100).map(|_| filter.insert("tulip")).collect();
    assert_eq!(results[..8], [CUCKOO_OK; 8]);
    assert_eq!(results[8..], [CUCKOO_TOO_MANY_COPIES; 92]);
    assert_eq!(filter.insert("daisy"), CUCKOO_OK);

    let CuckooKey { data, size } = key(&"tulip");
    unsafe {
        assert_eq!(cuckoo_count(&filter.handle, data, size), 8);
        assert_eq!(cuckoo_clear(&mut filter.handle), CUCKOO_OK);
        assert_eq!(cuckoo_insert_if_absent(&mut filter.handle, data, size), 1);
        assert_eq!(cuckoo_insert_if_absent(&mut filter.handle, data, size), 0);
    }
}

#[test]
fn the_planned_keys_fit_under_every_seed() {
    for (keys, seed) in
        [255, 256, 1023, 1025].into_iter().flat_map(|n| (0..100).map(move |s| (n, s)))
    {
        let seed = u128::to_le_bytes(seed);
        let mut filter = Filter::new(CuckooParams { seed, ..params(buckets_for(keys), 16) });
        assert!(filter.fill(u32::to_le_bytes) as usize >= keys);
    }
}

#[test]
fn a_lower_kick_limit_refuses_sooner() {
    let [mut patient, mut hasty] = [(); 2].map(|()| Filter::new(params(1024, 16)));
    assert_eq!(unsafe { cuckoo_set_kick_limit(&mut hasty.handle, 0) }, CUCKOO_OK);
    assert!(hasty.fill(u32::to_le_bytes) < patient.fill(u32::to_le_bytes) * 9 / 10);
}

#[test]
fn integers_are_their_little_endian_bytes() {
    let mut filter = Filter::new(params(64, 16));
    assert_eq!(unsafe { cuckoo_insert_u64(&mut filter.handle, 7) }, CUCKOO_OK);
    assert_eq!(filter.contains([7, 0, 0, 0, 0, 0, 0, 0]), CUCKOO_MAYBE);
    unsafe {
        assert_eq!(cuckoo_contains_u64(&filter.handle, 7), CUCKOO_MAYBE);
        assert_eq!(cuckoo_remove_u64(&mut filter.handle, 7), 1);
        assert_eq!(cuckoo_contains_u64(&filter.handle, 7), CUCKOO_NO);
    }
}

#[test]
fn batches_of_integers_and_of_bytes_do_what_the_core_does() {
    let integers: Vec<u64> = (0..300).collect();
    let bytes: Vec<_> = integers.iter().map(|n| n.to_le_bytes()).collect();
    let keys: Vec<_> = bytes.iter().map(key).collect();

    let mut core = FilterMut::create([0; 1024].to_vec().leak(), Params::new(64, 16)).unwrap();
    let mut expected = [0; 300];
    let fitted = core.insert_many(&integers, |i, result| expected[i] = -i8::from(result.is_err()));
    let found = expected.map(|result| result + 1);

    let [mut a, mut b] = [(); 2].map(|()| Filter::new(params(64, 16)));
    let check = |expected: [i8; 300], call: &mut dyn FnMut(*mut i8) -> isize| {
        let mut results = [99; 300];
        assert_eq!((call(results.as_mut_ptr()), results), (fitted as isize, expected));
    };
    let (integers, keys) = (integers.as_ptr(), keys.as_ptr());
    unsafe {
        check(expected, &mut |out| cuckoo_insert_many_u64(&mut a.handle, integers, 300, out));
        check(expected, &mut |out| cuckoo_insert_many(&mut b.handle, keys, 300, out));
        assert!(a.image() == core.seal() && b.image() == core.seal());
        check(found, &mut |out| cuckoo_contains_many_u64(&a.handle, integers, 300, out));
        check(found, &mut |out| cuckoo_contains_many(&b.handle, keys, 300, out));
        assert_eq!(cuckoo_contains_many(&b.handle, keys, 300, ptr::null_mut()), fitted as isize);
        check(found, &mut |out| cuckoo_remove_many_u64(&mut a.handle, integers, 300, out));
        check(found, &mut |out| cuckoo_remove_many(&mut b.handle, keys, 300, out));
    }
    assert_eq!([a.stats().len, b.stats().len], [0, 0]);
}
