//! Sizing, saving and loading heap filters, and sharing one.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use cuckoo_model::{image_of, repair_checksums};
use cuckoo_std::{
    Builder, CuckooFilter, Error, Field, HasherId, HeapFilter, LoadError, SharedHeapFilter, Xxh3,
};

fn bits_per_key(builder: Builder, keys: usize) -> f64 {
    builder.params().unwrap().image_len().unwrap() as f64 * 8.0 / keys as f64
}

#[test]
fn the_width_is_the_narrowest_that_meets_the_rate() {
    for (rate, bits) in
        [(0.9, 8), (0.03, 8), (0.029, 9), (0.01, 10), (0.001, 13), (0.0001, 17), (2e-9, 32)]
    {
        let params = Builder::new(100_000).error_rate(rate).params().unwrap();
        assert_eq!(params.bits, bits, "{rate}");
        assert!(params.false_positive_rate(100_000) <= rate);
    }
}

#[test]
fn a_million_keys_take_13_6_bits_each_or_12_6_when_compact() {
    assert!(bits_per_key(Builder::new(1_000_000), 1_000_000) <= 13.6);
    assert!(bits_per_key(Builder::new(1_000_000).compact(true), 1_000_000) <= 12.6);
}

#[test]
fn the_promised_keys_fit_near_powers_of_two() {
    for capacity in (0..12).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]) {
        let keys: Vec<u32> = (0..capacity).collect();
        for seed in 0..100 {
            let mut filter = Builder::new(keys.len()).seed(seed).build().unwrap();
            assert_eq!(filter.insert_many(&keys, |_, _| {}), keys.len(), "seed {seed}");
        }
    }
}

#[test]
fn impossible_requests_are_errors() {
    for rate in [0.0, 1.0, -0.5, f64::NAN, f64::INFINITY, 1e-300] {
        assert_eq!(HeapFilter::new(100, rate).err(), Some(Error::ErrorRate), "{rate}");
    }
    assert_eq!(HeapFilter::new(usize::MAX, 0.001).err(), Some(Error::TooLarge));
    assert_eq!(Builder::new(usize::MAX).build_growable().err(), Some(Error::TooLarge));
    assert_eq!(SharedHeapFilter::new(usize::MAX).err(), Some(Error::TooLarge));
}

/// Only the pages that are written take memory.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[test]
fn the_last_bucket_past_2_to_the_32_slots_is_in_reach_or_the_size_is_refused() {
    let params = cuckoo_std::Params::new((1 << 30) + 2, 9);
    let mut filter: HeapFilter = match HeapFilter::from_params(params) {
        Ok(filter) => filter,
        Err(error) => return assert!(matches!(error, Error::OutOfMemory(_))),
    };
    let key = cuckoo_std::Hashed(u64::MAX);
    (0..8).for_each(|_| filter.insert(key).unwrap());
    assert_eq!((filter.locate(key).first, filter.count(key)), ((1 << 30) + 1, 8));
    assert!(filter.table().ends_with(&[0xff; 4]));
}

#[test]
fn the_seed_is_random_unless_given() {
    let seed = |builder: Builder| builder.params().unwrap().seed;
    assert_ne!(seed(Builder::new(1)), seed(Builder::new(1)));
    assert_eq!(seed(Builder::new(1).seed(7)), 7);
}

#[test]
fn a_saved_filter_loads_with_its_seed_and_hasher() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flowers.cuckoo");
    let mut filter = Builder::new(100).hasher(HasherId::SipHash).build().unwrap();
    filter.insert("tulip").unwrap();
    filter.save(&path).unwrap();

    assert_eq!(HeapFilter::load(&path).unwrap(), filter);
    let wrong_hasher =
        HeapFilter::<cuckoo_std::AnyLayout, Xxh3>::read_from(fs::File::open(&path).unwrap());
    assert!(matches!(wrong_hasher, Err(LoadError::Image(Error::Mismatch(Field::Hasher)))));
}

#[test]
fn a_file_that_is_not_one_whole_image_does_not_load() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = |bytes: &[u8]| fs::write(&file, bytes).map(|()| HeapFilter::load(&file)).unwrap();
    let image = image_of(&HeapFilter::new(10, 0.001).unwrap());
    for len in 0..image.len() {
        assert!(matches!(load(&image[..len]), Err(LoadError::Image(Error::Truncated { .. }))));
    }
    assert!(matches!(load(&[&image[..], b"\n"].concat()), Err(LoadError::TrailingBytes)));

    let mut huge = image;
    huge[16..24].copy_from_slice(&(1u64 << 27).to_le_bytes());
    repair_checksums(&mut huge);
    for loaded in [load(&huge), HeapFilter::read_from(&*huge)] {
        assert!(matches!(loaded, Err(LoadError::Image(Error::Truncated { .. }))));
    }
}

#[test]
fn images_follow_each_other_in_a_stream() {
    let filters = [10, 1000].map(|capacity| HeapFilter::new(capacity, 0.01).unwrap());
    let mut stream = Vec::new();
    filters.iter().for_each(|filter| filter.write_to(&mut stream).unwrap());
    let mut rest = &*stream;
    assert_eq!([(); 2].map(|()| HeapFilter::read_from(&mut rest).unwrap()), filters);
}

#[test]
fn writers_take_turns_and_lose_no_update() {
    let filter: SharedHeapFilter = SharedHeapFilter::new(8000).unwrap();
    std::thread::scope(|threads| {
        for thread in 0..4u32 {
            let filter = &filter;
            threads.spawn(move || {
                (0..2000).for_each(|n| filter.writer().insert(n * 4 + thread).unwrap())
            });
        }
    });
    assert!(filter.len() == 8000 && (0..8000u32).all(|key| filter.contains(key)));
}

#[test]
fn a_shared_filter_opens_what_a_default_one_saves() {
    let (directory, plain) =
        (tempfile::tempdir().unwrap(), HeapFilter::from_keys(0..500u32, 0.001));
    let (path, mut plain) = (directory.path().join("keys"), plain.unwrap());
    plain.save(&path).unwrap();
    let shared: SharedHeapFilter = SharedHeapFilter::load(&path).unwrap();
    assert!((0..5000u32).all(|key| shared.contains(key) == plain.contains(key)));
    assert!(shared.writer().remove(7u32) && plain.remove(7u32));
    shared.save(&path).unwrap();
    assert_eq!(HeapFilter::load(&path).unwrap(), plain);
}

#[test]
fn a_rate_that_the_hasher_cannot_meet_is_refused() {
    let builder = Builder::new(100_000_000).error_rate(2e-9);
    let params = builder.params().unwrap();
    assert_eq!(builder.hasher(HasherId::Murmur3).params(), Err(Error::HasherTooWeak));
    let weak = cuckoo_std::Params { hasher: HasherId::Murmur3, ..params };
    let times = weak.false_positive_rate(100_000_000) / params.false_positive_rate(100_000_000);
    assert!((16.0..20.0).contains(&times), "{times}");
}

#[test]
fn owned_keys_stand_for_what_they_hold() {
    let filter = HeapFilter::from_keys(["tulip"], 1e-8).unwrap();
    assert!(filter.contains(Cow::from("tulip")) && filter.contains(Path::new("tulip")));
    assert!(filter.contains(Rc::<str>::from("tulip")) && filter.contains(Arc::new(*b"tulip")));
    assert!(!filter.contains(Cow::from("rose")));
}

const LARGE: usize = cuckoo_std::buckets_for(300_000);

/// Runs `job` with a stack of a fifth of a `CuckooFilter<LARGE>`.
fn on_a_small_stack(job: impl FnOnce() + Send) {
    let small = std::thread::Builder::new().stack_size(128 << 10);
    std::thread::scope(|threads| small.spawn_scoped(threads, job).unwrap().join().unwrap());
}

#[test]
fn an_inline_filter_merges_in_place() {
    static FILTERS: Mutex<[CuckooFilter<LARGE>; 2]> =
        Mutex::new([const { CuckooFilter::new() }; 2]);
    on_a_small_stack(|| {
        let [ours, theirs] = &mut *FILTERS.lock().unwrap();
        ours.extend(0..1000u32).and(theirs.extend(1000..2000u32)).unwrap();
        ours.merge(theirs).unwrap();
        assert!((0..2000u32).all(|key| ours.contains(key)));
    });
}

#[cfg(feature = "serde")]
#[test]
fn an_inline_filter_is_deserialised_in_place() {
    use serde::de::DeserializeSeed;

    static FILTERS: Mutex<[CuckooFilter<LARGE>; 2]> =
        Mutex::new([const { CuckooFilter::new() }; 2]);
    on_a_small_stack(|| {
        let [ours, theirs] = &mut *FILTERS.lock().unwrap();
        theirs.insert("tulip").unwrap();
        let json = serde_json::to_string(theirs).unwrap();
        ours.deserialize(&mut serde_json::Deserializer::from_str(&json)).unwrap();
        assert!(ours.contains("tulip"));
    });
}

#[cfg(feature = "serde")]
#[test]
fn filters_pass_through_serde_and_are_checked() {
    use cuckoo_std::GrowableFilter;

    let mut inline = CuckooFilter::<8>::with_seed(5);
    inline.insert("tulip").unwrap();
    let json = serde_json::to_string(&inline).unwrap();
    assert_eq!(serde_json::from_str::<CuckooFilter<8>>(&json).unwrap(), inline);
    assert_eq!(image_of(&serde_json::from_str::<HeapFilter>(&json).unwrap()), image_of(&inline));
    assert!(serde_json::from_str::<SharedHeapFilter>(&json).unwrap().contains("tulip"));
    assert!(serde_json::from_str::<CuckooFilter<10>>(&json).is_err());
    assert!(serde_json::from_str::<GrowableFilter>(&json).is_err());

    let growable = GrowableFilter::new(10, 0.01).unwrap();
    let mut bytes = postcard::to_allocvec(&growable).unwrap();
    assert_eq!(postcard::from_bytes::<GrowableFilter>(&bytes).unwrap(), growable);
    *bytes.last_mut().unwrap() ^= 1;
    assert!(postcard::from_bytes::<GrowableFilter>(&bytes).is_err());
}
