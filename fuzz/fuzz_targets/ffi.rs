//! The C calls stay within buffers of exact size, and do what the Rust filter does.

#![no_main]

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ptr::{self, null_mut};

use cuckoo_ffi::*;
use cuckoo_std::patch::Diff;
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
    unsafe { run(&params, size, script) }
});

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
                    match rust.insert(key) {
                        Ok(()) => CUCKOO_OK,
                        Err(Full::Crowded) => CUCKOO_FULL,
                        Err(Full::TooManyCopies) => CUCKOO_TOO_MANY_COPIES,
                    },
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
        in_pieces(filter, [&empty, rust.seal()], script);
    }
}

/// The old image, and as much of the new one as has been written.
type Flash<'a> = (&'a [u8], Vec<u8>);

unsafe extern "C" fn read(
    flash: *mut c_void,
    offset: usize,
    into: *mut c_void,
    size: usize,
) -> c_int {
    unsafe { into.copy_from((&*flash.cast::<Flash>()).0[offset..][..size].as_ptr().cast(), size) };
    0
}

unsafe extern "C" fn write(
    flash: *mut c_void,
    _: usize,
    bytes: *const c_void,
    size: usize,
) -> c_int {
    unsafe {
        (*flash.cast::<Flash>()).1.extend(std::slice::from_raw_parts(bytes.cast::<u8>(), size))
    };
    0
}

/// Patches `old` into `new`, which is the filter's image, and then checks and asks that by callback.
unsafe fn in_pieces(filter: &CuckooFilter, [old, new]: [&[u8]; 2], script: &[u8]) {
    let (mut patch, mut block) = (Vec::new(), vec![0u8; 1 + script.len() % 70]);
    Diff::new(old, new).unwrap().write(|chunk| patch.write_all(chunk)).unwrap();
    let (patcher, verifier) = (&mut CuckooPatcher::default(), &mut CuckooVerifier::default());
    let (paged, mut flash): (_, Flash) = (&mut CuckooPaged::default(), (old, Vec::new()));
    unsafe {
        cuckoo_patch_init(patcher, block.as_mut_ptr().cast(), block.len());
        for chunk in patch.chunks(1 + script.len() % 9).map(Box::<[u8]>::from) {
            let (data, context) = (chunk.as_ptr().cast(), ptr::from_mut(&mut flash).cast());
            cuckoo_patch_feed(patcher, data, chunk.len(), Some(read), Some(write), context);
        }
        let expected =
            if old == new { (CUCKOO_ALREADY_APPLIED, &[][..]) } else { (CUCKOO_OK, new) };
        assert_eq!((cuckoo_patch_finish(patcher), &flash.1[..]), expected);

        cuckoo_verify_init(verifier);
        for chunk in new.chunks(1 + script.len() % 100).map(Box::<[u8]>::from) {
            cuckoo_verify_feed(verifier, chunk.as_ptr().cast(), chunk.len());
        }
        assert_eq!(cuckoo_verify_finish(verifier), new.len() as isize);

        flash.0 = new;
        cuckoo_paged_open_trusted(paged, new.as_ptr().cast(), CUCKOO_HEADER_SIZE);
        let context = ptr::from_mut(&mut flash).cast();
        for line in script.split(|&byte| byte == 0xff).take(50) {
            let key = Box::<[u8]>::from(line.get(1..).unwrap_or_default());
            let (data, size) = (key.as_ptr().cast(), key.len());
            let from_memory = [
                cuckoo_contains(filter, data, size),
                cuckoo_contains_ip(filter, data, size),
                cuckoo_contains_domain(filter, data.cast(), size),
            ];
            let by_callback = [
                cuckoo_paged_contains(paged, data, size, Some(read), context),
                cuckoo_paged_contains_ip(paged, data, size, Some(read), context),
                cuckoo_paged_contains_domain(paged, data.cast(), size, Some(read), context),
            ];
            assert_eq!(by_callback, from_memory);
        }
    }
}
