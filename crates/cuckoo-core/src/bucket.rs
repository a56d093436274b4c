//! Four fingerprints side by side in one integer, searched without branches.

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
    pub lows: W,
    /// The highest bit of each lane.
    pub highs: W,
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
        let Lanes { bits, .. } = self.lanes;
        let from_1 = self.word.shift_down(bits);
        let from_2 = from_1.shift_down(bits);
        let lowest = |word: W| word.low_u32() & fingerprint_mask(bits);
        [lowest(self.word), lowest(from_1), lowest(from_2), lowest(from_2.shift_down(bits))]
    }

    /// The highest bit of the lowest lane that holds `fingerprint`, or zero if none does.
    ///
    /// A borrow can also mark lanes above that one, so only the lowest mark has meaning.
    #[inline(always)]
    pub fn marks(self, fingerprint: Fingerprint) -> W {
        let Lanes { lows, highs, .. } = self.lanes;
        let differences = self.word ^ self.lanes.splat(fingerprint);
        differences.wrapping_sub(lows) & !differences & highs
    }

    /// How many slots hold `fingerprint`.
    #[inline(always)]
    pub fn count(self, fingerprint: Fingerprint) -> usize {
        let Lanes { lows, highs, bits } = self.lanes;
        let differences = self.word ^ self.lanes.splat(fingerprint);
        // Any set bit of a lane carries into its highest, and never out of the lane.
        let rest = highs.wrapping_sub(lows);
        let equal = !((differences & rest).wrapping_add(rest) | differences) & highs;
        // The multiplication sums all lanes into the last.
        let sums = equal.shift_down(bits - 1).wrapping_mul(lows);
        (sums >> (3 * bits)).low_u32() as usize % 8
    }
}
