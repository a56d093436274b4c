//! The C library as a contender, through pointers that the optimiser cannot see through.

use std::ffi::c_int;
use std::hint::black_box;

use cuckoo_ffi::*;
use cuckoo_std::Params;

use crate::measure::{Contender, Sample, measure, one_by_one};
use crate::workload::Workload;

struct Handle<const IS_BATCH: bool> {
    filter: CuckooFilter,
    buffer: Vec<u8>,
}

pub fn fp16<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let seed = fastrand::u128(..).to_le_bytes();
    let params = CuckooParams { buckets: work.slots / 4, bits: 16, seed, ..Default::default() };
    let size = CUCKOO_HEADER_SIZE + 2 * work.slots;
    let buffer = crate::ours::buffer(Params::new(params.buckets, 16));
    measure(work, || {
        let mut handle = Handle::<IS_BATCH> { filter: CuckooFilter::default(), buffer };
        let buffer = handle.buffer.as_mut_ptr().cast();
        // SAFETY: the buffer has this size, is on the heap, and lives as long as the handle.
        assert_eq!(unsafe { cuckoo_init(&mut handle.filter, buffer, size, &params) }, CUCKOO_OK);
        handle
    })
}

/// Calls `single` for each key or `batch` for all, and notes which results are `success`.
///
/// # Safety
///
/// `filter` points to an open handle, and the functions are the library's.
unsafe fn call<P: Copy, const IS_BATCH: bool>(
    filter: P,
    single: unsafe extern "C" fn(P, u64) -> c_int,
    batch: unsafe extern "C" fn(P, *const u64, usize, *mut i8) -> isize,
    success: c_int,
    (keys, results): (&[u64], &mut [bool]),
) {
    let (single, batch) = black_box((single, batch));
    if !IS_BATCH {
        // SAFETY: the caller's promise.
        return one_by_one(keys, results, |&key| unsafe { single(filter, key) } == success);
    }
    let mut codes = [0; 1 << 14];
    for (keys, results) in keys.chunks(codes.len()).zip(results.chunks_mut(codes.len())) {
        // SAFETY: the caller's promise, and there is a code for each key.
        unsafe { batch(filter, keys.as_ptr(), keys.len(), codes.as_mut_ptr()) };
        one_by_one(&codes, results, |&code| c_int::from(code) == success);
    }
}

impl<const IS_BATCH: bool> Contender<u64> for Handle<IS_BATCH> {
    fn insert(&mut self, keys: &[u64], results: &mut [bool]) {
        let (filter, work) = (&raw mut self.filter, (keys, results));
        // SAFETY: `fp16` opened the handle.
        unsafe { call::<_, IS_BATCH>(filter, cuckoo_insert_u64, cuckoo_insert_many_u64, 0, work) }
    }

    fn contains(&self, keys: &[u64], results: &mut [bool]) {
        let (filter, work) = (&raw const self.filter, (keys, results));
        // SAFETY: `fp16` opened the handle.
        unsafe {
            call::<_, IS_BATCH>(filter, cuckoo_contains_u64, cuckoo_contains_many_u64, 1, work)
        }
    }

    fn remove(&mut self, keys: &[u64], results: &mut [bool]) {
        let (filter, work) = (&raw mut self.filter, (keys, results));
        // SAFETY: `fp16` opened the handle.
        unsafe { call::<_, IS_BATCH>(filter, cuckoo_remove_u64, cuckoo_remove_many_u64, 1, work) }
    }

    fn bytes(&self) -> usize {
        self.buffer.len()
    }
}
