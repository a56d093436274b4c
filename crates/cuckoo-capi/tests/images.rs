//! Images pass between Rust and C with the same answers, and bad ones get a code.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::{c_int, c_void};
use std::ptr;

use common::{Filter, params};
use cuckoo_capi::*;
use cuckoo_core::{
    CuckooFilter as Inline, FilterMut, FilterRef, Fp16, HasherId, Header, KeyHasher, KeyMode,
    Params, Placement,
};

fn image_of(params: Params, keys: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut buffer = vec![0; params.image_len().unwrap()];
    let mut filter = FilterMut::create(&mut buffer, params).unwrap();
    keys.into_iter().for_each(|key| filter.insert(key.as_str()).unwrap());
    filter.seal().to_vec()
}

#[test]
fn every_kind_of_image_gives_the_answers_that_it_gives_in_rust() {
    let plain = Params { seed: u128::MAX / 7, ..Params::new(64, 9) };
    let growing = Placement::Growing { doublings: 1, doublings_left: 1 };
    for params in [
        plain,
        Params { bits: 16, ..plain },
        Params { bits: 17, compact: true, ..plain },
        Params { hasher: HasherId::Murmur3, key_mode: KeyMode::Hex, ..plain },
        Params { hasher: HasherId::SipHash, key_mode: KeyMode::IgnoreCase, ..plain },
        Params { placement: growing, ..plain },
        Params::classic(64),
    ] {
        let image = image_of(params, (0..200).map(|n| format!("Key {n}")));
        let (rust, c) = (FilterRef::open(&image[..]).unwrap(), Filter::open(&image).unwrap());
        for key in (0..2000).flat_map(|n| [format!("Key {n}"), format!(" KEY {n}")]) {
            assert_eq!(c.contains(&key), c_int::from(rust.contains(key.as_str())), "{params:?}");
        }
        assert_eq!(c.image(), image);
    }
}

#[test]
fn a_filter_made_in_c_is_the_one_made_in_rust() {
    let made = CuckooParams {
        compact: 1,
        hasher: CUCKOO_SIPHASH,
        key_mode: CUCKOO_KEYS_TRIMMED,
        ..params(10, 13)
    };
    let mut filter = Filter::new(CuckooParams { seed: (1u128 << 100 | 7).to_le_bytes(), ..made });
    filter.insert("tulip \r");
    let rust = Params {
        compact: true,
        hasher: HasherId::SipHash,
        key_mode: KeyMode::Trimmed,
        seed: 1 << 100 | 7,
        ..Params::new(10, 13)
    };
    assert_eq!(filter.image(), image_of(rust, ["tulip".into()]));

    let CuckooStats { len, capacity, slots, image_size, params, .. } = filter.stats();
    assert_eq!((len, slots, image_size, params), (1, 40, 124, made));
    assert_eq!(capacity, cuckoo_core::keys_for(10));
}

#[test]
fn a_changed_buffer_opens_again_once_it_is_sealed() {
    let mut filter = Filter::new(params(16, 16));
    filter.insert("tulip");
    assert_eq!(Filter::open(filter.buffer()).unwrap_err(), CUCKOO_DAMAGED);
    assert_eq!(unsafe { cuckoo_seal(&mut filter.handle) }, 192);
    assert_eq!(Filter::open(filter.buffer()).unwrap().contains("tulip"), CUCKOO_MAYBE);
}

#[test]
fn a_read_only_filter_answers_and_refuses_every_change() {
    let image = image_of(Params::new(16, 16), ["12345678".into()]);
    let (filter, start) = (&mut CuckooFilter::default(), image.as_ptr().cast());
    let key = u64::from_le_bytes(*b"12345678");
    unsafe {
        assert_eq!(cuckoo_open_read_only(filter, start, image.len()), CUCKOO_OK);
        let results = [
            cuckoo_insert_u64(filter, key),
            cuckoo_remove_u64(filter, key),
            cuckoo_remove_many_u64(filter, &key, 1, ptr::null_mut()) as c_int,
            cuckoo_clear(filter),
            cuckoo_seal(filter) as c_int,
            cuckoo_restore(filter, start, image.len()),
        ];
        assert_eq!(results, [CUCKOO_READ_ONLY; _]);
        assert_eq!(cuckoo_contains_u64(filter, key), CUCKOO_MAYBE);
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_an_error() {
    let image = image_of(Params::new(6, 13), ["tulip".into()]);
    for len in 0..image.len() {
        assert_eq!(Filter::open(&image[..len]).unwrap_err(), CUCKOO_TOO_SHORT);
    }
    for bit in 0..image.len() * 8 {
        let mut damaged = image.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let expected = if bit < 64 { CUCKOO_NOT_AN_IMAGE } else { CUCKOO_DAMAGED };
        assert_eq!(Filter::open(&damaged).unwrap_err(), expected);
    }
}

#[test]
fn a_header_that_claims_a_huge_table_or_a_later_version_is_an_error() {
    let mut header = Header::parse(&image_of(Params::new(2, 8), [])).unwrap();
    let mut newer = header.to_bytes();
    newer[8] = cuckoo_core::FORMAT_VERSION as u8 + 1;
    let crc = crc32fast::hash(&newer[..60]);
    newer[60..].copy_from_slice(&crc.to_le_bytes());
    assert_eq!(Filter::open(&newer).unwrap_err(), CUCKOO_NEWER_VERSION);

    for (buckets, expected) in [(1 << 28, CUCKOO_TOO_SHORT), (usize::MAX - 1, CUCKOO_TOO_LARGE)] {
        header.params.buckets = buckets;
        assert_eq!(Filter::open(&header.to_bytes()).unwrap_err(), expected);
    }
}

#[test]
fn restoring_takes_the_seed_and_names_any_other_difference() {
    let mut filter = Filter::new(params(16, 16));
    let same = Params { seed: 7, ..Params::new(16, 16) };
    let image = image_of(same, ["tulip".into()]);
    assert_eq!(filter.restore(&image), CUCKOO_OK);
    for (other, expected) in [
        (Params { hasher: HasherId::Murmur3, ..same }, CUCKOO_WRONG_HASHER),
        (Params { bits: 12, ..same }, CUCKOO_WRONG_LAYOUT),
        (Params { buckets: 18, ..same }, CUCKOO_WRONG_SIZE),
    ] {
        assert_eq!(filter.restore(&image_of(other, [])), expected);
    }
    assert_eq!(filter.image(), image);
}

#[test]
fn an_image_with_a_custom_hasher_is_refused() {
    struct Length;
    impl KeyHasher for Length {
        const ID: HasherId = HasherId::Custom(1);

        fn hash(key: &[u8], _: u128) -> u64 {
            key.len() as u64
        }
    }
    let header = Inline::<2, Fp16, Length>::new().header().to_bytes();
    assert_eq!(Filter::open(&[&header[..], &[0; 16]].concat()).unwrap_err(), CUCKOO_WRONG_HASHER);
}

#[test]
fn a_sink_can_stop_the_writing() {
    extern "C" fn refuse(_: *mut c_void, _: *const c_void, _: usize) -> c_int {
        1
    }
    let filter = Filter::new(params(16, 16));
    let status = unsafe { cuckoo_write_image(&filter.handle, Some(refuse), ptr::null_mut()) };
    assert_eq!(status, CUCKOO_SINK_FAILED);
}
