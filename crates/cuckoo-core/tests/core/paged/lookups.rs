//! Lookups that read two buckets.

use std::net::Ipv4Addr;

use cuckoo_core::kind::{Detail, Domain, IpRange};
use cuckoo_core::paged::{MAX_BUCKET_LEN, PagedFilter, Step};
use cuckoo_core::{
    Error, Field, FilterRef, Fp8, Fp16, HEADER_LEN, Hashed, KeyHasher, KeyMode, Murmur3, Params,
    Xxh3,
};
use cuckoo_model::paged_answer;

use super::{every_shape, full_image};
use crate::filter;

#[test]
fn every_layout_and_placement_answers_as_it_does_in_memory() {
    for params in every_shape() {
        let image = full_image(params);
        let whole = FilterRef::open(&image[..]).unwrap();
        let paged = PagedFilter::open_trusted(&image[..HEADER_LEN]).unwrap();
        assert_eq!((paged.params(), paged.len()), (params, whole.len()));
        for key in 0..1000u32 {
            assert_eq!(paged_answer(&paged, &image, key), Ok(whole.contains(key)), "{params:?}");
        }
    }
}

#[test]
fn a_caller_that_does_its_own_reading_is_asked_for_two_small_ranges() {
    let image = full_image(Params::new(38, 31));
    let paged = PagedFilter::open_trusted(&image).unwrap();
    for key in 0..100u32 {
        let mut lookup = paged.lookup(key);
        let Step::Read(ranges) = lookup.step() else { panic!("an answer without a read") };
        assert_eq!(lookup.step(), Step::Read(ranges.clone()), "nothing has been supplied");
        lookup.supply(&ranges.map(|range| {
            let mut bucket = [0xff; MAX_BUCKET_LEN];
            bucket[..range.len()].copy_from_slice(&image[range]);
            bucket
        }));
        assert_eq!(lookup.step(), Step::Answer(true));
    }
}

#[test]
fn a_failed_read_is_an_error_and_not_a_no() {
    let image = full_image(Params::new(38, 16));
    let paged = PagedFilter::open_trusted(&image).unwrap();
    for good_reads in 0..2 {
        let mut reads = 0..good_reads;
        let answer = paged.contains("absent", |_, _| reads.next().map(drop).ok_or("bus error"));
        assert_eq!(answer, Err("bus error"));
    }
}

#[test]
fn the_key_mode_applies() {
    let mut filter = filter(Params { key_mode: KeyMode::IgnoreCase, ..Params::new(8, 20) });
    ["tulip", "42"].iter().for_each(|key| filter.insert(key).unwrap());
    let image = filter.seal();
    let paged = PagedFilter::open_trusted(image).unwrap();
    assert_eq!(paged_answer(&paged, image, " Tulip\n"), Ok(true));
    assert_eq!(paged_answer(&paged, image, 42u8), Ok(true));
    assert_eq!(paged_answer(&paged, image, "daisy"), Ok(false));
}

/// The image of a filter with the keys that `store` gives.
fn image_of_kind(key_mode: KeyMode, store: impl Fn(&mut Detail, &mut dyn FnMut(&[u8]))) -> Vec<u8> {
    let (mut detail, mut hashes) = (Detail::default(), Vec::new());
    store(&mut detail, &mut |key| hashes.push(Hashed(Xxh3::hash(key, 0))));
    let mut filter = filter(Params { key_mode, detail, ..Params::new(16, 23) });
    hashes.iter().for_each(|hash| filter.insert(hash).unwrap());
    filter.seal().to_vec()
}

#[test]
fn wildcards_cover_their_names() {
    let image = image_of_kind(KeyMode::Domains, |detail, put| {
        for entry in ["ads.example.com", "*.tracker.example.net", "*.zip"] {
            Domain::parse(entry.as_bytes()).unwrap().store(detail, &mut *put);
        }
    });
    let paged = PagedFilter::open_trusted(&image).unwrap();
    let answer = |name| paged_answer(&paged, &image, name).unwrap();
    assert!(["ADS.example.com.", "a.b.tracker.example.net", "files.zip"].into_iter().all(answer));
    assert!(!["x.ads.example.com", "example.net", "zip.example"].into_iter().any(answer));
    assert_eq!(
        PagedFilter::<cuckoo_core::AnyLayout, Xxh3>::open_trusted_as(&image).unwrap_err(),
        Error::Mismatch(Field::KeyMode)
    );
}

#[test]
fn ranges_cover_their_addresses_and_a_failure_at_any_probe_is_an_error() {
    let image = image_of_kind(KeyMode::Addresses, |detail, put| {
        for entry in ["192.0.2.7", "198.51.100.0/28", "10.0.0.0/8", "2001:db8::/48"] {
            IpRange::parse(entry.as_bytes()).unwrap().store(detail, &mut *put);
        }
    });
    let paged = PagedFilter::open_trusted(&image).unwrap();
    let answer = |text| paged_answer(&paged, &image, text).unwrap();
    assert!(["192.0.2.7", "198.51.100.15", "10.9.8.7", "2001:db8::1"].into_iter().all(answer));
    assert!(!["192.0.2.8", "198.51.100.16", "11.0.0.0", "2001:db9::"].into_iter().any(answer));

    let with_reads = |good_reads: usize| {
        let mut reads = 0..good_reads;
        paged.contains(Ipv4Addr::new(10, 9, 8, 7), |offset, into| {
            into.copy_from_slice(&image[offset..][..into.len()]);
            reads.next().map(drop).ok_or(())
        })
    };
    let needed = (0..).find(|&reads| with_reads(reads).is_ok()).unwrap();
    assert!(needed >= 8 && with_reads(needed) == Ok(true));
}

#[test]
fn a_trusting_open_checks_the_header_the_type_and_the_length() {
    let mut image = full_image(Params::new(38, 16));
    image[100] ^= 1;
    assert_eq!(FilterRef::open(&image[..]).unwrap_err(), Error::DamagedTable);
    assert!(FilterRef::<Fp16, Xxh3>::open_trusted_as(&image[..]).unwrap().contains(7u32));

    let (needed, found) = (image.len(), 100);
    let cut = FilterRef::open_trusted(&image[..found]).unwrap_err();
    assert_eq!(cut, Error::Truncated { needed, found });
    let other_width = PagedFilter::<Fp8, Xxh3>::open_trusted_as(&image).unwrap_err();
    assert_eq!(other_width, Error::Mismatch(Field::Bits));
    let other_hasher = PagedFilter::<Fp16, Murmur3>::open_trusted_as(&image).unwrap_err();
    assert_eq!(other_hasher, Error::Mismatch(Field::Hasher));
    image[20] ^= 1;
    assert_eq!(FilterRef::open_trusted(&image[..]).unwrap_err(), Error::DamagedHeader);
    assert_eq!(PagedFilter::open_trusted(&image).unwrap_err(), Error::DamagedHeader);
}
