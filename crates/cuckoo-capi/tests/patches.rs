//! Patches through the C calls.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::c_int;
use std::io::Write;
use std::ptr::null_mut;

use common::{Filter, Partitions, params, read, write};
use cuckoo_capi::*;
use cuckoo_core::patch::Diff;

/// Two images, and the patch between them.
fn update() -> [Vec<u8>; 3] {
    let mut filter = Filter::new(params(100, 13));
    (0..300u32).for_each(|key| assert_eq!(filter.insert(key.to_le_bytes()), CUCKOO_OK));
    let old = filter.image();
    assert_eq!((filter.remove(7u32.to_le_bytes()), filter.insert("tulip")), (1, CUCKOO_OK));
    let (new, mut patch) = (filter.image(), Vec::new());
    Diff::new(&old, &new).unwrap().write(|chunk| patch.write_all(chunk)).unwrap();
    [old, new, patch]
}

/// The first error of a feed, or else how it finished.
fn apply(patch: &[u8], partitions: &mut Partitions) -> c_int {
    let (patcher, mut block) = (&mut CuckooPatcher::default(), [0u8; 48]);
    unsafe {
        assert_eq!(cuckoo_patch_init(patcher, block.as_mut_ptr().cast(), block.len()), CUCKOO_OK);
        for chunk in patch.chunks(20) {
            let (data, context) = (chunk.as_ptr().cast(), partitions.context());
            let fed =
                cuckoo_patch_feed(patcher, data, chunk.len(), Some(read), Some(write), context);
            if fed != CUCKOO_OK {
                assert!(cuckoo_patch_finish(patcher) < 0);
                return fed;
            }
        }
        cuckoo_patch_finish(patcher)
    }
}

#[test]
fn a_patch_makes_the_new_image_once() {
    let [old, new, patch] = update();
    let mut partitions = Partitions::new(&old);
    assert_eq!(apply(&patch, &mut partitions), CUCKOO_OK);
    assert_eq!(partitions.new, new);

    let mut partitions = Partitions::new(&new);
    assert_eq!(apply(&patch, &mut partitions), CUCKOO_ALREADY_APPLIED);
    assert!(partitions.new.is_empty());
}

#[test]
fn each_way_to_fail_has_its_own_error() {
    let [old, _, patch] = update();
    let flipped = |bytes: &[u8], at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 1;
        bytes
    };
    let cases = [
        (old.clone(), Partitions::new(&old), CUCKOO_NOT_A_PATCH),
        (patch[..patch.len() - 1].to_vec(), Partitions::new(&old), CUCKOO_TOO_SHORT),
        (flipped(&patch, 102), Partitions::new(&old), CUCKOO_DAMAGED_PATCH),
        (patch.clone(), Partitions::new(&flipped(&old, 60)), CUCKOO_WRONG_BASE),
        (patch.clone(), Partitions::new(&flipped(&old, 300)), CUCKOO_DAMAGED),
        (patch.clone(), Partitions::new(&old[..200]), CUCKOO_READ_FAILED),
        (patch.clone(), Partitions { room: 200, ..Partitions::new(&old) }, CUCKOO_SINK_FAILED),
    ];
    for (patch, mut partitions, expected) in cases {
        assert_eq!(apply(&patch, &mut partitions), expected);
        assert!(partitions.new.len() < old.len());
    }
}

#[test]
fn a_patcher_needs_a_block_and_both_callbacks() {
    let (patcher, block) = (&mut CuckooPatcher::default(), &mut [0u8; 8]);
    let block = block.as_mut_ptr().cast();
    unsafe {
        assert_eq!(cuckoo_patch_finish(patcher), CUCKOO_NOT_OPEN);
        assert_eq!(cuckoo_patch_init(patcher, null_mut(), 8), CUCKOO_NULL);
        assert_eq!(cuckoo_patch_init(patcher, block, 0), CUCKOO_TOO_SHORT);
        assert_eq!(cuckoo_patch_init(patcher, block, 8), CUCKOO_OK);
        let mut feed =
            |read, write| cuckoo_patch_feed(patcher, null_mut(), 0, read, write, null_mut());
        assert_eq!((feed(None, Some(write)), feed(Some(read), None)), (CUCKOO_NULL, CUCKOO_NULL));
    }
}
