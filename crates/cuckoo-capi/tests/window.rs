//! The window, through the C calls.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::c_int;
use std::ptr;

use common::{Filter, append, buffer_size, key, params};
use cuckoo_capi::*;
use cuckoo_core::BufferWindow;

/// `cuckoo_window_init` or `cuckoo_window_init_ticks`.
type Init = unsafe extern "C" fn(
    *mut CuckooWindow,
    *mut std::ffi::c_void,
    usize,
    *const CuckooParams,
    u32,
) -> c_int;

/// A handle, and the buffer that must outlive it.
fn window(init: Init, params: CuckooParams, span: u32) -> Result<(CuckooWindow, Vec<u8>), c_int> {
    let (mut handle, mut buffer) = (CuckooWindow::default(), vec![0xaa; buffer_size(&params)]);
    match unsafe { init(&mut handle, buffer.as_mut_ptr().cast(), buffer.len(), &params, span) } {
        CUCKOO_OK => Ok((handle, buffer)),
        code => Err(code),
    }
}

fn image_of(window: &CuckooWindow) -> Vec<u8> {
    let mut image = Vec::new();
    let status =
        unsafe { cuckoo_window_write_image(window, Some(append), (&raw mut image).cast()) };
    assert_eq!(status, CUCKOO_OK);
    image
}

#[test]
fn a_window_by_count_checks_records_and_forgets() {
    let (window, _buffer) = &mut window(cuckoo_window_init, params(64, 32), 100).unwrap();
    let (keys, mut results) = (["a", "b", "a"].each_ref().map(key), [9; 3]);
    let CuckooKey { data, size } = keys[0];
    unsafe {
        assert_eq!(cuckoo_window_insert_many(window, keys.as_ptr(), 3, results.as_mut_ptr()), 2);
        assert_eq!(results, [1, 1, 0]);
        assert_eq!(cuckoo_window_insert(window, data, size), 0);
        let numbers: Vec<u64> = (0..99).collect();
        assert_eq!(
            cuckoo_window_insert_many_u64(window, numbers.as_ptr(), 99, ptr::null_mut()),
            99
        );
        (0..500).for_each(|_| assert_eq!(cuckoo_window_insert_if_absent(window, data, size), 0));
        assert_eq!(cuckoo_window_contains(window, data, size), CUCKOO_MAYBE);
        (99..117).for_each(|key| assert_eq!(cuckoo_window_insert_u64(window, key), 1));
        assert_eq!(cuckoo_window_contains_many(window, keys.as_ptr(), 3, ptr::null_mut()), 0);
        assert_eq!(cuckoo_window_tick(window, 1), CUCKOO_INVALID);
        assert_eq!(cuckoo_window_clear(window), CUCKOO_OK);
        assert_eq!(cuckoo_window_contains_u64(window, 116), CUCKOO_NO);
    }
}

#[test]
fn a_window_by_ticks_is_full_unchanged_and_then_expires() {
    let (window, _buffer) = &mut window(cuckoo_window_init_ticks, params(16, 16), 60).unwrap();
    unsafe {
        assert_eq!(cuckoo_window_set_kick_limit(window, 16), CUCKOO_OK);
        let refused = (0..).find(|&key| cuckoo_window_insert_u64(window, key) < 0).unwrap();
        let before = image_of(window);
        assert_eq!(cuckoo_window_insert_u64(window, refused), CUCKOO_FULL);
        assert_eq!(image_of(window), before);
        for (ticks, answer) in [(60, CUCKOO_MAYBE), (10, CUCKOO_NO)] {
            assert_eq!(cuckoo_window_tick(window, ticks), CUCKOO_OK);
            assert!((0..refused).all(|key| cuckoo_window_contains_u64(window, key) == answer));
        }
    }
}

#[test]
fn a_window_is_stored_and_restored_but_never_as_a_plain_filter() {
    let [mut first, mut second, mut longer] =
        [100, 100, 101].map(|last| window(cuckoo_window_init, params(64, 16), last).unwrap());
    unsafe {
        cuckoo_window_insert_u64(&mut first.0, 7);
        let mut image = image_of(&first.0);
        assert_eq!(cuckoo_window_seal(&mut first.0), image.len() as isize);
        assert_eq!(first.1, image);
        assert!(BufferWindow::open(image.clone()).unwrap().contains(7u64));
        assert_eq!(Filter::open(&image).err(), Some(CUCKOO_WRONG_TYPE));

        let (bytes, size) = (image.as_mut_ptr().cast(), image.len());
        assert_eq!(cuckoo_window_restore(&mut longer.0, bytes, size), CUCKOO_WRONG_SIZE);
        assert_eq!(cuckoo_window_restore(&mut second.0, bytes, size), CUCKOO_OK);
        assert_eq!(cuckoo_window_open(&mut longer.0, bytes, size), CUCKOO_OK);
        assert_eq!([image_of(&second.0), image_of(&longer.0)], [&*first.1; 2]);

        let plain = Filter::new(params(64, 16)).image();
        let status = cuckoo_window_restore(&mut second.0, plain.as_ptr().cast(), plain.len());
        assert_eq!(status, CUCKOO_WRONG_TYPE);
    }
}

#[test]
fn bad_arguments_are_errors() {
    for (params, last) in [(params(64, 16), 0), (params(64, 16), 256), (params(64, 8), 10)] {
        assert_eq!(window(cuckoo_window_init, params, last).err(), Some(CUCKOO_INVALID));
    }
    unsafe {
        assert_eq!(cuckoo_window_insert_u64(&mut CuckooWindow::default(), 7), CUCKOO_NOT_OPEN);
        assert_eq!(cuckoo_window_insert_u64(ptr::null_mut(), 7), CUCKOO_NULL);
    }
}
