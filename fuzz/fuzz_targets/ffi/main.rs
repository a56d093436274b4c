//! The C calls stay within buffers of exact size, and do what the Rust filter does.

#![no_main]

mod pieces;
mod window;

use std::ffi::c_int;
use std::ptr::null_mut;

use cuckoo_ffi::*;
use cuckoo_std::{FilterMut, Full};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[buckets, bits, kinds, slack], script)) = bytes.split_first_chunk() else { return };
    let params = CuckooParams {
        buckets: usize::from(buckets % 16),
        bits: bits % 34,
        compact: kinds & 1,
        hasher: kinds >> 1 & 3,
        key_mode: (kinds >> 3) % 13,
        seed: [slack; 16],
    };
    let bucket_bits = usize::from(params.bits.saturating_sub(params.compact));
    let size = CUCKOO_HEADER_SIZE + params.buckets * bucket_bits / 2 - usize::from(slack == 0);
    // SAFETY: every pointer is valid for its size, and the buffers outlive their handles.
    unsafe {
        run(&params, size, script);
        window::run(&params, size, script);
    }
});

fn refusal(full: Full) -> c_int {
    match full {
        Full::Crowded => CUCKOO_FULL,
        Full::TooManyCopies => CUCKOO_TOO_MANY_COPIES,
    }
}

unsafe fn run(params: &CuckooParams, size: usize, script: &[u8]) {
    // Each buffer ends where its allocation does, and the first starts at an odd address.
    let (mut buffer, mut words) = (vec![0u8; 1 + size], vec![0u32; size.div_ceil(4)]);
    let (filter, shared) = (&mut CuckooFilter::default(), &mut CuckooShared::default());
    let start = buffer.as_mut_ptr().wrapping_add(1);
    unsafe {
        if cuckoo_init(filter, start.cast(), size, params) < 0 {
            return assert_eq!(cuckoo_insert_u64(filter, 0), CUCKOO_NOT_OPEN);
        }
        let is_shared = cuckoo_shared_init(shared, words.as_mut_ptr().cast(), size, params) == 0;
        let mut image = std::slice::from_raw_parts(start, size).to_vec();
        let empty = image.clone();
        let mut rust = FilterMut::open(&mut image[..]).unwrap();

        for line in script.split(|&byte| byte == 0xff).take(200) {
            let Some((operation, key)) = line.split_first() else { continue };
            let key = &Box::<[u8]>::from(key);
            let batch @ CuckooKey { data, size } =
                CuckooKey { data: key.as_ptr().cast(), size: key.len() };
            let (expected, plain, twin) = match operation % 5 {
                0 | 1 => (
                    rust.insert(key).map_or_else(refusal, |()| CUCKOO_OK),
                    cuckoo_insert(filter, data, size),
                    cuckoo_shared_insert(shared, data, size),
                ),
                2 => (
                    rust.remove(key).into(),
                    cuckoo_remove(filter, data, size),
                    cuckoo_shared_remove(shared, data, size),
                ),
                3 => (
                    rust.contains(key).into(),
                    cuckoo_contains(filter, data, size),
                    cuckoo_shared_contains(shared, data, size),
                ),
                _ => (
                    rust.contains(key).into(),
                    cuckoo_contains_many(filter, &batch, 1, &mut 0) as _,
                    cuckoo_shared_contains_many(shared, &batch, 1, null_mut()) as _,
                ),
            };
            assert_eq!(
                (plain, twin),
                (expected, if is_shared { expected } else { CUCKOO_NOT_OPEN })
            );
        }

        assert_eq!(cuckoo_seal(filter), size as isize);
        assert_eq!(cuckoo_open_read_only(filter, start.cast(), size), CUCKOO_OK);
        assert_eq!(buffer[1..], *rust.seal());
        pieces::run(filter, [&empty, rust.seal()], script);
    }
}
