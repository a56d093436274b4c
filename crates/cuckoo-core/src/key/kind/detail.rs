//! What a filter records about its entries, and what follows from that for its error rate.

use super::{MIN_DIGEST, domain, family};
use crate::{Error, Field, KeyMode, Params};

/// The value of [`Params::detail`]: 96 bits, numbered from the lowest of the first byte.
///
/// | key mode | meaning |
/// | --- | --- |
/// | `Domains` | bit 0 is [`SUBDOMAINS`]; bit *n*: a name of *n* labels covers those under it, with bit 95 for any more |
/// | `Addresses` | bit *n* below 32: there is an IPv4 range of that length; bit 32 + *n*: an IPv6 range of length 2*n* or 2*n* + 1 |
/// | `Digests` | the first byte is their length |
/// | any other | all zero |
pub type Detail = [u8; 12];

/// The detail of an empty filter of domains, in which every entry covers the names under it.
pub const SUBDOMAINS: Detail = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// The first 32 bits of a detail, and the other 64.
#[inline(always)]
pub(super) const fn split(detail: &Detail) -> (u32, u64) {
    let [a, b, c, d, rest @ ..] = *detail;
    (u32::from_le_bytes([a, b, c, d]), u64::from_le_bytes(rest))
}

#[inline(always)]
pub(super) fn has(detail: &Detail, bit: usize) -> bool {
    detail.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
}

#[inline(always)]
pub(super) fn set(detail: &mut Detail, bit: usize) {
    if let Some(byte) = detail.get_mut(bit / 8) {
        *byte |= 1 << (bit % 8);
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u8> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as u8);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Whether a filter of this mode can have this detail.
#[inline]
pub const fn is_valid(mode: KeyMode, detail: &Detail) -> bool {
    let (low, high) = split(detail);
    match mode {
        KeyMode::Domains | KeyMode::Addresses => true,
        KeyMode::Digests => low >= MIN_DIGEST as u32 && low <= u8::MAX as u32 && high == 0,
        _ => low == 0 && high == 0,
    }
}

/// The most probes of one query that can give a false positive, which multiplies the error rate.
/// A probe for a broad entry does not count, as it would take four false positives at once.
#[inline]
pub const fn probes(mode: KeyMode, detail: &Detail) -> u32 {
    match mode {
        KeyMode::Domains => domain::probes(detail),
        KeyMode::Addresses => family::probes(detail),
        _ => 1,
    }
}

/// `ours`, with the key mode and the detail that also find the keys of `theirs`. More probes raise
/// the error rate, unless the caller widens the fingerprints.
///
/// # Errors
///
/// [`Error::Mismatch`] if no key mode finds the keys of both.
pub fn unite(ours: &Params, theirs: &Params) -> Result<Params, Error> {
    use KeyMode::{Digests, Domains, Hex, Trimmed, Verbatim};
    let (key_mode, detail) = match (ours.key_mode, theirs.key_mode) {
        (Digests, Digests) if ours.detail == theirs.detail => (Digests, ours.detail),
        (Hex | Digests, Hex | Digests) => (Hex, Detail::default()),
        // Trimmed keys are found as they are, while a verbatim one may not survive trimming.
        (Trimmed, Verbatim) | (Verbatim, Trimmed) => (Verbatim, Detail::default()),
        (Domains, Domains) if has(&ours.detail, 0) != has(&theirs.detail, 0) => {
            return Err(Error::Mismatch(Field::KeyMode));
        }
        (mode, other) if mode == other => {
            let mut detail = ours.detail;
            detail.iter_mut().zip(theirs.detail).for_each(|(ours, theirs)| *ours |= theirs);
            (mode, detail)
        }
        _ => return Err(Error::Mismatch(Field::KeyMode)),
    };
    Ok(Params { key_mode, detail, ..*ours })
}
