//! Patches, honest and forged.

use std::io::Write;

use arbitrary::Unstructured;
use cuckoo_std::patch::{Diff, Outcome, PATCH_HEADER_LEN, PatchError, Patcher};
use cuckoo_std::{FilterRef, HEADER_LEN, HeapFilter};

use crate::image_of;
use crate::input::{Keys, next, params, rest};

/// The patch from one image to another.
pub fn patch_between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (diff, mut patch) = (Diff::new(old, new).unwrap(), Vec::new());
    diff.write(|chunk| patch.write_all(chunk)).unwrap();
    assert_eq!(patch.len(), diff.patch_len());
    patch
}

/// How a patch ends when it comes in chunks of this size, and what was written.
pub fn apply_patch(
    old: &[u8],
    patch: &[u8],
    chunk_len: usize,
    block_len: usize,
) -> (Result<Outcome, PatchError>, Vec<u8>) {
    let (mut patcher, mut written) = (Patcher::new(vec![0xaa; block_len]), Vec::new());
    // The old image lies in a partition that goes on, erased.
    let read = |offset: usize, into: &mut [u8]| {
        let mut bytes = old.iter().skip(offset);
        into.fill_with(|| *bytes.next().unwrap_or(&0xff));
        Ok(())
    };
    for chunk in patch.chunks(chunk_len) {
        let fed = patcher.feed(chunk, read, |offset, bytes| {
            assert!(offset == written.len() && offset % block_len == 0);
            written.extend(bytes);
            Ok(())
        });
        if let Err(error) = fed {
            assert_eq!(patcher.finish(), Err(error));
        }
    }
    (patcher.finish(), written)
}

/// Makes a patch's own checksums right, so that the checks behind them are reached.
pub fn repair_patch_checksums(patch: &mut [u8]) {
    let Some((header, body)) = patch.split_first_chunk_mut::<PATCH_HEADER_LEN>() else { return };
    header[28..32].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    let crc = crc32fast::hash(&header[..96]);
    header[96..].copy_from_slice(&crc.to_le_bytes());
}

/// A patch gives the new image. Once it is tampered with, it gives an error, or a table that
/// matches its checksum.
pub fn patches(bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    let [chunk_len, block_len] = next::<[u8; 2]>(&mut input).map(|len| usize::from(len) + 1);
    let [old, new] = two_versions(&mut input);
    let mut patch = patch_between(&old, &new);
    let expected = if old == new {
        (Ok(Outcome::AlreadyApplied), vec![])
    } else {
        (Ok(Outcome::Applied), new)
    };
    assert_eq!(apply_patch(&old, &patch, chunk_len, block_len), expected);

    for (place, flips) in rest::<(u16, u8)>(input).take(8) {
        let place = usize::from(place) % patch.len();
        patch[place] ^= flips;
        repair_patch_checksums(&mut patch);
        // A forged table can be as large as it likes, and the fuzzer's memory cannot.
        if patch[32 + 18..32 + 20] != [0, 0] {
            continue;
        }
        match apply_patch(&old, &patch, chunk_len, block_len) {
            (Ok(Outcome::Applied), image) => {
                assert_eq!(image[..HEADER_LEN], patch[32..96]);
                assert_eq!(image[56..60], crc32fast::hash(&image[HEADER_LEN..]).to_le_bytes());
            }
            (Ok(Outcome::AlreadyApplied), written) => assert!(written.is_empty()),
            (Err(_), written) => assert!(FilterRef::open(&written[..]).is_err()),
        }
    }
}

/// The images of a filter before and after some changes, or of two unrelated filters.
fn two_versions(input: &mut Unstructured) -> [Vec<u8>; 2] {
    let mut filter: HeapFilter = HeapFilter::from_params(params(input)).unwrap();
    [(); 2].map(|()| {
        if next::<u8>(input) % 8 == 7 {
            filter = HeapFilter::from_params(params(input)).unwrap();
        }
        for (is_removal, keys) in next::<[(bool, Keys); 2]>(input) {
            for key in keys.into_vec() {
                // A refused or missing key just leaves the image as it is.
                let _ = if is_removal { filter.remove(key) } else { filter.insert(key).is_ok() };
            }
        }
        image_of(&filter)
    })
}
