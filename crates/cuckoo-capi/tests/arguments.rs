//! Null, misaligned, short and impossible arguments get a code.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::collections::HashSet;
use std::ffi::{CStr, c_int};
use std::ptr::{self, null, null_mut};

use common::{Filter, append, key, params};
use cuckoo_capi::*;

/// The result of each call that takes an open filter.
unsafe fn every_call(filter: *mut CuckooFilter) -> HashSet<c_int> {
    let key @ CuckooKey { data, size } = key(&"tulip");
    let (mut image, mut block) = (Vec::<u8>::new(), [0u8; 8]);
    HashSet::from(unsafe {
        [
            cuckoo_insert(filter, data, size),
            cuckoo_insert_if_absent(filter, data, size),
            cuckoo_contains(filter, data, size),
            cuckoo_count(filter, data, size),
            cuckoo_remove(filter, data, size),
            cuckoo_insert_u64(filter, 7),
            cuckoo_contains_u64(filter, 7),
            cuckoo_remove_u64(filter, 7),
            cuckoo_insert_ip(filter, data, 4),
            cuckoo_contains_ip(filter, data, 4),
            cuckoo_remove_ip(filter, data, 4),
            cuckoo_contains_domain(filter, data.cast(), size),
            cuckoo_import_init(&mut CuckooImport::default(), filter),
            cuckoo_export_init(&mut CuckooExport::default(), filter, block.as_mut_ptr().cast(), 8),
            cuckoo_insert_many(filter, &key, 1, null_mut()) as c_int,
            cuckoo_contains_many(filter, &key, 1, null_mut()) as c_int,
            cuckoo_remove_many(filter, &key, 1, null_mut()) as c_int,
            cuckoo_insert_many_u64(filter, &7, 1, null_mut()) as c_int,
            cuckoo_contains_many_u64(filter, &7, 1, null_mut()) as c_int,
            cuckoo_remove_many_u64(filter, &7, 1, null_mut()) as c_int,
            cuckoo_clear(filter),
            cuckoo_set_kick_limit(filter, 7),
            cuckoo_len(filter) as c_int,
            cuckoo_get_stats(filter, &mut CuckooStats::default()),
            cuckoo_seal(filter) as c_int,
            cuckoo_restore(filter, data, size),
            cuckoo_write_image(filter, Some(append), ptr::from_mut(&mut image).cast()),
        ]
    })
}

/// The result of each call that takes an open shared filter.
unsafe fn every_shared_call(shared: *mut CuckooShared) -> HashSet<c_int> {
    let key @ CuckooKey { data, size } = key(&"tulip");
    let mut image = Vec::<u8>::new();
    HashSet::from(unsafe {
        [
            cuckoo_shared_insert(shared, data, size),
            cuckoo_shared_contains(shared, data, size),
            cuckoo_shared_contains_many(shared, &key, 1, null_mut()) as c_int,
            cuckoo_shared_remove(shared, data, size),
            cuckoo_shared_clear(shared),
            cuckoo_shared_set_kick_limit(shared, 7),
            cuckoo_shared_len(shared) as c_int,
            cuckoo_shared_get_stats(shared, &mut CuckooStats::default()),
            cuckoo_shared_restore(shared, data, size),
            cuckoo_shared_write_image(shared, Some(append), ptr::from_mut(&mut image).cast()),
        ]
    })
}

#[test]
fn every_call_refuses_a_null_misaligned_or_unopened_handle() {
    let mut filters = [(); 2].map(|()| CuckooFilter::default());
    let mut shared = [(); 2].map(|()| CuckooShared::default());
    let (filter, shared) = (filters.as_mut_ptr(), shared.as_mut_ptr());
    for (filter, shared, expected) in [
        (null_mut(), null_mut(), CUCKOO_NULL),
        (filter.wrapping_byte_add(1), shared.wrapping_byte_add(1), CUCKOO_MISALIGNED),
        (filter, shared, CUCKOO_NOT_OPEN),
    ] {
        assert_eq!(unsafe { every_call(filter) }, [expected].into());
        assert_eq!(unsafe { every_shared_call(shared) }, [expected].into());
    }
}

#[test]
fn a_failed_open_closes_the_handle() {
    let mut filter = Filter::new(params(16, 16));
    unsafe {
        assert_eq!(cuckoo_open(&mut filter.handle, null_mut(), 100), CUCKOO_NULL);
        assert_eq!(every_call(&mut filter.handle), [CUCKOO_NOT_OPEN].into());
    }
}

#[test]
fn other_null_pointers_get_a_code_unless_their_size_is_zero() {
    let mut filter = Filter::new(params(16, 16));
    let (open, new) = (&mut filter.handle, &mut CuckooFilter::default());
    let (mut buffer, params) = ([0u8; 192], params(16, 16));
    unsafe {
        let results = [
            cuckoo_init(null_mut(), buffer.as_mut_ptr().cast(), 192, &params),
            cuckoo_init(new, null_mut(), 192, &params),
            cuckoo_init(new, buffer.as_mut_ptr().cast(), 192, null()),
            cuckoo_open_read_only(new, null(), 192),
            cuckoo_shared_init(&mut CuckooShared::default(), null_mut(), 192, &params),
            cuckoo_insert(open, null(), 1),
            cuckoo_insert_many(open, null(), 1, null_mut()) as c_int,
            cuckoo_get_stats(open, null_mut()),
            cuckoo_restore(open, null(), 192),
            cuckoo_write_image(open, None, null_mut()),
        ];
        assert_eq!(results, [CUCKOO_NULL; _]);
        assert_eq!(cuckoo_insert_many(open, null(), 0, null_mut()), 0);
        assert_eq!(cuckoo_insert(open, null(), 0), CUCKOO_OK);
    }
    assert_eq!(filter.contains(""), CUCKOO_MAYBE);
}

#[test]
fn a_bad_batch_changes_nothing() {
    let mut filter = Filter::new(params(16, 16));
    let keys = [key(&"tulip"), CuckooKey { data: null(), size: 1 }];
    let integers = [1u64, 2].as_ptr();
    let results = unsafe {
        [
            cuckoo_insert_many(&mut filter.handle, keys.as_ptr(), 2, null_mut()),
            cuckoo_insert_many_u64(&mut filter.handle, integers.byte_add(1), 1, null_mut()),
            cuckoo_insert_many_u64(&mut filter.handle, integers, usize::MAX, null_mut()),
        ]
    };
    assert_eq!(
        results.map(|code| code as c_int),
        [CUCKOO_NULL, CUCKOO_MISALIGNED, CUCKOO_TOO_LARGE]
    );
    assert_eq!(filter.stats().len, 0);
}

#[test]
fn impossible_parameters_and_short_buffers_are_refused() {
    for (params, expected) in [
        (params(0, 16), CUCKOO_INVALID),
        (params(3, 16), CUCKOO_INVALID),
        (params(16, 7), CUCKOO_INVALID),
        (params(16, 33), CUCKOO_INVALID),
        (CuckooParams { hasher: 3, ..params(16, 8) }, CUCKOO_INVALID),
        (CuckooParams { key_mode: 200, ..params(16, 8) }, CUCKOO_INVALID),
        (params((1 << 31) + 2, 16), CUCKOO_TOO_LARGE),
        (params(usize::MAX, 16), CUCKOO_TOO_LARGE),
        (params(16, 16), CUCKOO_TOO_SHORT),
    ] {
        assert_eq!(Filter::init(params, 191).unwrap_err(), expected, "{params:?}");
    }
}

#[test]
fn each_code_has_a_description_of_its_own() {
    let codes = CUCKOO_WRONG_TYPE - 1..=CUCKOO_OK;
    let texts = codes.clone().map(|code| unsafe { CStr::from_ptr(cuckoo_strerror(code)) });
    assert_eq!(texts.collect::<HashSet<_>>().len(), codes.count());
}
