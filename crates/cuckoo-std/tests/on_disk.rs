//! A filter that answers from its file.

use std::fs;
use std::path::PathBuf;

use cuckoo_std::paged::PAGE_LEN;
use cuckoo_std::{Error, FileFilter, HeapFilter, LoadError, Params};
use tempfile::TempDir;

/// Over 4 MiB, with buckets that straddle pages.
const LARGE: Params = Params::new(700_000, 13);
const KEYS: u32 = 20_000;

fn saved(params: Params, keys: u32) -> (HeapFilter, PathBuf, TempDir) {
    let mut filter: HeapFilter = HeapFilter::from_params(params).unwrap();
    (0..keys).for_each(|key| filter.insert(key).unwrap());
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("f");
    filter.save(&path).unwrap();
    (filter, path, directory)
}

fn is_damage<T>(result: &Result<T, LoadError>) -> bool {
    matches!(result, Err(LoadError::Image(Error::DamagedTable)))
}

#[test]
fn it_answers_as_the_loaded_filter_does_even_once_the_file_is_replaced() {
    for params in [LARGE, Params::new(6000, 13)] {
        let (whole, path, _directory) = saved(params, KEYS);
        let open = || FileFilter::open(&path).unwrap();
        let files = [open(), open().loading_when_cheaper()];
        HeapFilter::new(10, 0.1).unwrap().save(&path).unwrap();
        for file in files {
            assert_eq!((file.params(), file.len()), (params, whole.len()));
            assert!(file.contains(7u32).unwrap());
            let keys: Vec<u32> = (0..2 * KEYS).collect();
            let same = |index: usize, found| assert_eq!(found, whole.contains(keys[index]));
            let maybes = keys.iter().filter(|&key| whole.contains(key)).count();
            assert_eq!(file.contains_many(&keys, same).unwrap(), maybes);
        }
    }
}

#[test]
fn a_damaged_page_fails_only_the_lookups_that_need_it() {
    let (_, path, _directory) = saved(LARGE, KEYS);
    let (good, image_len) = (fs::read(&path).unwrap(), LARGE.image_len().unwrap());
    let page = |number: usize| number * PAGE_LEN..(number + 1) * PAGE_LEN;
    let checksum = |number: usize| image_len + number * 4..image_len + number * 4 + 4;
    let (_, other_path, _other_directory) = saved(LARGE, 1);
    let other_version = fs::read(other_path).unwrap();

    // Each puts other bytes in page 5, and its own checksum with them.
    let sources = [(&vec![0; good.len()], 5), (&good, 6), (&other_version, 5)];
    for (source, number) in sources {
        let mut bad = good.clone();
        bad[page(5)].copy_from_slice(&source[page(number)]);
        bad[checksum(5)].copy_from_slice(&source[checksum(number)]);
        fs::write(&path, bad).unwrap();

        let file = FileFilter::open(&path).unwrap();
        let (failed, answered): (Vec<_>, Vec<_>) =
            (0..KEYS).map(|key| file.contains(key)).partition(is_damage);
        assert!((1..100).contains(&failed.len()), "{}", failed.len());
        assert!(answered.into_iter().all(Result::unwrap));
        assert!(is_damage(&HeapFilter::load(&path)));
    }
}

#[test]
fn many_keys_load_the_table_only_if_that_is_allowed() {
    let (_, path, _directory) = saved(LARGE, KEYS);
    let open = || FileFilter::open(&path).unwrap();
    let (paging, one_by_one, in_a_batch) =
        (open(), open().loading_when_cheaper(), open().loading_when_cheaper());
    let keys: Vec<u32> = (0..100).collect();
    for file in [&paging, &one_by_one] {
        assert!(keys.iter().all(|key| file.contains(key).unwrap()));
    }
    assert_eq!(in_a_batch.contains_many(&keys, |_, _| {}).unwrap(), keys.len());

    // This empties the very file that they have open.
    fs::write(&path, "").unwrap();
    assert!(paging.contains(0u32).is_err());
    assert!(one_by_one.contains(0u32).unwrap() && in_a_batch.contains(0u32).unwrap());
}

#[test]
fn a_file_without_whole_page_checksums_is_checked_at_open() {
    let (_, path, _directory) = saved(LARGE, 10);
    let (mut bytes, image_len) = (fs::read(&path).unwrap(), LARGE.image_len().unwrap());
    let open = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        FileFilter::open(&path)
    };
    assert!(open(&bytes[..image_len]).unwrap().contains(7u32).unwrap());
    for len in [0, 10, image_len - 1, bytes.len() - 1] {
        assert!(matches!(open(&bytes[..len]), Err(LoadError::Image(Error::Truncated { .. }))));
    }
    assert!(matches!(open(&[&bytes[..], &[0]].concat()), Err(LoadError::TrailingBytes)));
    bytes[100_000] ^= 1;
    assert!(is_damage(&open(&bytes[..image_len])));
}
