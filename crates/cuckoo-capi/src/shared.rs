//! A shared filter in a buffer of C's.

use core::sync::atomic::AtomicU32;

use cuckoo_core::{Params, Shared};

use crate::features::{Layout, Scheme};
use crate::{CUCKOO_BUSY, CUCKOO_TOO_SHORT, CUCKOO_WRONG_LAYOUT, Code};

pub type AnyShared = Shared<'static, Layout, Scheme>;

/// An empty filter for a buffer of `size` bytes, from which it takes a number of `words`. It is
/// inlined to build the filter in its handle, since each copy would take over 1 KB of stack.
#[inline(always)]
pub fn create(
    params: Params,
    size: usize,
    words: impl FnOnce(usize) -> Result<&'static mut [AtomicU32], Code>,
) -> Result<AnyShared, Code> {
    let needed = params.image_len()?;
    // Any other layout takes more words than `CUCKOO_BUFFER_SIZE` has.
    if params.compact || !matches!(params.bits, 8 | 16 | 32) {
        return Err(Code(CUCKOO_WRONG_LAYOUT));
    }
    if size < needed {
        return Err(Code(CUCKOO_TOO_SHORT));
    }
    Ok(Shared::create(words(AnyShared::words_for(&params)?)?, params)?)
}

/// The filter's writer, for the length of one call.
#[inline]
pub fn writer(shared: &AnyShared) -> Result<cuckoo_core::Writer<'_, Layout, Scheme>, Code> {
    shared.try_writer().ok_or(Code(CUCKOO_BUSY))
}
