//! Patches, checks and lookups by callback.

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ptr;

use cuckoo_ffi::*;
use cuckoo_std::patch::Diff;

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
pub unsafe fn run(filter: &CuckooFilter, [old, new]: [&[u8]; 2], script: &[u8]) {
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
