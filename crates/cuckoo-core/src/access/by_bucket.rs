//! With 64-bit registers: all slots at once, and no branch that depends on where a key is.

use core::hint::select_unpredictable;
use core::ops::{Deref, DerefMut};

use super::Prefer;
use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::Rules;
use crate::word::Word;
use crate::{Spot, cpu};

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Whether one of the key's buckets holds its fingerprint.
    #[inline(always)]
    pub fn holds(&self, Spot { fingerprint, first, second }: Spot) -> bool {
        let pair = [self.bucket(first), self.bucket(second)];
        match Self::compare(pair, fingerprint, Prefer::FirstBucket) {
            Some(equal) => equal != 0,
            None => pair[0].marks(fingerprint) | pair[1].marks(fingerprint) != Word::ZERO,
        }
    }

    #[inline(always)]
    pub fn resident(&self, index: u32, slot: u8) -> Fingerprint {
        self.bucket(index).get(slot)
    }

    /// The lowest slot of a full bucket whose resident has room in its other bucket.
    #[inline(always)]
    pub fn can_leave(&self, index: u32) -> Option<u8> {
        // No early exit, so that the four loads overlap.
        let mut slots = 0u32;
        for (slot, resident) in self.bucket(index).fingerprints().into_iter().enumerate() {
            let refuge = self.bucket(self.alternate(index, resident));
            slots |= u32::from(refuge.marks(EMPTY) != Word::ZERO) << slot;
        }
        (slots != 0).then(|| slots.trailing_zeros() as u8)
    }

    /// Two bits for each of the eight slots that holds `wanted`, in the order of preference, if the
    /// CPU can compare lanes of this width.
    #[inline(always)]
    fn compare(pair: [Bucket<C::Word>; 2], wanted: Fingerprint, prefer: Prefer) -> Option<u32> {
        let [first, second] = [pair[0].word.low_u64(), pair[1].word.low_u64()];
        let bits = if C::EXACT { pair[0].lanes.bits } else { return None };
        cpu::equal_lanes(first, second, bits, wanted, prefer == Prefer::LowerSlot)
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// XORs the key's fingerprint into a slot of its buckets that holds `wanted`, if one does.
    #[inline(always)]
    pub fn toggle_match(&mut self, spot: Spot, wanted: Fingerprint, prefer: Prefer) -> bool {
        let pair @ [first, second] = [self.bucket(spot.first), self.bucket(spot.second)];
        let lanes = self.codec.lanes();
        let (take_second, change) = if let Some(equal) = Self::compare(pair, wanted, prefer) {
            if equal == 0 {
                return false;
            }
            let n = equal.trailing_zeros() as u8 / 2;
            let (take_second, slot) = match prefer {
                Prefer::FirstBucket => (n >= 4, n % 4),
                Prefer::LowerSlot => (n % 2 == 1, n / 2),
            };
            (take_second, lanes.at(slot, spot.fingerprint))
        } else {
            let (in_first, in_second) = (first.marks(wanted), second.marks(wanted));
            if in_first | in_second == Word::ZERO {
                return false;
            }
            let take_second = match prefer {
                Prefer::FirstBucket => in_first == Word::ZERO,
                Prefer::LowerSlot => below_lowest(in_second) < below_lowest(in_first),
            };
            let marks = select_unpredictable(take_second, in_second, in_first);
            let lane = (marks & !marks.wrapping_sub(Word::ONE)).shift_down(lanes.bits - 1);
            (take_second, lane.wrapping_mul(spot.fingerprint.into()))
        };
        let index = select_unpredictable(take_second, spot.second, spot.first);
        let word = select_unpredictable(take_second, second.word, first.word);
        self.toggle(index, Bucket { word, lanes }, change);
        true
    }

    /// Stores a fingerprint in the lowest free slot of a bucket, if it has one.
    #[inline(always)]
    pub fn put(&mut self, index: u32, fingerprint: Fingerprint) -> bool {
        let spot = Spot { fingerprint, first: index, second: index };
        self.toggle_match(spot, EMPTY, Prefer::FirstBucket)
    }

    /// XORs `change` into a slot.
    #[inline(always)]
    pub fn toggle_slot(&mut self, index: u32, slot: u8, change: u32) {
        self.toggle(index, self.bucket(index), self.codec.lanes().at(slot, change));
    }
}

/// The bits below the lowest mark, which are all bits if there is none.
#[inline(always)]
fn below_lowest<W: Word>(marks: W) -> W {
    marks.wrapping_sub(W::ONE) & !marks
}
