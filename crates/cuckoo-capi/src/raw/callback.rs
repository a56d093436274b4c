//! Turns C's callbacks into closures.

use core::ffi::{c_int, c_void};

use crate::{CUCKOO_NULL, CUCKOO_READ_FAILED, CUCKOO_SINK_FAILED, Code};

/// Takes the next `size` bytes of an image, and returns 0, or anything else to stop. It must
/// return, and must not change the filter.
pub type CuckooSink =
    Option<unsafe extern "C" fn(context: *mut c_void, chunk: *const c_void, size: usize) -> c_int>;

/// # Safety
///
/// `sink` is null, or can be called with `context` and any chunk while the result is in use.
pub unsafe fn sink(
    sink: CuckooSink,
    context: *mut c_void,
) -> Result<impl Fn(&[u8]) -> Result<(), Code>, Code> {
    let sink = sink.ok_or(Code(CUCKOO_NULL))?;
    Ok(move |chunk: &[u8]| {
        // SAFETY: the chunk is valid during the call, and the caller answers for the rest.
        let returned = unsafe { sink(context, chunk.as_ptr().cast(), chunk.len()) };
        outcome(returned, CUCKOO_SINK_FAILED)
    })
}

/// Fills `into` with the `size` bytes at `offset` from the start of an image, and returns 0, or
/// anything else if it cannot.
pub type CuckooReader = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: usize,
        into: *mut c_void,
        size: usize,
    ) -> c_int,
>;

/// # Safety
///
/// As for [`sink`].
pub unsafe fn reader(
    reader: CuckooReader,
    context: *mut c_void,
) -> Result<impl Fn(usize, &mut [u8]) -> Result<(), Code>, Code> {
    let reader = reader.ok_or(Code(CUCKOO_NULL))?;
    Ok(move |offset, into: &mut [u8]| {
        // SAFETY: `into` is writable during the call, and the caller answers for the rest.
        let returned = unsafe { reader(context, offset, into.as_mut_ptr().cast(), into.len()) };
        outcome(returned, CUCKOO_READ_FAILED)
    })
}

/// Stores `size` bytes at `offset` from the start of an image, and returns 0, or anything else if
/// it cannot.
pub type CuckooWriter = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: usize,
        bytes: *const c_void,
        size: usize,
    ) -> c_int,
>;

/// # Safety
///
/// As for [`sink`].
pub unsafe fn writer(
    writer: CuckooWriter,
    context: *mut c_void,
) -> Result<impl Fn(usize, &[u8]) -> Result<(), Code>, Code> {
    let writer = writer.ok_or(Code(CUCKOO_NULL))?;
    Ok(move |offset, bytes: &[u8]| {
        // SAFETY: the bytes are valid during the call, and the caller answers for the rest.
        let returned = unsafe { writer(context, offset, bytes.as_ptr().cast(), bytes.len()) };
        outcome(returned, CUCKOO_SINK_FAILED)
    })
}

/// What a callback returned, with `failure` as the code for anything but 0.
#[inline]
fn outcome(returned: c_int, failure: c_int) -> Result<(), Code> {
    if returned == 0 { Ok(()) } else { Err(Code(failure)) }
}
