//! The placement for a table of any even size.

use super::scale::{scale32, scale64};
use super::{Fingerprint, Geometry, Placement, fingerprint_mask};
use crate::Params;
use crate::compat::select_unpredictable;

#[derive(Clone, Copy, Debug)]
pub struct Standard {
    buckets: u32,
    mask: Fingerprint,
}

impl Geometry for Standard {
    #[inline(always)]
    fn new(params: &Params) -> Self {
        Self { buckets: params.buckets as u32, mask: fingerprint_mask(params.bits) }
    }

    #[inline(always)]
    fn placement(&self) -> Placement {
        Placement::Standard
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.buckets
    }

    #[inline(always)]
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Fingerprint, u32) {
        ((hash as u32 & self.mask).max(1), scale64::<IN_VECTOR>(hash, self.buckets))
    }

    #[inline(always)]
    fn refuge(&self, bucket: u32, fingerprint: Fingerprint) -> u32 {
        reflect(bucket, fingerprint, self.buckets)
    }
}

/// `(offset - bucket) mod buckets`, which undoes itself for any table size. The size is even and
/// the offset odd, so one of a key's buckets is even and the other odd.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub fn reflect(bucket: u32, fingerprint: Fingerprint, buckets: u32) -> u32 {
    let offset = scale32(mix(fingerprint), buckets) | 1;
    let (difference, is_negative) = offset.overflowing_sub(bucket);
    select_unpredictable(is_negative, difference.wrapping_add(buckets), difference)
}

/// Scrambles a value into the high bits. With a single multiplication the offsets of narrow
/// fingerprints would be evenly spaced, which costs about a point of load.
#[inline(always)]
pub fn mix(value: u32) -> u32 {
    value.wrapping_mul(0x9e37_79b1) ^ value.wrapping_mul(0x85eb_ca6b)
}
