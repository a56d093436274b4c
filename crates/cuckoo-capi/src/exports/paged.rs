//! Lookups in an image that is not in memory.

use core::ffi::{c_char, c_int, c_void};

use cuckoo_core::Key;
use cuckoo_core::paged::PagedFilter;

use super::kinds::{address, domain};
use crate::handle::{self, Access};
use crate::{Code, CuckooPaged, CuckooReader, raw, status};

/// Prepares lookups in an image that cannot be addressed, such as one in SPI flash, from its first
/// `CUCKOO_HEADER_SIZE` bytes. It trusts the table, so check that once with `cuckoo_verify_feed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_paged_open_trusted(
    paged: *mut CuckooPaged,
    header: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        handle::open(paged, Access::Read, || {
            Ok(PagedFilter::open_trusted_as(raw::bytes(header, size)?)?)
        })
    })
}

/// `cuckoo_contains`, where `read` fetches each bucket, which is at most 16 bytes at any offset. If
/// it fails, the result is `CUCKOO_READ_FAILED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_paged_contains(
    paged: *const CuckooPaged,
    key: *const c_void,
    size: usize,
    read: CuckooReader,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { contains(paged, raw::bytes(key, size)?, read, context) })
}

/// `cuckoo_contains_u64`, as in `cuckoo_paged_contains`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_paged_contains_u64(
    paged: *const CuckooPaged,
    key: u64,
    read: CuckooReader,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { contains(paged, key, read, context) })
}

/// `cuckoo_contains_ip`, as in `cuckoo_paged_contains`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_paged_contains_ip(
    paged: *const CuckooPaged,
    octets: *const c_void,
    size: usize,
    read: CuckooReader,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe { contains(paged, address(raw::bytes(octets, size)?)?, read, context) })
}

/// `cuckoo_contains_domain`, as in `cuckoo_paged_contains`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_paged_contains_domain(
    paged: *const CuckooPaged,
    name: *const c_char,
    size: usize,
    read: CuckooReader,
    context: *mut c_void,
) -> c_int {
    // SAFETY: the contract.
    status(|| unsafe {
        let key_mode = handle::read(paged)?.params().key_mode;
        contains(paged, domain(raw::bytes(name.cast(), size)?, key_mode)?, read, context)
    })
}

/// # Safety
///
/// The contract.
unsafe fn contains(
    paged: *const CuckooPaged,
    key: impl Key,
    read: CuckooReader,
    context: *mut c_void,
) -> Result<bool, Code> {
    // SAFETY: the contract.
    unsafe { handle::read(paged)?.contains(key, raw::reader(read, context)?) }
}
