//! Checking, restoring and writing an image a chunk at a time.

use core::ffi::{c_int, c_void};

use cuckoo_core::paged::Verifier;

use crate::borrowed::with_borrowed;
use crate::handle::{self, Access};
use crate::raw::{self, Buffer};
use crate::{CuckooExport, CuckooFilter, CuckooImport, CuckooSink, CuckooVerifier, amount, status};

/// Prepares to check an image that comes in chunks, as `cuckoo_open` would in one go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_verify_init(verifier: *mut CuckooVerifier) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { handle::open(verifier, Access::Write, || Ok(Verifier::default())) })
}

/// Takes the next chunk, of any size. Returns how many more bytes are needed, which is 0 only at
/// the end of the image. Bytes after that are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_verify_feed(
    verifier: *mut CuckooVerifier,
    chunk: *const c_void,
    size: usize,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (verifier, chunk) = unsafe { (handle::write(verifier)?, raw::bytes(chunk, size)?) };
        verifier.update(chunk)?;
        Ok(verifier.missing())
    })
}

/// Returns the size of the image if it is whole, or else what is wrong with it. This closes the
/// handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_verify_finish(verifier: *mut CuckooVerifier) -> isize {
    // SAFETY: the contract.
    amount(|| Ok(unsafe { handle::close(verifier) }?.finish()?.params.image_len()?))
}

/// Prepares a `cuckoo_restore` from an image that comes in chunks. Make no other call on the filter
/// until `cuckoo_import_finish`, which must follow even if no more chunks come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_import_init(
    state: *mut CuckooImport,
    filter: *mut CuckooFilter,
) -> c_int {
    // SAFETY: the contract, by which the filter is left alone until the import is closed.
    status(|| unsafe {
        handle::open(state, Access::Write, || Ok(handle::write(filter)?.restore_chunks()))
    })
}

/// Takes the next chunk, as `cuckoo_verify_feed` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_import_feed(
    state: *mut CuckooImport,
    chunk: *const c_void,
    size: usize,
) -> isize {
    amount(|| {
        // SAFETY: the contract.
        let (restorer, chunk) = unsafe { (handle::write(state)?, raw::bytes(chunk, size)?) };
        Ok(with_borrowed!(Restoring: restorer, |it| it.update(chunk).map(|()| it.missing()))?)
    })
}

/// Returns `CUCKOO_OK` if the filter now holds the image. After an error in the image's header the
/// filter is unchanged, and after any other it is empty. This closes the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_import_finish(state: *mut CuckooImport) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let restorer = unsafe { handle::close(state) }?;
        Ok(with_borrowed!(Restoring: restorer, |it| it.finish())?)
    })
}

/// Prepares a `cuckoo_write_image` in steps, whose chunks are made in `block` and have its `size`,
/// but for the last. The filter must not change while the export is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_export_init(
    state: *mut CuckooExport,
    filter: *const CuckooFilter,
    block: *mut c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract, by which the filter holds still for as long as the export is in use.
    status(|| unsafe {
        handle::open(state, Access::Write, || {
            let chunks = with_borrowed!(handle::read(filter)?, |filter| filter.image_chunks());
            Ok((chunks, Buffer::block(block, size)?))
        })
    })
}

/// Goes through one block's worth of the table, and calls `sink` at most once. Returns 1 while
/// there is more to do, and `CUCKOO_OK` at the end. An error of the sink closes the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_export_step(
    state: *mut CuckooExport,
    sink: CuckooSink,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        let ((chunks, block), sink) = (handle::write(state)?, raw::sink(sink, context)?);
        match chunks.next(block.as_mut()) {
            None => Ok(false),
            Some([]) => Ok(true),
            Some(chunk) => sink(chunk).map(|()| true).inspect_err(|_| _ = handle::close(state)),
        }
    })
}
