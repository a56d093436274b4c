//! Four fingerprints side by side in one integer, searched without branches.

#![allow(dead_code, reason = "each kind of `access` uses a part")]

use core::ops::BitOr;

use crate::SLOTS;
use crate::word::Word;

/// The few bits of a key's hash that stand for it in the table. Never [`EMPTY`].
pub type Fingerprint = u32;

/// What a free slot holds.
pub const EMPTY: Fingerprint = 0;

/// The largest fingerprint of `bits` bits.
#[inline(always)]
pub const fn fingerprint_mask(bits: u32) -> Fingerprint {
    u32::MAX >> (32 - bits)
}

/// How a word divides into four lanes, one for each slot, with slot 0 at the low end.
#[derive(Clone, Copy, Debug)]
pub struct Lanes<W> {
    /// The width of a lane.
    pub bits: u32,
    /// The lowest bit of each lane.
    lows: W,
    /// The highest bit of each lane.
    highs: W,
}

impl<W: Word> Lanes<W> {
    #[inline(always)]
    pub fn new(bits: u32) -> Self {
        let pair = W::ONE << bits | W::ONE;
        let lows = pair << (2 * bits) | pair;
        Self { bits, lows, highs: lows << (bits - 1) }
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(self, value: u32) -> W {
        self.lows.wrapping_mul(value.into())
    }

    /// `value` in the lane of `slot`, and zero elsewhere.
    #[inline(always)]
    pub fn at(self, slot: u8, value: u32) -> W {
        W::from(value) << (u32::from(slot) * self.bits)
    }

    /// `value` in the lane that `found` marks, and zero elsewhere.
    #[inline(always)]
    pub fn at_match(self, found: Match<W>, value: u32) -> W {
        let high = found.0 & W::ZERO.wrapping_sub(found.0);
        let lane = high | high.wrapping_sub(high >> (self.bits - 1));
        lane & self.splat(value)
    }
}

/// The contents of one bucket. Bits above the fourth lane are arbitrary.
#[derive(Clone, Copy, Debug)]
pub struct Bucket<W> {
    pub word: W,
    pub lanes: Lanes<W>,
}

impl<W: Word> Bucket<W> {
    #[inline(always)]
    pub fn get(self, slot: u8) -> Fingerprint {
        let Lanes { bits, .. } = self.lanes;
        (self.word >> (u32::from(slot) * bits)).low_u32() & fingerprint_mask(bits)
    }

    #[inline(always)]
    pub fn fingerprints(self) -> [Fingerprint; SLOTS] {
        [self.get(0), self.get(1), self.get(2), self.get(3)]
    }

    /// The lowest slot that holds `fingerprint`.
    #[inline(always)]
    pub fn find(self, fingerprint: Fingerprint) -> Match<W> {
        let Lanes { lows, highs, .. } = self.lanes;
        let differences = self.word ^ self.lanes.splat(fingerprint);
        Match(differences.wrapping_sub(lows) & !differences & highs)
    }

    /// Slots 0 and 1, or 2 and 3, of a bucket whose lanes have at most 16 bits.
    #[inline(always)]
    pub fn half(self, half: u32) -> Bucket<u32> {
        let Lanes { bits, .. } = self.lanes;
        let lows = 1 << bits | 1;
        let lanes = Lanes { bits, lows, highs: lows << (bits - 1) };
        Bucket { word: (self.word >> (half * 2 * bits)).low_u32(), lanes }
    }

    /// Whether every slot holds `fingerprint`.
    #[inline(always)]
    pub fn is_all(self, fingerprint: Fingerprint) -> bool {
        let all_lanes = self.lanes.splat(fingerprint_mask(self.lanes.bits));
        self.word & all_lanes == self.lanes.splat(fingerprint)
    }

    /// How many slots hold `fingerprint`.
    #[inline(always)]
    pub fn count(self, fingerprint: Fingerprint) -> usize {
        let Lanes { lows, highs, .. } = self.lanes;
        let differences = self.word ^ self.lanes.splat(fingerprint);
        // Any set bit of a lane carries into its highest, and never out of the lane.
        let rest = highs.wrapping_sub(lows);
        let differing = (differences & rest).wrapping_add(rest) | differences;
        (!differing & highs).count_ones() as usize
    }
}

/// The result of a search: the highest bit of the lane that was found, or zero.
///
/// A borrow can also mark lanes above a true match, so only the lowest mark has meaning.
#[derive(Clone, Copy, Debug)]
pub struct Match<W>(W);

impl<W: Word> Match<W> {
    #[inline(always)]
    pub fn exists(self) -> bool {
        self.0 != W::ZERO
    }

    /// Whether either search found a slot.
    #[inline(always)]
    pub fn either(self, other: Self) -> bool {
        self.0 | other.0 != W::ZERO
    }

    /// Whether this is a lower slot than `other`. Not found counts as higher than any.
    #[inline(always)]
    pub fn is_before(self, other: Self) -> bool {
        let below = |marks: W| marks.wrapping_sub(W::ONE) & !marks;
        below(self.0) < below(other.0)
    }
}

impl<W: Word> BitOr for Match<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
