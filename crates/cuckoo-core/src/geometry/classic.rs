//! The textbook's placement, which also says where each fingerprint goes and who is kicked.

use super::{Fingerprint, Geometry, Placement};
use crate::{Params, SLOTS};

#[derive(Clone, Copy, Debug)]
pub struct ClassicGeometry {
    /// A power of two.
    buckets: u32,
}

impl Geometry for ClassicGeometry {
    #[inline(always)]
    fn new(params: &Params) -> Self {
        Self { buckets: params.buckets as u32 }
    }

    #[inline(always)]
    fn placement(&self) -> Placement {
        Placement::Classic
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.buckets
    }

    #[inline(always)]
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Fingerprint, u32) {
        ((hash as u8).max(1).into(), (hash >> 32) as u32 & (self.buckets - 1))
    }

    #[inline(always)]
    fn refuge(&self, bucket: u32, fingerprint: Fingerprint) -> u32 {
        bucket ^ fingerprint.wrapping_mul(0x5bd1_e995) & (self.buckets - 1)
    }

    #[inline(always)]
    fn balances(&self) -> bool {
        false
    }

    #[inline(always)]
    fn prescribed_victim(&self, kick: u16) -> Option<u8> {
        Some((kick % SLOTS as u16) as u8)
    }
}
