//! The placement under which a table can double without its keys.
//!
//! ```text
//! hash    [ root bucket ....... | spent bits | spare bits | lasting bits ]
//!                                            '------- fingerprint -------'
//! bucket  [ root bucket | spent bits, twisted if the root is odd ]
//! ```
//!
//! A doubling spends the top spare bit: it leaves the fingerprint and joins the bucket number. So
//! two keys look alike after a doubling exactly if they did before. Answers do not change, and
//! removal stays as safe as in a fixed table.

use super::scale::scale64;
use super::standard::{mix, reflect};
use super::{Fingerprint, Geometry, Placement, fingerprint_mask};
use crate::Params;

#[derive(Clone, Copy, Debug)]
pub struct Growing {
    placement: Placement,
    /// The number of buckets before the first doubling.
    roots: u32,
    /// How many bits are spent, and where they start in the hash.
    spent: u32,
    spent_from: u32,
    mask: Fingerprint,
    /// The fingerprint bits that no doubling takes.
    lasting: Fingerprint,
}

impl Geometry for Growing {
    fn new(&Params { placement, buckets, bits, .. }: &Params) -> Self {
        let [spent, spare, shed] = match placement {
            Placement::Growing { doublings, doublings_left } => [doublings, doublings_left, 0],
            Placement::Grown { doublings, shed } => [doublings, 0, shed],
            _ => [0; 3],
        }
        .map(u32::from);
        let (mask, lasting) = (fingerprint_mask(bits), fingerprint_mask(bits - spare));
        let roots = buckets as u32 >> spent;
        Self { placement, roots, spent, spent_from: bits + shed, mask, lasting }
    }

    #[inline(always)]
    fn placement(&self) -> Placement {
        self.placement
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.roots << self.spent
    }

    #[inline(always)]
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Fingerprint, u32) {
        let fingerprint = hash as u32 & self.mask | u32::from(hash as u32 & self.lasting == 0);
        let root = scale64::<IN_VECTOR>(hash, self.roots);
        let twist = (root & 1) * self.twist(fingerprint, self.spent);
        (fingerprint, self.bucket(root, (hash >> self.spent_from) as u32 ^ twist))
    }

    #[inline(always)]
    fn refuge(&self, bucket: u32, fingerprint: Fingerprint) -> u32 {
        let root = reflect(bucket >> self.spent, fingerprint & self.lasting, self.roots);
        self.bucket(root, bucket ^ self.twist(fingerprint, self.spent))
    }
}

impl Growing {
    /// What a resident of `bucket` becomes in the doubled table, and whether it goes to bucket
    /// `2 * bucket + 1` rather than `2 * bucket`.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn split(self, bucket: u32, fingerprint: Fingerprint) -> (Fingerprint, bool) {
        let twist = bucket >> self.spent & self.twist(fingerprint, self.spent + 1) & 1;
        let kept = fingerprint & self.mask >> 1;
        (kept, (kept != fingerprint) != (twist == 1))
    }

    #[inline(always)]
    fn bucket(self, root: u32, spent_bits: u32) -> u32 {
        root << self.spent | spent_bits & ((1 << self.spent) - 1)
    }

    /// How the spent bits of a key's two buckets differ. Without it the table would fall into
    /// separate small ones, and be full with the first of them. These are the top bits of a hash,
    /// so that each doubling extends the twist and keeps what it was.
    #[inline(always)]
    fn twist(self, fingerprint: Fingerprint, spent: u32) -> u32 {
        mix(mix(fingerprint & self.lasting)) >> 1 >> (31 - spent)
    }
}
