//! The shared filter, as C uses it.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these tests are the C caller")]

mod common;

use std::ffi::{c_int, c_void};
use std::{ptr, thread};

use common::{Filter, append, buffer_size, key, params};
use cuckoo_capi::*;

struct Shared {
    handle: *mut CuckooShared,
}

// The header says that all calls on one shared filter may run at once.
unsafe impl Sync for Shared {}

impl Shared {
    fn init(params: CuckooParams, offset: usize, size: usize) -> Result<Self, c_int> {
        let buffer = vec![u32::MAX; size].leak().as_mut_ptr().wrapping_byte_add(offset);
        let handle = Box::into_raw(Box::default());
        match unsafe { cuckoo_shared_init(handle, buffer.cast(), size, &params) } {
            CUCKOO_OK => Ok(Self { handle }),
            code => Err(code),
        }
    }

    fn new(params: CuckooParams) -> Self {
        Self::init(params, 0, buffer_size(&params)).unwrap()
    }

    fn insert(&self, key: u32) -> c_int {
        unsafe { cuckoo_shared_insert(self.handle, key.to_le_bytes().as_ptr().cast(), 4) }
    }

    fn contains(&self, key: u32) -> c_int {
        unsafe { cuckoo_shared_contains(self.handle, key.to_le_bytes().as_ptr().cast(), 4) }
    }

    fn remove(&self, key: u32) -> c_int {
        unsafe { cuckoo_shared_remove(self.handle, key.to_le_bytes().as_ptr().cast(), 4) }
    }

    fn fill(&self) -> u32 {
        (0..).find(|&key| self.insert(key) == CUCKOO_FULL).unwrap()
    }

    fn image(&self) -> Vec<u8> {
        let mut image = Vec::new();
        let context = ptr::from_mut(&mut image).cast();
        assert_eq!(unsafe { cuckoo_shared_write_image(self.handle, Some(append), context) }, 0);
        image
    }
}

#[test]
fn every_kind_stores_the_bytes_of_the_plain_filter() {
    for hasher in [CUCKOO_XXH3, CUCKOO_MURMUR3, CUCKOO_SIPHASH] {
        for bits in [8, 16, 32] {
            let params = CuckooParams { hasher, seed: [7; 16], ..params(50, bits) };
            let (shared, mut plain) = (Shared::new(params), Filter::new(params));
            let len = shared.fill();
            assert_eq!((len, shared.image()), (plain.fill(u32::to_le_bytes), plain.image()));

            let (image, mut stats, mut found) = (plain.image(), CuckooStats::default(), 0);
            let (handle, stored) = (shared.handle, 1u32.to_le_bytes());
            unsafe {
                assert_eq!(cuckoo_shared_clear(handle), CUCKOO_OK);
                assert_eq!(cuckoo_shared_len(handle), 0);
                assert_eq!(cuckoo_shared_restore(handle, image.as_ptr().cast(), image.len()), 0);
                assert_eq!(cuckoo_shared_get_stats(handle, &mut stats), CUCKOO_OK);
                assert_eq!(cuckoo_shared_contains_many(handle, &key(&stored), 1, &mut found), 1);
            }
            assert_eq!((stats, found), (plain.stats(), 1));
            assert!((0..len).all(|key| shared.remove(key) == 1));
        }
    }
}

#[test]
fn unsuitable_buffers_and_parameters_are_refused() {
    let good = params(16, 16);
    for (params, offset, size, expected) in [
        (good, 1, 192, CUCKOO_MISALIGNED),
        (good, 0, 191, CUCKOO_TOO_SHORT),
        (params(15, 16), 0, 192, CUCKOO_INVALID),
        (params(16, 12), 0, 192, CUCKOO_WRONG_LAYOUT),
        (CuckooParams { compact: 1, ..good }, 0, 192, CUCKOO_WRONG_LAYOUT),
        (CuckooParams { key_mode: 99, ..good }, 0, 192, CUCKOO_INVALID),
    ] {
        assert_eq!(Shared::init(params, offset, size).err(), Some(expected));
    }
}

#[test]
fn a_second_writer_is_told_so_while_readers_carry_on() {
    unsafe extern "C" fn intrude(context: *mut c_void, _: *const c_void, _: usize) -> c_int {
        let shared = Shared { handle: context.cast() };
        c_int::from([shared.remove(7), shared.contains(7)] != [CUCKOO_BUSY, CUCKOO_MAYBE])
    }
    let shared = Shared::new(params(16, 16));
    shared.insert(7);
    let Shared { handle } = shared;
    assert_eq!(unsafe { cuckoo_shared_write_image(handle, Some(intrude), handle.cast()) }, 0);
    assert_eq!(shared.remove(7), 1);
}

#[test]
fn the_kick_limit_lasts_from_call_to_call() {
    let [patient, hasty] = [(); 2].map(|()| Shared::new(params(1024, 16)));
    assert_eq!(unsafe { cuckoo_shared_set_kick_limit(hasty.handle, 0) }, CUCKOO_OK);
    assert!(hasty.fill() < patient.fill() * 9 / 10);
}

#[test]
fn a_reader_misses_no_key_while_a_writer_kicks_and_rolls_back() {
    let shared = &Shared::new(params(32, 16));
    let len = shared.fill();
    thread::scope(|threads| {
        let writer = threads.spawn(|| {
            for key in (len..len + 3000).filter(|&key| shared.insert(key) == CUCKOO_OK) {
                assert_eq!(shared.remove(key), 1);
            }
        });
        while !writer.is_finished() {
            assert!((0..len).all(|key| shared.contains(key) == CUCKOO_MAYBE));
        }
    });
}
