//! The shared filter.

use core::ffi::{c_int, c_void};

use super::batch::report;
use crate::handle::{self, Access};
use crate::shared::{create, writer};
use crate::{CuckooKey, CuckooParams, CuckooShared, CuckooSink, CuckooStats, amount, raw, status};

/// Makes an empty shared filter in `buffer`, which needs `CUCKOO_BUFFER_SIZE(buckets, bits)` bytes
/// and the alignment of `uint32_t`. It takes plain buckets of 8, 16 or 32 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_init(
    shared: *mut CuckooShared,
    buffer: *mut c_void,
    size: usize,
    params: *const CuckooParams,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(shared, Access::Write, || {
            let params = raw::check(params, 1)?.read().parse()?;
            create(params, size, |len| raw::zeroed_words(buffer, len))
        })
    })
}

/// A reader. See `cuckoo_contains`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_contains(
    shared: *const CuckooShared,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (shared, key) = unsafe { (handle::read(shared)?, raw::bytes(key, size)?) };
        Ok(shared.contains(key))
    })
}

/// A reader. See `cuckoo_contains_many`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_contains_many(
    shared: *const CuckooShared,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (shared, keys, results) = unsafe {
            (handle::read(shared)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(shared.contains_many(keys, report(results)))
    })
}

/// A reader. See `cuckoo_len`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_len(shared: *const CuckooShared) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let shared = unsafe { handle::read(shared) }?;
        Ok(shared.len())
    })
}

/// A reader. See `cuckoo_get_stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_get_stats(
    shared: *const CuckooShared,
    stats: *mut CuckooStats,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        let shared = handle::read(shared)?;
        let found = CuckooStats::new(shared.params(), shared.len(), shared.capacity())?;
        raw::check(stats, 1)?.write(found);
        Ok(())
    })
}

/// A writer. See `cuckoo_insert`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_insert(
    shared: *mut CuckooShared,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (shared, key) = unsafe { (handle::read(shared)?, raw::bytes(key, size)?) };
        Ok(writer(shared)?.insert(key))
    })
}

/// A writer. See `cuckoo_remove`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_remove(
    shared: *mut CuckooShared,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (shared, key) = unsafe { (handle::read(shared)?, raw::bytes(key, size)?) };
        Ok(writer(shared)?.remove(key))
    })
}

/// A writer. See `cuckoo_clear`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_clear(shared: *mut CuckooShared) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let shared = unsafe { handle::read(shared) }?;
        writer(shared)?.clear();
        Ok(())
    })
}

/// See `cuckoo_set_kick_limit`. It applies from the next insert on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_set_kick_limit(
    shared: *mut CuckooShared,
    limit: u16,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { handle::read(shared) }.map(|shared| shared.set_kick_limit(limit)))
}

/// A writer, so that the table holds still. See `cuckoo_write_image`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_write_image(
    shared: *mut CuckooShared,
    sink: CuckooSink,
    context: *mut c_void,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (shared, sink) = unsafe { (handle::read(shared)?, raw::sink(sink, context)?) };
        writer(shared)?.write_image(sink)
    })
}

/// A writer. See `cuckoo_restore`. This ends the old keys and then adds the new, so a lookup that
/// runs meanwhile may miss both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_shared_restore(
    shared: *mut CuckooShared,
    image: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (shared, image) = unsafe { (handle::read(shared)?, raw::bytes(image, size)?) };
        Ok(writer(shared)?.restore(image)?)
    })
}
