//! IP addresses and domain names as keys.

use core::ffi::{c_char, c_int, c_void};
use core::net::IpAddr;

use cuckoo_core::KeyMode;
use cuckoo_core::kind::Domain;

use crate::borrowed::with_borrowed;
use crate::{CUCKOO_BAD_KEY, CUCKOO_WRONG_KEYS, Code, CuckooFilter, Status, handle, raw, status};

/// The address that has these octets.
pub(super) fn address(octets: &[u8]) -> Result<IpAddr, Code> {
    if let Ok(v4) = <[u8; 4]>::try_from(octets) {
        return Ok(v4.into());
    }
    <[u8; 16]>::try_from(octets).map(IpAddr::from).map_err(|_| Code(CUCKOO_BAD_KEY))
}

/// Passes a name on, if a filter in this mode can answer for it.
pub(super) fn domain(name: &[u8], key_mode: KeyMode) -> Result<&[u8], Code> {
    if key_mode != KeyMode::Domains {
        return Err(Code(CUCKOO_WRONG_KEYS));
    }
    Domain::parse(name)?;
    Ok(name)
}

/// `cuckoo_insert` for an IP address: its 4 or 16 octets, in network order. In a filter of text it
/// stands for its usual spelling, such as `192.0.2.7` or `2001:db8::7`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_insert_ip(
    filter: *mut CuckooFilter,
    octets: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) =
            unsafe { (handle::write(filter)?, address(raw::bytes(octets, size)?)?) };
        Ok(with_borrowed!(filter, |filter| filter.insert(key).status()))
    })
}

/// `cuckoo_contains` for an address, as in `cuckoo_insert_ip`. In a filter from
/// `cuckoo build --ips`, a listed range that covers it counts too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains_ip(
    filter: *const CuckooFilter,
    octets: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) = unsafe { (handle::read(filter)?, address(raw::bytes(octets, size)?)?) };
        Ok(with_borrowed!(filter, |filter| filter.contains(key).status()))
    })
}

/// `cuckoo_remove` for an address, as in `cuckoo_insert_ip`. A range that covers it stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_remove_ip(
    filter: *mut CuckooFilter,
    octets: *const c_void,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, key) =
            unsafe { (handle::write(filter)?, address(raw::bytes(octets, size)?)?) };
        Ok(with_borrowed!(filter, |filter| filter.remove(key).status()))
    })
}

/// `cuckoo_contains` for a filter from `cuckoo build --domains`, with an error for what it cannot
/// answer: `CUCKOO_UNICODE_NAME`, `CUCKOO_BAD_KEY`, or `CUCKOO_WRONG_KEYS` for any other filter.
/// Case, a trailing dot, a port and a URL around the name do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuckoo_contains_domain(
    filter: *const CuckooFilter,
    name: *const c_char,
    size: usize,
) -> c_int {
    status(|| {
        // SAFETY: the contract.
        let (filter, name) = unsafe { (handle::read(filter)?, raw::bytes(name.cast(), size)?) };
        with_borrowed!(filter, |filter| {
            Ok(filter.contains(domain(name, filter.params().key_mode)?))
        })
    })
}
