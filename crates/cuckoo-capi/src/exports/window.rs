//! The filter that forgets.

use core::ffi::{c_int, c_void};

use cuckoo_core::{BufferWindow, Span};

use super::batch::report;
use crate::handle::{self, Access};
use crate::raw::{self, Buffer};
use crate::{
    CUCKOO_INVALID, Code, CuckooKey, CuckooParams, CuckooSink, CuckooWindow, Status, amount, status,
};

/// # Safety
///
/// The contract.
unsafe fn init(
    window: *mut CuckooWindow,
    buffer: *mut c_void,
    size: usize,
    params: *const CuckooParams,
    span: Span,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(window, Access::Write, || {
            let params = raw::check(params, 1)?.read().parse()?;
            Ok(BufferWindow::create_as(Buffer::for_table(buffer, size, &params)?, params, span)?)
        })
    })
}

/// Makes an empty window of the `last` keys that it accepts, in a `buffer` of
/// `CUCKOO_BUFFER_SIZE(buckets, bits)` bytes. A key among those always answers MAYBE, and is
/// forgotten a sixth of that count later.
///
/// `cuckoo plan --window` chooses the buckets, and too few are `CUCKOO_INVALID`. The `bits` are from
/// 11 to 32, and three of them are a key's age: 16 give an error rate under 0.1%. A window cannot be
/// compact, or hold domains or address ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_init(
    window: *mut CuckooWindow,
    buffer: *mut c_void,
    size: usize,
    params: *const CuckooParams,
    last: u32,
) -> c_int {
    // SAFETY: the contract.
    unsafe { init(window, buffer, size, params, Span::Last(last)) }
}

/// Like `cuckoo_window_init`, for the keys within so many of your `ticks`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_init_ticks(
    window: *mut CuckooWindow,
    buffer: *mut c_void,
    size: usize,
    params: *const CuckooParams,
    ticks: u32,
) -> c_int {
    // SAFETY: the contract.
    unsafe { init(window, buffer, size, params, Span::Within(ticks)) }
}

/// Checks a key and records it. Returns 1 if it is new, and 0 for MAYBE, which renews it: it takes
/// no second slot, but counts as the latest key. On `CUCKOO_FULL` the key is new but not recorded,
/// and no byte has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_insert(
    window: *mut CuckooWindow,
    key: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { Ok(handle::write(window)?.insert(raw::bytes(key, size)?).status()) })
}

/// Like `cuckoo_window_insert`, but a key that is not new changes nothing. So no flood of replayed
/// packets can push others out of the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_insert_if_absent(
    window: *mut CuckooWindow,
    key: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (window, key) = unsafe { (handle::write(window)?, raw::bytes(key, size)?) };
        Ok(window.insert_if_absent(key).status())
    })
}

/// Returns `CUCKOO_MAYBE` or `CUCKOO_NO`, and does not record the key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_contains(
    window: *const CuckooWindow,
    key: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { Ok(handle::read(window)?.contains(raw::bytes(key, size)?)) })
}

/// `cuckoo_window_insert` for an integer, as in `cuckoo_insert_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_insert_u64(window: *mut CuckooWindow, key: u64) -> c_int {
    // SAFETY: the contract.
    status(|| Ok(unsafe { handle::write(window) }?.insert(key).status()))
}

/// `cuckoo_window_contains` for an integer, as in `cuckoo_insert_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_contains_u64(
    window: *const CuckooWindow,
    key: u64,
) -> c_int {
    // SAFETY: the contract.
    status(|| Ok(unsafe { handle::read(window) }?.contains(key)))
}

/// `cuckoo_window_insert` for each key, as in `cuckoo_insert_many`. Returns the number of new keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_insert_many(
    window: *mut CuckooWindow,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (window, keys, results) = unsafe {
            (handle::write(window)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(window.insert_many(keys, report(results)))
    })
}

/// `cuckoo_window_insert_many` for integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_insert_many_u64(
    window: *mut CuckooWindow,
    keys: *const u64,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (window, keys, results) = unsafe {
            (handle::write(window)?, raw::items(keys, count)?, raw::output(results, count)?)
        };
        Ok(window.insert_many(keys, report(results)))
    })
}

/// `cuckoo_window_contains` for each key, as in `cuckoo_insert_many`. Returns the number of MAYBEs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_contains_many(
    window: *const CuckooWindow,
    keys: *const CuckooKey,
    count: usize,
    results: *mut i8,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (window, keys, results) = unsafe {
            (handle::read(window)?, raw::keys(keys, count)?, raw::output(results, count)?)
        };
        Ok(window.contains_many(keys, report(results)))
    })
}

/// Lets so many ticks pass. This sweeps a part of the table, or after a long silence all of it. A
/// window by count gives `CUCKOO_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_tick(window: *mut CuckooWindow, ticks: u64) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let window = unsafe { handle::write(window) }?;
        let Span::Within(_) = window.span() else { return Err(Code(CUCKOO_INVALID)) };
        window.tick(ticks);
        Ok(())
    })
}

/// Bounds the time of an insert. Give `cuckoo plan --window` the same `--kick-limit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_set_kick_limit(
    window: *mut CuckooWindow,
    limit: u16,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { handle::write(window) }.map(|window| window.set_kick_limit(limit)))
}

/// Forgets every key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_clear(window: *mut CuckooWindow) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { handle::write(window) }.map(BufferWindow::clear))
}

/// `cuckoo_open` for a window's image, which has its span and the ages of its keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_open(
    window: *mut CuckooWindow,
    image: *mut c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(window, Access::Write, || {
            Ok(BufferWindow::open_as(Buffer::new(image, size)?)?)
        })
    })
}

/// `cuckoo_seal` for a window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_seal(window: *mut CuckooWindow) -> isize {
    // SAFETY: the contract.
    amount(|| Ok(unsafe { handle::write(window) }?.seal().len()))
}

/// `cuckoo_write_image` for a window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_write_image(
    window: *const CuckooWindow,
    sink: CuckooSink,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { handle::read(window)?.write_image(raw::sink(sink, context)?) })
}

/// `cuckoo_restore` for a window. An image with another span is `CUCKOO_WRONG_SIZE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_window_restore(
    window: *mut CuckooWindow,
    image: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { Ok(handle::write(window)?.restore(raw::bytes(image, size)?)?) })
}
