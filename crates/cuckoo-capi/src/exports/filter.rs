//! Making, opening and storing a filter.

use core::ffi::{c_char, c_int, c_void};

use crate::borrowed::{Borrowed, with_borrowed};
use crate::handle::{self, Access};
use crate::raw::{self, Buffer};
use crate::{CuckooFilter, CuckooParams, CuckooSink, CuckooStats, amount, describe, status};

/// Makes an empty filter in `buffer`, which needs `CUCKOO_BUFFER_SIZE(buckets, bits)` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_init(
    filter: *mut CuckooFilter,
    buffer: *mut c_void,
    size: usize,
    params: *const CuckooParams,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(filter, Access::Write, || {
            let params = raw::check(params, 1)?.read().parse()?;
            Ok(Borrowed::create(Buffer::for_table(buffer, size, &params)?, params)?)
        })
    })
}

/// Checks the image at the start of `image`, and uses it in place. After a change it opens again
/// only once `cuckoo_seal` has been called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_open(
    filter: *mut CuckooFilter,
    image: *mut c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(filter, Access::Write, || Ok(Borrowed::open(Buffer::new(image, size)?)?))
    })
}

/// Like `cuckoo_open`, for an image in flash or in a read-only mapping.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_open_read_only(
    filter: *mut CuckooFilter,
    image: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract. With this access `handle::write` fails, so `as_mut` is out of reach.
    status(|| unsafe {
        handle::open(filter, Access::Read, || Ok(Borrowed::open(Buffer::new(image, size)?)?))
    })
}

/// Like `cuckoo_open_read_only`, but it checks only the header and trusts the table, so it takes no
/// time. This is for an image that was checked before: damage can turn a MAYBE into a NO.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_open_trusted(
    filter: *mut CuckooFilter,
    image: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: as in `cuckoo_open_read_only`.
    status(|| unsafe {
        handle::open(filter, Access::Read, || {
            Ok(Borrowed::open_trusted(Buffer::new(image, size)?)?)
        })
    })
}

/// Turns the filter's own buffer into an image that is up to date, and returns the image's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_seal(filter: *mut CuckooFilter) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::write(filter) }?;
        Ok(with_borrowed!(filter, |filter| filter.seal().len()))
    })
}

/// Passes the filter's image to `sink`, in chunks of any size, without a copy of the table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_write_image(
    filter: *const CuckooFilter,
    sink: CuckooSink,
    context: *mut c_void,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, sink) = unsafe { (handle::read(filter)?, raw::sink(sink, context)?) };
        with_borrowed!(filter, |filter| filter.write_image(sink))
    })
}

/// Replaces the keys, the seed and the key mode with those of `image`, whose other parameters must
/// be the filter's. On an error the filter is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_restore(
    filter: *mut CuckooFilter,
    image: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, image) = unsafe { (handle::write(filter)?, raw::bytes(image, size)?) };
        Ok(with_borrowed!(filter, |filter| filter.restore(image))?)
    })
}

/// Removes every key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_clear(filter: *mut CuckooFilter) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::write(filter) }?;
        with_borrowed!(filter, |filter| filter.clear());
        Ok(())
    })
}

/// Bounds the time of an insert, at some cost in load. The default, and the most, is 500 kicks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_set_kick_limit(filter: *mut CuckooFilter, limit: u16) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::write(filter) }?;
        with_borrowed!(filter, |filter| filter.set_kick_limit(limit));
        Ok(())
    })
}

/// Returns the number of keys, counting each copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_len(filter: *const CuckooFilter) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let filter = unsafe { handle::read(filter) }?;
        Ok(with_borrowed!(filter, |filter| filter.len()))
    })
}

/// Fills in `stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_get_stats(
    filter: *const CuckooFilter,
    stats: *mut CuckooStats,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        let found = with_borrowed!(handle::read(filter)?, |filter| {
            CuckooStats::new(filter.params(), filter.len(), filter.capacity())?
        });
        raw::check(stats, 1)?.write(found);
        Ok(())
    })
}

/// Describes the result of a call. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn cuckoo_strerror(status: c_int) -> *const c_char {
    describe(status).as_ptr()
}
