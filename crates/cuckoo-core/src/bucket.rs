//! Four fingerprints side by side in one or two integers, searched without branches.

use core::hint::select_unpredictable;

use crate::SLOTS;
use crate::parts::Parts;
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

/// The lowest `bits` bits of a hash.
#[inline(always)]
pub const fn low_bits(hash: u64, bits: u32) -> u32 {
    (hash & !(u64::MAX << bits)) as u32
}

/// How each word of `P` divides into lanes, one for a slot, with the lowest slot at the low end.
#[derive(Clone, Copy, Debug)]
pub struct Lanes<P: Parts> {
    /// The width of a lane.
    pub bits: u32,
    /// The lowest bit of each lane.
    pub lows: P::Word,
    /// The highest bit of each lane.
    pub highs: P::Word,
}

impl<P: Parts> Lanes<P> {
    #[inline(always)]
    pub fn new(bits: u32) -> Self {
        let pair = P::Word::ONE << bits | Word::ONE;
        let lows = if P::LANES == 2 { pair } else { pair << (2 * bits) | pair };
        Self { bits, lows, highs: lows << (bits - 1) }
    }

    /// `value` in every lane of a word.
    #[inline(always)]
    pub fn splat(self, value: u32) -> P::Word {
        self.lows.wrapping_mul(value.into())
    }

    /// The highest bit of the lowest lane that holds `fingerprint`, or zero if none does.
    ///
    /// A borrow can also mark lanes above that one, so only the lowest mark has meaning.
    #[inline(always)]
    pub fn marks(self, word: P::Word, fingerprint: Fingerprint) -> P::Word {
        let differences = word ^ self.splat(fingerprint);
        differences.wrapping_sub(self.lows) & !differences & self.highs
    }

    /// The lowest bit of each lane that holds `fingerprint`.
    #[inline(always)]
    fn equals(self, word: P::Word, fingerprint: Fingerprint) -> P::Word {
        let differences = word ^ self.splat(fingerprint);
        // Any set bit of a lane carries into its highest, and never out of the lane.
        let rest = self.highs.wrapping_sub(self.lows);
        (!((differences & rest).wrapping_add(rest) | differences) & self.highs) >> (self.bits - 1)
    }
}

/// The contents of one bucket. Bits above a word's last lane are arbitrary.
#[derive(Clone, Copy, Debug)]
pub struct Bucket<P: Parts> {
    pub words: P,
    pub lanes: Lanes<P>,
}

impl<P: Parts> Bucket<P> {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Fingerprint; SLOTS], lanes: Lanes<P>) -> Self {
        let push = |word: P::Word, fingerprint: u32| word << lanes.bits | fingerprint.into();
        let upper = push(d.into(), c);
        let lower = push(if P::LEN == 1 { push(upper, b) } else { b.into() }, a);
        Self { words: P::from_fn(|n| if n == 0 { lower } else { upper }), lanes }
    }

    #[inline(always)]
    pub fn get(self, slot: u8) -> Fingerprint {
        let (slot, bits) = (u32::from(slot), self.lanes.bits);
        let word = self.words.get(slot / P::LANES);
        (word >> (slot % P::LANES * bits)).low_u32() & fingerprint_mask(bits)
    }

    #[inline(always)]
    pub fn fingerprints(self) -> [Fingerprint; SLOTS] {
        let Lanes { bits, .. } = self.lanes;
        let from_0 = self.words.get(0);
        let from_2 = if P::LEN == 1 { from_0 >> bits >> bits } else { self.words.get(1) };
        let lowest = |word: P::Word| word.low_u32() & fingerprint_mask(bits);
        [lowest(from_0), lowest(from_0 >> bits), lowest(from_2), lowest(from_2 >> bits)]
    }

    /// The bucket with `change` XORed into the slot that starts at bit `start` of the whole.
    #[inline(always)]
    pub fn toggled(self, start: u32, change: u32) -> Self {
        let Self { words, lanes } = self;
        let is_upper = P::LEN == 2 && start >= 2 * lanes.bits;
        let change = P::Word::from(change) << (start - u32::from(is_upper) * 2 * lanes.bits);
        let word =
            |n| words.get(n) ^ select_unpredictable(is_upper == (n == 1), change, Word::ZERO);
        Self { words: P::from_fn(word), lanes }
    }

    /// Zero unless a slot holds `fingerprint`. Unlike a `bool`, two combine in one instruction.
    #[inline(always)]
    pub fn matches(self, fingerprint: Fingerprint) -> P::Word {
        self.words.reduce(|word| self.lanes.marks(word, fingerprint), |a, b| a | b)
    }

    /// How many slots hold `fingerprint`.
    #[inline(always)]
    pub fn count(self, fingerprint: Fingerprint) -> usize {
        let Self { words, lanes } = self;
        let equal = words.reduce(|word| lanes.equals(word, fingerprint), Word::wrapping_add);
        // The multiplication sums all lanes into the last.
        (equal.wrapping_mul(lanes.lows) >> ((P::LANES - 1) * lanes.bits)).low_u32() as usize % 8
    }
}
