//! Which two buckets a hash may live in.

use core::hint::select_unpredictable;

use super::Growing;
use super::scale::{scale32, scale64};
use crate::SLOTS;
use crate::bucket::{Fingerprint, low_bits};

/// How a hash becomes a fingerprint and two buckets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Placement {
    /// For any even number of buckets. Fills to about 97%.
    #[default]
    Standard,
    /// The textbook's, for a power of two of buckets, 8-bit fingerprints and Murmur3.
    Classic,
    /// Like `Standard`, but the table can double without its keys. Each doubling moves one bit
    /// from every fingerprint into its bucket number.
    Growing {
        /// How often the table has doubled.
        doublings: u8,
        /// How often it still can.
        doublings_left: u8,
    },
}

/// Where a key belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Spot {
    /// What stands for the key in the table. Never 0.
    pub fingerprint: u32,
    /// The key's first bucket.
    pub first: u32,
    /// Its other bucket.
    pub second: u32,
}

/// The dimensions of a table.
#[derive(Clone, Copy)]
pub struct Shape {
    pub buckets: u32,
    pub bits: u32,
}

/// Evaluates `$body` in a branch for each kind of placement, so that it has none within it, which
/// would keep it from vectorising.
macro_rules! with_constant {
    ($placement:expr, |$constant:ident| $body:expr) => {
        match $placement {
            $constant @ $crate::Placement::Standard => $body,
            $constant @ $crate::Placement::Classic => $body,
            $constant @ $crate::Placement::Growing { .. } => $body,
        }
    };
}
pub(crate) use with_constant;

impl Placement {
    #[inline(always)]
    pub(crate) fn locate<const IN_VECTOR: bool>(self, hash: u64, shape: Shape) -> Spot {
        let fingerprint = low_bits(hash, shape.bits).max(1);
        let (fingerprint, first) = match self {
            Self::Standard => (fingerprint, scale64::<IN_VECTOR>(hash, shape.buckets)),
            Self::Classic => (fingerprint, (hash >> 32) as u32 & (shape.buckets - 1)),
            Self::Growing { doublings, doublings_left } => {
                Growing::new(doublings, doublings_left, shape).locate::<IN_VECTOR>(hash)
            }
        };
        Spot { fingerprint, first, second: self.alternate(first, fingerprint, shape) }
    }

    /// The other bucket of a fingerprint that is in `bucket`. This is its own inverse.
    #[inline(always)]
    pub(crate) fn alternate(self, bucket: u32, fingerprint: Fingerprint, shape: Shape) -> u32 {
        match self {
            Self::Standard => reflect(bucket, fingerprint, shape.buckets),
            Self::Classic => bucket ^ fingerprint.wrapping_mul(0x5bd1_e995) & (shape.buckets - 1),
            Self::Growing { doublings, doublings_left } => {
                Growing::new(doublings, doublings_left, shape).alternate(bucket, fingerprint)
            }
        }
    }

    /// [`alternate`](Self::alternate) for a whole bucket, which asks for the placement once.
    #[inline(always)]
    pub(crate) fn alternates(
        self,
        bucket: u32,
        residents: [u32; SLOTS],
        shape: Shape,
    ) -> [u32; SLOTS] {
        let [a, b, c, d] = residents;
        with_constant!(self, |placement| [
            placement.alternate(bucket, a, shape),
            placement.alternate(bucket, b, shape),
            placement.alternate(bucket, c, shape),
            placement.alternate(bucket, d, shape),
        ])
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
