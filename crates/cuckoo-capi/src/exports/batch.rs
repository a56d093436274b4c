//! Operations on many keys.

use core::mem::MaybeUninit;

use crate::borrowed::with_borrowed;
use crate::{CuckooFilter, CuckooKey, Status, amount, handle, raw};

/// Stores each key's result, if there is room for results.
pub(super) fn report<R: Status>(results: &mut [MaybeUninit<i8>]) -> impl FnMut(usize, R) {
    |i, result| {
        if let Some(place) = results.get_mut(i) {
            place.write(result.status() as i8);
        }
    }
}

/// `cuckoo_insert` for each of `count` keys, several times faster. Returns the number inserted.
///
/// Unless `results` is null, it gets each key's own result. A batch places keys in an order of its
/// own, so near FULL it may refuse other keys than single calls would. Batches take up to 11 KB of
/// stack on a desktop. In firmware and kernels they are loops of single calls, to spare the stack.
/// On an error no key has been touched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert_many(
    filter: *mut CuckooFilter,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::write(filter)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.insert_many(keys, report(results))))
    })
}

/// `cuckoo_contains` for each key, as in `cuckoo_insert_many`. Returns the number of MAYBEs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains_many(
    filter: *const CuckooFilter,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::read(filter)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.contains_many(keys, report(results))))
    })
}

/// `cuckoo_remove` for each key, as in `cuckoo_insert_many`. Returns the number removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_remove_many(
    filter: *mut CuckooFilter,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::write(filter)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.remove_many(keys, report(results))))
    })
}

/// `cuckoo_insert_many` for integers, as in `cuckoo_insert_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert_many_u64(
    filter: *mut CuckooFilter,
    keys: *const u64,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::write(filter)?, raw::items(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.insert_many(keys, report(results))))
    })
}

/// `cuckoo_contains_many` for integers, as in `cuckoo_contains_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains_many_u64(
    filter: *const CuckooFilter,
    keys: *const u64,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::read(filter)?, raw::items(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.contains_many(keys, report(results))))
    })
}

/// `cuckoo_remove_many` for integers, as in `cuckoo_remove_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_remove_many_u64(
    filter: *mut CuckooFilter,
    keys: *const u64,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (filter, keys, results) = unsafe {
            (handle::write(filter)?, raw::items(keys, count)?, raw::output(results, count)?)
        };
        Ok(with_borrowed!(filter, |filter| filter.remove_many(keys, report(results))))
    })
}
