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

use super::Shape;
use super::placement::{mix, reflect};
use super::scale::scale64;
use crate::bucket::{Fingerprint, fingerprint_mask, low_bits};

#[derive(Clone, Copy)]
pub struct Growing {
    /// The number of buckets before the first doubling.
    roots: u32,
    spent: u32,
    bits: u32,
    /// The fingerprint bits that no doubling takes.
    lasting: Fingerprint,
}

impl Growing {
    #[inline(always)]
    pub fn new(doublings: u8, doublings_left: u8, Shape { buckets, bits }: Shape) -> Self {
        let lasting = fingerprint_mask(bits - u32::from(doublings_left));
        Self { roots: buckets >> doublings, spent: doublings.into(), bits, lasting }
    }

    /// The fingerprint and first bucket of a hash.
    #[inline(always)]
    pub fn locate<const IN_VECTOR: bool>(self, hash: u64) -> (Fingerprint, u32) {
        let low = low_bits(hash, self.bits);
        let fingerprint = low | u32::from(low & self.lasting == 0);
        let root = scale64::<IN_VECTOR>(hash, self.roots);
        let twist = (root & 1) * self.twist(fingerprint, self.spent);
        (fingerprint, self.bucket(root, (hash >> self.bits) as u32 ^ twist))
    }

    #[inline(always)]
    pub fn alternate(self, bucket: u32, fingerprint: Fingerprint) -> u32 {
        let root = reflect(bucket >> self.spent, fingerprint & self.lasting, self.roots);
        self.bucket(root, bucket ^ self.twist(fingerprint, self.spent))
    }

    /// What a resident of `bucket` becomes in the doubled table, and whether it goes to bucket
    /// `2 * bucket + 1` rather than `2 * bucket`.
    #[inline(always)]
    pub fn split(self, bucket: u32, fingerprint: Fingerprint) -> (Fingerprint, bool) {
        let twist = bucket >> self.spent & self.twist(fingerprint, self.spent + 1) & 1;
        let top = fingerprint >> (self.bits - 1);
        (fingerprint & fingerprint_mask(self.bits - 1), top != twist)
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
