//! Patches give the new image byte for byte, or an error.

use cuckoo_core::patch::{Diff, Outcome, PATCH_HEADER_LEN, PatchError, Patcher};
use cuckoo_core::{Error, HEADER_LEN, Params, Placement, buckets_for};
use cuckoo_model::{apply_patch, patch_between};

use crate::{every_layout, filter};

/// The images before and after the first `changed` of `keys` keys give way to others.
fn update(params: Params, keys: u32, changed: u32) -> (Vec<u8>, Vec<u8>) {
    let mut filter = filter(params);
    (0..keys).for_each(|key| filter.insert(key).unwrap());
    let old = filter.seal().to_vec();
    assert!((0..changed).all(|key| filter.remove(key)));
    (keys..keys + changed).for_each(|key| filter.insert(key).unwrap());
    (old, filter.seal().to_vec())
}

fn small_update() -> (Vec<u8>, Vec<u8>) {
    update(Params::new(40, 13), 140, 5)
}

#[test]
fn the_result_is_the_new_image_for_every_layout_chunk_and_block() {
    let placement = Placement::Growing { doublings: 1, doublings_left: 2 };
    let others = [Params::classic(64), Params { placement, ..Params::new(64, 12) }];
    for params in every_layout(64).chain(others) {
        for changed in [1, 20, 200] {
            let (old, new) = update(params, 200, changed);
            let patch = patch_between(&old, &new);
            assert!(patch.len() <= PATCH_HEADER_LEN + new.len() - HEADER_LEN);
            for (chunk, block) in [(1, 1), (7, 63), (1, 64), (4096, 5), (100, 4096)] {
                let result = apply_patch(&old, &patch, chunk, block);
                assert_eq!(result, (Ok(Outcome::Applied), new.clone()), "{params:?}");
            }
        }
    }
}

#[test]
fn a_filter_of_another_shape_is_sent_whole() {
    let (old, _) = small_update();
    for params in [Params::new(80, 13), Params::new(20, 26), Params::classic(1)] {
        let (_, new) = update(params, 3, 1);
        let patch = patch_between(&old, &new);
        assert_eq!(patch[PATCH_HEADER_LEN..], new[HEADER_LEN..]);
        assert_eq!(apply_patch(&old, &patch, 9, 32), (Ok(Outcome::Applied), new));
    }
}

#[test]
fn replacing_150_of_50_000_cards_takes_under_1500_bytes() {
    let (old, new) = update(Params::new(buckets_for(55_000), 16), 50_000, 150);
    let patch = patch_between(&old, &new);
    assert!(patch.len() <= 1500, "{} bytes", patch.len());
    assert_eq!(apply_patch(&old, &patch, 20, 256), (Ok(Outcome::Applied), new));
}

#[test]
fn applying_a_patch_twice_writes_nothing() {
    let (old, new) = small_update();
    let patch = patch_between(&old, &new);
    assert_eq!(apply_patch(&new, &patch, 3, 16), (Ok(Outcome::AlreadyApplied), vec![]));
}

#[test]
fn a_patch_for_another_image_writes_nothing() {
    let (old, new) = small_update();
    let patch = patch_between(&old, &new);
    let (_, other_keys) = update(Params::new(40, 13), 140, 6);
    let (other_seed, _) = update(Params { seed: 1, ..Params::new(40, 13) }, 140, 5);
    for other in [other_keys, other_seed, vec![0xff; old.len()]] {
        assert_eq!(apply_patch(&other, &patch, 3, 16), (Err(PatchError::WrongBase), vec![]));
    }
}

#[test]
fn every_cut_and_every_flipped_bit_of_a_patch_is_an_error() {
    let (old, new) = small_update();
    let (_, reshaped) = update(Params::new(4, 8), 5, 1);
    for new in [new, reshaped] {
        let patch = patch_between(&old, &new);
        for base in [&old, &new] {
            for len in 0..patch.len() {
                let (result, written) = apply_patch(base, &patch[..len], 11, 16);
                assert_eq!(result, Err(PatchError::Truncated));
                assert!(written.len() < new.len());
            }
            for bit in 0..patch.len() * 8 {
                let mut damaged = patch.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                let (result, written) = apply_patch(base, &damaged, 11, 16);
                let expected = if bit < 64 { PatchError::NotAPatch } else { PatchError::Damaged };
                assert_eq!(result, Err(expected), "bit {bit}");
                assert!(written.len() < new.len());
            }
        }
    }
}

#[test]
fn damage_to_the_old_table_is_not_passed_on() {
    let (mut old, new) = small_update();
    let patch = patch_between(&old, &new);
    let kept = (HEADER_LEN + 3..).find(|&at| old[at - 3..at + 3] == new[at - 3..at + 3]).unwrap();
    old[kept] ^= 4;
    assert_eq!(apply_patch(&old, &patch, 50, 16).0, Err(PatchError::DamagedBase));
    assert_eq!(Diff::new(&old, &new).unwrap_err(), Error::DamagedTable);
}

#[test]
fn a_failed_write_is_never_followed_by_success() {
    let (old, new) = small_update();
    let patch = patch_between(&old, &new);
    let mut patcher = Patcher::new([0; 1024]);
    let read = |offset: usize, into: &mut [u8]| {
        into.copy_from_slice(&old[offset..][..into.len()]);
        Ok::<(), Box<dyn std::error::Error>>(())
    };
    let error = patcher.feed(&patch, read, |_, _| Err("worn out".into())).unwrap_err();
    assert_eq!(error.to_string(), "worn out");
    assert!(patcher.feed(&[], read, |_, _| Ok(())).is_err());
    assert_eq!(patcher.finish(), Err(PatchError::Abandoned));
}

#[test]
fn padding_after_a_patch_is_ignored_and_an_empty_block_is_refused() {
    let (old, new) = small_update();
    let padded = [patch_between(&old, &new), vec![0xff; 100]].concat();
    assert_eq!(apply_patch(&old, &padded, 64, 0).0, Err(PatchError::EmptyBlock));
    assert_eq!(apply_patch(&old, &padded, 64, 64), (Ok(Outcome::Applied), new));
}

#[test]
fn a_later_version_is_named_as_such() {
    let (old, new) = small_update();
    let patch = patch_between(&old, &new);
    // The patch's own, and that of the image.
    for version in [8, 32 + 8] {
        let mut patch = patch.clone();
        patch[version] = 99;
        cuckoo_model::repair_patch_checksums(&mut patch);
        assert_eq!(apply_patch(&old, &patch, 64, 64), (Err(PatchError::NewerVersion), vec![]));
    }
}

/// The body is worked out from `docs/updates.md`, and not taken from the writer.
#[test]
fn the_bytes_are_those_of_the_specification() {
    let image = |slots: &[(usize, u8)]| {
        let mut image = filter(Params::new(8, 8)).seal().to_vec();
        slots.iter().for_each(|&(slot, value)| image[HEADER_LEN + slot] = value);
        image[24] = slots.len() as u8;
        cuckoo_model::repair_checksums(&mut image);
        image
    };
    let (old, new) = (image(&[(5, 0x11), (9, 0x22)]), image(&[(4, 0x83), (9, 0x22)]));
    // Keep 4, set a slot to 0x83, free the next, and keep 26. Gaps have three low bits.
    let bits = "001 0  1 11000001 1  0 0  010 1110".replace(' ', "");
    let byte = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | (bit - b'0'));
    let body: Vec<u8> = bits.as_bytes().chunks(8).map(byte).collect();
    let start = b"\x89CUDIFF\n\x01\x00\x03\x00";
    let mut expected =
        [start, &old[56..64], &3u64.to_le_bytes(), &[0; 4], &new[..64], &[0; 4], &body].concat();
    cuckoo_model::repair_patch_checksums(&mut expected);
    assert_eq!(apply_patch(&old, &expected, 1, 1), (Ok(Outcome::Applied), new.clone()));
    assert_eq!(patch_between(&old, &new), expected);
}

#[test]
fn random_updates_and_forged_patches_give_the_new_image_or_an_error() {
    cuckoo_model::for_random_inputs(500, cuckoo_model::patches);
}
