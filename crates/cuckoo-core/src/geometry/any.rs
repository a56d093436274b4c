//! The placement that is chosen at run time.

use super::{ClassicGeometry, Fingerprint, Geometry, Growing, Placement, Spot, Spots, Standard};
use crate::Params;
use crate::compat::cold_path;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum AnyGeometry {
    Standard(Standard),
    Growing(Growing),
    Classic(ClassicGeometry),
}

/// Makes the choice outside `$body`, because a branch within a loop keeps it from vectorising.
macro_rules! chosen {
    ($any:expr, |$geometry:ident| $body:expr) => {
        match $any {
            Self::Standard($geometry) => $body,
            other => {
                // A caller's loop keeps its registers for the usual case.
                cold_path();
                match other {
                    Self::Growing($geometry) => $body,
                    Self::Classic($geometry) => $body,
                    Self::Standard($geometry) => $body,
                }
            }
        }
    };
}

impl Geometry for AnyGeometry {
    fn new(params: &Params) -> Self {
        match params.placement {
            Placement::Standard => Self::Standard(Geometry::new(params)),
            Placement::Classic => Self::Classic(Geometry::new(params)),
            Placement::Growing { .. } | Placement::Grown { .. } => {
                Self::Growing(Geometry::new(params))
            }
        }
    }

    #[inline]
    fn placement(&self) -> Placement {
        chosen!(self, |geometry| geometry.placement())
    }

    #[inline]
    fn buckets(&self) -> u32 {
        chosen!(self, |geometry| geometry.buckets())
    }

    #[inline(always)]
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Fingerprint, u32) {
        chosen!(self, |geometry| geometry.start::<IN_VECTOR>(hash))
    }

    #[inline(always)]
    fn refuge(&self, bucket: u32, fingerprint: Fingerprint) -> u32 {
        chosen!(self, |geometry| geometry.refuge(bucket, fingerprint))
    }

    #[inline(always)]
    fn locate(&self, hash: u64) -> Spot {
        chosen!(self, |geometry| geometry.locate(hash))
    }

    #[inline(always)]
    fn locate_many<const N: usize>(&self, hashes: &[u64; N], spots: &mut Spots<N>) {
        chosen!(self, |geometry| geometry.locate_many(hashes, spots));
    }

    #[inline(always)]
    fn refuges(&self, buckets: [u32; 2], residents: [Fingerprint; 8]) -> [u32; 8] {
        chosen!(self, |geometry| geometry.refuges(buckets, residents))
    }

    #[inline(always)]
    fn balances(&self) -> bool {
        chosen!(self, |geometry| geometry.balances())
    }

    #[inline(always)]
    fn prescribed_victim(&self, kick: u16) -> Option<u8> {
        chosen!(self, |geometry| geometry.prescribed_victim(kick))
    }
}
