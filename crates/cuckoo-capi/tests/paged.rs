//! An image a little at a time, through the C calls.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::c_int;
use std::ptr::{self, null_mut};

use common::{Filter, Partitions, append, params, read};
use cuckoo_capi::*;

fn full_filter(bits: u8) -> Filter {
    let mut filter = Filter::new(CuckooParams { seed: [bits; 16], ..params(38, bits) });
    filter.fill(|key| u64::from(key).to_le_bytes());
    filter
}

/// The first error of a feed, or else how it finished.
fn verify(image: &[u8]) -> isize {
    let verifier = &mut CuckooVerifier::default();
    unsafe {
        assert_eq!(cuckoo_verify_init(verifier), CUCKOO_OK);
        let mut feeds =
            image.chunks(9).map(|c| cuckoo_verify_feed(verifier, c.as_ptr().cast(), c.len()));
        if let Some(error @ ..0) = feeds.find(|&missing| missing <= 0) {
            return error;
        }
        let verdict = cuckoo_verify_finish(verifier);
        assert_eq!(cuckoo_verify_finish(verifier), CUCKOO_NOT_OPEN as isize);
        verdict
    }
}

fn import(filter: &mut Filter, image: &[u8]) -> c_int {
    let import = &mut CuckooImport::default();
    unsafe {
        assert_eq!(cuckoo_import_init(import, &mut filter.handle), CUCKOO_OK);
        for chunk in image.chunks(9) {
            cuckoo_import_feed(import, chunk.as_ptr().cast(), chunk.len());
        }
        cuckoo_import_finish(import)
    }
}

#[test]
fn a_read_callback_gives_the_answers_of_memory_or_an_error() {
    for bits in [13, 16, 31] {
        let (filter, paged) = (full_filter(bits), &mut CuckooPaged::default());
        let mut flash = Partitions::new(&filter.image());
        unsafe {
            let header = flash.old.as_ptr().cast();
            assert_eq!(cuckoo_paged_open_trusted(paged, header, 63), CUCKOO_TOO_SHORT);
            assert_eq!(
                cuckoo_paged_contains_u64(paged, 7, Some(read), null_mut()),
                CUCKOO_NOT_OPEN
            );
            assert_eq!(cuckoo_paged_open_trusted(paged, header, CUCKOO_HEADER_SIZE), CUCKOO_OK);
            for key in 0..400u64 {
                let (bytes, flash) = (key.to_le_bytes(), flash.context());
                let answers = [
                    cuckoo_paged_contains(paged, bytes.as_ptr().cast(), 8, Some(read), flash),
                    cuckoo_paged_contains_u64(paged, key, Some(read), flash),
                ];
                assert_eq!(answers, [filter.contains(bytes); 2]);
            }
            flash.old.clear();
            let failed = cuckoo_paged_contains_u64(paged, 7, Some(read), flash.context());
            assert_eq!(failed, CUCKOO_READ_FAILED);
            assert_eq!(cuckoo_paged_contains_u64(paged, 7, None, null_mut()), CUCKOO_NULL);
        }
    }
}

#[test]
fn the_verifier_finds_what_a_trusting_open_does_not() {
    let mut image = full_filter(13).image();
    assert_eq!(verify(&[&image[..], &[0xff; 50]].concat()), image.len() as isize);
    assert_eq!(verify(&image[..200]), CUCKOO_TOO_SHORT as isize);
    assert_eq!(verify(&[0xff; 200]), CUCKOO_NOT_AN_IMAGE as isize);
    image[200] ^= 1;
    assert_eq!(verify(&image), CUCKOO_DAMAGED as isize);

    let filter = &mut CuckooFilter::default();
    unsafe {
        assert_eq!(cuckoo_open_trusted(filter, image.as_ptr().cast(), 200), CUCKOO_TOO_SHORT);
        assert_eq!(cuckoo_open_trusted(filter, image.as_ptr().cast(), image.len()), CUCKOO_OK);
        assert_eq!(cuckoo_contains_u64(filter, 7), CUCKOO_MAYBE);
        assert_eq!(cuckoo_remove_u64(filter, 7), CUCKOO_READ_ONLY);
    }
}

#[test]
fn an_image_goes_out_and_comes_back_in_steps() {
    for bits in [13, 16] {
        let (filter, export) = (full_filter(bits), &mut CuckooExport::default());
        let (mut image, mut block) = (Vec::<u8>::new(), [0u8; 50]);
        let (context, block) = (ptr::from_mut(&mut image).cast(), block.as_mut_ptr().cast());
        unsafe {
            assert_eq!(cuckoo_export_init(export, &filter.handle, block, 0), CUCKOO_TOO_SHORT);
            assert_eq!(cuckoo_export_init(export, &filter.handle, block, 50), CUCKOO_OK);
            let steps = (0..).find(|_| cuckoo_export_step(export, Some(append), context) != 1);
            assert!(steps > Some(10));
        }
        assert_eq!(image, filter.image());

        let mut copy = Filter::new(params(38, bits));
        assert_eq!(import(&mut copy, &image), CUCKOO_OK);
        assert_eq!(import(&mut copy, &full_filter(8).image()), CUCKOO_WRONG_LAYOUT);
        assert_eq!(copy.image(), image);
        assert_eq!(import(&mut copy, &image[..100]), CUCKOO_TOO_SHORT);
        assert_eq!(copy.stats().len, 0);
    }
}
