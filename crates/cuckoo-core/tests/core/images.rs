//! Opening, sealing and restoring images, and refusing bad ones.

use cuckoo_core::{
    Classic, Compact13, CuckooFilter, Error, Field, FilterMut, FilterRef, Fp8, Fp12, Fp16,
    HasherId, Header, KeyHasher, KeyMode, Murmur3, Params, Xxh3,
};
use cuckoo_model::{image_of, repair_checksums};

use crate::{every_layout, fill, filter};

fn full_image(params: Params) -> Vec<u8> {
    let mut filter = filter(params);
    fill(&mut filter, 0u32..);
    image_of(&filter)
}

/// Opens an image that has `bytes` at `offset`, and good checksums.
fn open_edited(params: Params, offset: usize, bytes: &[u8]) -> Option<Error> {
    let mut image = image_of(&filter(params));
    image[offset..][..bytes.len()].copy_from_slice(bytes);
    repair_checksums(&mut image);
    FilterRef::open(&image).err()
}

#[test]
fn every_flipped_bit_is_an_error() {
    for params in [Params::new(6, 13), Params { compact: true, ..Params::new(4, 18) }] {
        let image = full_image(params);
        for bit in 0..image.len() * 8 {
            let mut damaged = image.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            let expected = match bit / 8 {
                ..8 => Error::NotAnImage,
                8..64 => Error::DamagedHeader,
                _ => Error::DamagedTable,
            };
            assert_eq!(FilterRef::open(&damaged).err(), Some(expected));
        }
    }
}

#[test]
fn every_truncation_is_an_error() {
    let image = full_image(Params::new(6, 13));
    for found in 0..image.len() {
        let needed = if found < 64 { 64 } else { image.len() };
        assert_eq!(
            FilterRef::open(&image[..found]).err(),
            Some(Error::Truncated { needed, found })
        );
    }
}

#[test]
fn a_foreign_hasher_is_named_even_if_the_image_is_cut_short() {
    let mut image = image_of(&filter(Params::new(4, 16)));
    image[11] = 255;
    repair_checksums(&mut image);
    let error = Some(Error::Mismatch(Field::Hasher));
    assert_eq!(FilterRef::open(&image[..70]).err(), error);
    assert_eq!(<cuckoo_core::paged::PagedFilter>::open_trusted(&image[..70]).err(), error);
}

#[test]
fn a_trusted_table_with_uncounted_keys_keeps_a_sane_length() {
    let params = Params::new(4, 16);
    let (mut image, mut other) = (image_of(&filter(params)), filter(params));
    other.insert("tulip").unwrap();
    image[64..].copy_from_slice(other.table());
    let mut damaged = FilterMut::open_trusted(&mut image).unwrap();
    assert!(damaged.remove("tulip") && damaged.is_empty());
    damaged.insert("rose").unwrap();
    assert_eq!(damaged.len(), 1);
}

#[test]
fn a_bad_field_behind_good_checksums_is_named() {
    let params = Params::new(4, 16);
    for (offset, bytes, error) in [
        (8, &[3][..], Error::NewerVersion(3)),
        (8, &[2], Error::Invalid(Field::Header)),
        (8, &[0], Error::Invalid(Field::Header)),
        (10, &[3], Error::Invalid(Field::Placement)),
        (11, &[3], Error::Invalid(Field::Hasher)),
        (12, &[1], Error::Invalid(Field::Header)),
        (13, &[0], Error::Invalid(Field::Bits)),
        (14, &[2], Error::Invalid(Field::Layout)),
        (15, &[5], Error::Invalid(Field::Header)),
        (15, &[99], Error::Invalid(Field::KeyMode)),
        (16, &[3], Error::Invalid(Field::Buckets)),
        (16, &[0, 0, 0, 1], Error::Truncated { needed: 64 + (8 << 24), found: 96 }),
        (19, &[0x81], Error::TooLarge),
        (23, &[1], Error::Invalid(Field::Header)),
        (24, &[1], Error::Invalid(Field::Len)),
        (31, &[1], Error::Invalid(Field::Len)),
        (48, &[1], Error::Invalid(Field::Header)),
        (55, &[1], Error::Invalid(Field::Header)),
        (64, &[1], Error::Invalid(Field::Len)),
    ] {
        assert_eq!(open_edited(params, offset, bytes), Some(error), "offset {offset}");
    }
    let compact = Params { compact: true, ..Params::new(4, 12) };
    for unsorted_or_unknown in [&[0, 0x10][..], &[0, 0x0f, 0xf0, 0, 0x0f]] {
        assert_eq!(
            open_edited(compact, 64, unsorted_or_unknown),
            Some(Error::Invalid(Field::Table))
        );
    }
}

#[test]
fn a_header_alone_cannot_claim_more_keys_than_slots() {
    let mut image = image_of(&filter(Params::new(4, 16)));
    for (len, is_valid) in [(16, true), (17, false)] {
        image[24] = len;
        repair_checksums(&mut image);
        assert_eq!(Header::parse(&image[..64]).is_ok(), is_valid);
    }
}

#[test]
fn an_image_of_another_type_is_a_mismatch() {
    let image = full_image(Params::new(4, 13));
    let mismatch = |field| Some(Error::Mismatch(field));
    assert_eq!(FilterRef::<Fp16, Xxh3>::open_as(&image).err(), mismatch(Field::Bits));
    assert_eq!(FilterRef::<Compact13, Xxh3>::open_as(&image).err(), mismatch(Field::Layout));

    let image = full_image(Params::new(4, 8));
    assert_eq!(FilterRef::<Fp8, Murmur3>::open_as(&image).err(), mismatch(Field::Hasher));
    assert_eq!(FilterRef::<Fp8, Classic>::open_as(&image).err(), mismatch(Field::Placement));
    let mut other_size = CuckooFilter::<6, Fp8>::with_seed(1);
    assert_eq!(other_size.restore(&image).err(), mismatch(Field::Buckets));
    assert_eq!(other_size, CuckooFilter::<6, Fp8>::with_seed(1));

    let image = full_image(Params::classic(4));
    assert_eq!(FilterRef::<Fp8, Murmur3>::open_as(&image).err(), mismatch(Field::Placement));
}

#[test]
fn a_custom_hasher_opens_only_its_own_images() {
    struct Custom<const N: u8>;
    impl<const N: u8> KeyHasher for Custom<N> {
        const ID: HasherId = HasherId::Custom(N);
        fn hash(key: &[u8], seed: u128) -> u64 {
            !<Xxh3 as KeyHasher>::hash(key, seed)
        }
    }
    let mut filter = CuckooFilter::<8, Fp16, Custom<7>>::new();
    filter.insert("tulip").unwrap();
    assert_eq!(filter.hash("a").0, <Custom<7> as KeyHasher>::hash(b"a", 0));
    let image = image_of(&filter);
    assert!(FilterRef::<Fp16, Custom<7>>::open_as(&image).unwrap().contains("tulip"));
    let mismatch = Some(Error::Mismatch(Field::Hasher));
    assert_eq!(FilterRef::<Fp16, Custom<8>>::open_as(&image).err(), mismatch);
    assert_eq!(FilterRef::open(&image).err(), mismatch);
}

#[test]
fn an_image_works_at_any_address_and_stays_within_its_bytes() {
    for (params, offset) in every_layout(6).zip((0..8).cycle()) {
        let len = params.image_len().unwrap();
        let mut buffer = vec![0xa5; offset + len + 20];
        let mut filter = FilterMut::create(&mut buffer[offset..], params).unwrap();
        let held = (0u32..).take_while(|key| filter.insert(key).is_ok()).count() as u32;
        assert_eq!(filter.seal(), full_image(params));

        assert!(buffer[..offset].iter().chain(&buffer[offset + len..]).all(|&byte| byte == 0xa5));
        let exact = FilterRef::open(&buffer[offset..offset + len]).unwrap();
        assert!((0..held).all(|key| exact.contains(key)));
    }
}

#[test]
fn a_changed_image_opens_once_it_is_sealed() {
    let mut image = [0; 100];
    FilterMut::create(&mut image, Params::new(4, 16)).unwrap();
    let mut unsealed = image;
    FilterMut::open(&mut unsealed).unwrap().insert("tulip").unwrap();
    assert_eq!(FilterRef::open(&unsealed).err(), Some(Error::DamagedTable));

    let mut filter = FilterMut::open(&mut image).unwrap();
    filter.insert("tulip").unwrap();
    filter.seal();
    assert!(FilterRef::open(&image).unwrap().contains("tulip"));
}

#[test]
fn restoring_takes_the_seed_and_the_key_mode() {
    let mut source =
        filter(Params { seed: 77, key_mode: KeyMode::IgnoreCase, ..Params::new(8, 12) });
    source.insert("Tulip").unwrap();
    let mut inline = CuckooFilter::<8, Fp12>::new();
    inline.restore(source.seal()).unwrap();
    assert!(inline.contains(" TULIP ") && image_of(&inline) == source.seal());
}

#[test]
fn writing_stops_at_the_first_error() {
    let mut calls = 0;
    let result = CuckooFilter::<8>::new().write_image(|_| {
        calls += 1;
        Err("flash is worn out")
    });
    assert_eq!((result, calls), (Err("flash is worn out"), 1));
}
