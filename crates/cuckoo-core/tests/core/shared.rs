//! The shared filter under real threads. `tests/loom.rs` checks its memory orderings.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use cuckoo_core::{Error, Field, KeyMode, Params, Shared, SharedFilter};
use cuckoo_model::image_of;

#[test]
fn readers_never_miss_a_key_under_churn_at_95_percent_load() {
    static FILTER: SharedFilter<64> = SharedFilter::new();
    let lasting: Vec<u32> = (0..200).collect();
    let mut writer = FILTER.try_writer().unwrap();
    assert_eq!(writer.insert_many(&lasting, |_, _| {}), 200);
    let done = AtomicBool::new(false);

    std::thread::scope(|threads| {
        threads.spawn(|| {
            while !done.load(Relaxed) {
                assert!(lasting.iter().all(|key| FILTER.contains(key)));
                assert_eq!(FILTER.contains_many(&lasting, |_, _| {}), 200);
            }
        });
        let mut passing = std::collections::VecDeque::new();
        let mut rollbacks = 0;
        for key in 1000..40_000u32 {
            // Now and then it overfills, so that readers also meet rollbacks.
            while key % 1000 > 30 && FILTER.load_factor() > 0.95 {
                writer.remove(passing.pop_front().unwrap());
            }
            match writer.insert(key) {
                Ok(()) => passing.push_back(key),
                Err(_) => rollbacks += 1,
            }
        }
        done.store(true, Relaxed);
        assert!(rollbacks > 100);
    });
}

#[test]
fn there_is_one_writer_at_a_time() {
    let filter = SharedFilter::<8>::default();
    let mut writer = filter.try_writer().unwrap();
    assert_eq!([writer.insert_if_absent("a"), writer.insert_if_absent("a")], [Ok(true), Ok(false)]);
    assert!(filter.try_writer().is_none() && !filter.is_empty());
    drop(writer);
    assert_eq!(filter.try_writer().unwrap().remove_many(&["a", "b"], |_, _| {}), 1);
    assert!(filter.is_empty() && !filter.contains("a"));
}

#[test]
fn readers_follow_a_reset_and_a_restore() {
    let seed = 0x0102_0304_0506_0708_090a_0b0c_0d0e_0f10;
    let mut plain =
        crate::filter(Params { seed, key_mode: KeyMode::IgnoreCase, ..Params::new(200, 16) });
    plain.insert("Tulip").unwrap();
    let shared = SharedFilter::<200>::with_seed(3);
    let mut writer = shared.try_writer().unwrap();

    writer.restore(plain.seal()).unwrap();
    assert!(shared.contains("TULIP"));
    assert_eq!(image_of(&writer), plain.seal());
    assert_eq!(
        (shared.params(), shared.hash("a"), shared.len(), shared.slots()),
        (plain.params(), plain.hash("a"), 1, 800)
    );
    assert_eq!(shared.false_positive_rate(), plain.false_positive_rate());

    writer.reset(4);
    assert_eq!((shared.params().seed, shared.len()), (4, 0));
}

#[test]
fn borrowed_words_are_cleared_and_must_be_enough() {
    let mut words = [const { AtomicU32::new(u32::MAX) }; 9];
    let mut create = |buckets, bits| {
        let shared: Shared = Shared::create(&mut words, Params::new(buckets, bits))?;
        Ok(shared.try_writer().unwrap().buckets().eq(vec![[0; 4]; buckets]))
    };
    assert_eq!([create(4, 16), create(4, 9), create(2, 17)], [Ok(true); 3]);
    assert_eq!(create(3, 16), Err(Error::Invalid(Field::Buckets)));
    assert_eq!(create(6, 13), Err(Error::Truncated { needed: 48, found: 36 }));
}
