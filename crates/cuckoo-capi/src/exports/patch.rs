//! Patches, applied as they arrive.

use core::ffi::{c_int, c_void};

use cuckoo_core::patch::{Outcome, Patcher};

use crate::handle::{self, Access};
use crate::raw::{self, Buffer};
use crate::{CUCKOO_ALREADY_APPLIED, CUCKOO_OK, CuckooPatcher, CuckooReader, CuckooWriter, status};

/// Prepares for a patch from `cuckoo diff`. The patcher makes the new image in `block`, one piece
/// at a time, so its `size` is that of each read and write. Any size but 0 will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_patch_init(
    patcher: *mut CuckooPatcher,
    block: *mut c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(patcher, Access::Write, || Ok(Patcher::new(Buffer::block(block, size)?)))
    })
}

/// Takes the next chunk of the patch, of any size. It reads the old image with `read_old`, and
/// passes the new one to `write_new` in order, which must put it in another place. Only the last
/// block can be short. Nothing is written if the patch is for another image.
///
/// Bytes after the end of the patch are ignored. Once this has failed on the patch or in a
/// callback, start again with `cuckoo_patch_init`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_patch_feed(
    patcher: *mut CuckooPatcher,
    chunk: *const c_void,
    size: usize,
    read_old: CuckooReader,
    write_new: CuckooWriter,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        let (read, write) = (raw::reader(read_old, context)?, raw::writer(write_new, context)?);
        handle::write(patcher)?.feed(raw::bytes(chunk, size)?, read, write)
    })
}

/// Says how it went, once no more of the patch will come. Only after `CUCKOO_OK` is there a whole
/// new image. `CUCKOO_ALREADY_APPLIED` means that nothing was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_patch_finish(patcher: *const CuckooPatcher) -> c_int {
    status(|| {
        // SAFETY: the contract.
        Ok(match unsafe { handle::read(patcher) }?.finish()? {
            Outcome::Applied => CUCKOO_OK,
            Outcome::AlreadyApplied => CUCKOO_ALREADY_APPLIED,
        })
    })
}
