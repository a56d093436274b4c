//! Verifying, restoring and writing in chunks.

use cuckoo_core::paged::Verifier;
use cuckoo_core::{
    CuckooFilter, Error, Field, FilterRef, Fp8, HEADER_LEN, Header, KeyMode, Params,
};
use cuckoo_model::{image_of, verify_in_chunks};

use super::{every_shape, full_image};
use crate::filter;

const CHUNK_LENS: [usize; 5] = [1, 7, 64, 100, 10_000];

#[test]
fn every_shape_passes_through_chunks_of_any_size() {
    for params in every_shape() {
        let image = full_image(params);
        let padded = [&image[..], &[0xff; 70]].concat();
        for chunk_len in CHUNK_LENS {
            assert_eq!(verify_in_chunks(&padded, chunk_len), Header::parse(&image), "{params:?}");

            let mut filter = filter(Params { seed: 99, ..params });
            let mut restorer = filter.restore_chunks();
            padded.chunks(chunk_len).for_each(|chunk| restorer.update(chunk).unwrap());
            restorer.finish().unwrap();

            let (mut chunks, mut written) = (filter.image_chunks(), Vec::<Vec<u8>>::new());
            let buffer = &mut vec![0; chunk_len];
            while let Some(chunk) = chunks.next(buffer) {
                written.push(chunk.to_vec());
            }
            // The checksum is spread over as many calls as the table would take.
            let waits = written.iter().take_while(|chunk| chunk.is_empty()).count();
            assert_eq!(waits, (image.len() - HEADER_LEN).div_ceil(chunk_len));
            assert!(written[waits..].iter().eq(image.chunks(chunk_len)));
        }
    }
}

#[test]
fn the_verifier_gives_the_error_that_opening_does() {
    for params in [Params::new(6, 13), Params { compact: true, ..Params::new(6, 12) }] {
        let image = full_image(params);
        let flips = (0..image.len() * 8).map(|bit| {
            let mut image = image.clone();
            image[bit / 8] ^= 1 << (bit % 8);
            image
        });
        for bad in flips.chain((0..image.len()).map(|len| image[..len].to_vec())) {
            assert_eq!(
                verify_in_chunks(&bad, 5).unwrap_err(),
                FilterRef::open(&bad[..]).unwrap_err()
            );
            // With good checksums, so that the count and the buckets are what is wrong.
            cuckoo_model::paged(&[&[4, 1], &bad[..]].concat());
        }
    }
}

#[test]
fn a_bad_header_fails_at_once_and_for_good() {
    let image = full_image(Params::new(6, 13));
    let mut verifier = Verifier::<Fp8>::default();
    let other_width = Error::Mismatch(Field::Bits);
    assert_eq!(verifier.update(&image[..HEADER_LEN]), Err(other_width));
    assert_eq!(verifier.update(&image[HEADER_LEN..]), Err(other_width));
    assert_eq!(verifier.finish(), Err(other_width));
}

#[test]
fn an_inline_filter_takes_the_seed_and_the_key_mode() {
    let image = full_image(Params { seed: 5, key_mode: KeyMode::IgnoreCase, ..Params::new(8, 16) });
    let mut filter = CuckooFilter::<8>::new();
    let mut restorer = filter.restore_chunks();
    restorer.update(&image).unwrap();
    restorer.finish().unwrap();
    assert_eq!(image_of(&filter), image);
}

#[test]
fn a_restore_that_fails_leaves_the_old_keys_or_none() {
    let image = full_image(Params::new(8, 16));
    let mut filter = CuckooFilter::<8>::new();
    filter.insert("tulip").unwrap();
    let before = filter.clone();

    let mut restorer = filter.restore_chunks();
    let other_size = Err(Error::Mismatch(Field::Buckets));
    assert_eq!(restorer.update(&full_image(Params::new(10, 16))), other_size);
    assert_eq!(restorer.finish(), other_size);
    assert_eq!(filter, before);

    let mut damaged = image.clone();
    damaged[100] ^= 1;
    let mut restorer = filter.restore_chunks();
    restorer.update(&damaged).unwrap();
    assert_eq!(restorer.finish(), Err(Error::DamagedTable));
    assert_eq!(filter, CuckooFilter::<8>::new());

    filter.restore_chunks().update(&image[..100]).unwrap();
    assert_eq!(filter, CuckooFilter::<8>::new());
}
