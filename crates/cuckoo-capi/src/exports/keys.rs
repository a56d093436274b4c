//! Operations on one key.

use core::ffi::{c_int, c_void};

use crate::borrowed::{with_borrowed, with_usual_first};
use crate::{CuckooFilter, Status, handle, raw, status};

/// Adds one copy of a key. Returns `CUCKOO_OK`, `CUCKOO_FULL` or `CUCKOO_TOO_MANY_COPIES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert(
    filter: *mut CuckooFilter,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::write(filter)?, raw::bytes(key, size)?) };
        Ok(with_usual_first!(filter, |filter| filter.insert(key).status()))
    })
}

/// Adds a key unless the filter answers MAYBE for it. Returns 1 if it was added, and 0 if not.
///
/// Do not remove keys from a filter that is filled this way. A false positive is not added, and
/// rests on the entry of a lookalike. Removing that key, though it was added, makes both answer NO.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert_if_absent(
    filter: *mut CuckooFilter,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::write(filter)?, raw::bytes(key, size)?) };
        Ok(with_borrowed!(filter, |filter| filter.insert_if_absent(key).status()))
    })
}

/// Returns `CUCKOO_MAYBE` or `CUCKOO_NO`. Reads two buckets, or in a filter of domains or of
/// addresses two for each wider entry that could cover the key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains(
    filter: *const CuckooFilter,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::read(filter)?, raw::bytes(key, size)?) };
        Ok(with_usual_first!(filter, |filter| filter.contains(key).status()))
    })
}

/// Returns how many copies of a key there may be: never fewer than it has, and at most eight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_count(
    filter: *const CuckooFilter,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::read(filter)?, raw::bytes(key, size)?) };
        Ok(with_borrowed!(filter, |filter| filter.count(key) as c_int))
    })
}

/// Removes one copy of a key. Returns 1 if there was one, and 0 if not.
///
/// Remove only keys that were inserted: any other erases a stored one at the false positive rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_remove(
    filter: *mut CuckooFilter,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::write(filter)?, raw::bytes(key, size)?) };
        Ok(with_usual_first!(filter, |filter| filter.remove(key).status()))
    })
}

/// `cuckoo_insert` for an integer, and faster. It stands for its eight little-endian bytes, or in a
/// filter of text for its decimal digits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert_u64(filter: *mut CuckooFilter, key: u64) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::write(filter) }?;
        Ok(with_usual_first!(filter, |filter| filter.insert(key).status()))
    })
}

/// `cuckoo_contains` for an integer, as in `cuckoo_insert_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains_u64(filter: *const CuckooFilter, key: u64) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::read(filter) }?;
        Ok(with_usual_first!(filter, |filter| filter.contains(key).status()))
    })
}

/// `cuckoo_remove` for an integer, as in `cuckoo_insert_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_remove_u64(filter: *mut CuckooFilter, key: u64) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::write(filter) }?;
        Ok(with_usual_first!(filter, |filter| filter.remove(key).status()))
    })
}
