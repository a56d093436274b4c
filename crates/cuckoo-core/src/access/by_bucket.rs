//! With 64-bit registers: all slots at once, and no branch that depends on where a key is.

use core::hint::select_unpredictable;
use core::num::NonZeroU32;
use core::ops::{Deref, DerefMut};

use super::Prefer;
use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::parts::Parts;
use crate::scheme::Rules;
use crate::word::Word;
use crate::{SLOTS, Spot};

/// One of a key's eight slots.
#[derive(Clone, Copy)]
struct Found {
    is_in_second: bool,
    /// The slot's first bit within its bucket.
    start: u32,
}

/// The slots of two buckets that a vector compare has found.
#[derive(Clone, Copy)]
struct Equal {
    mask: u32,
    /// How many bits of the mask a slot has.
    per_slot: u32,
}

impl Equal {
    #[inline(always)]
    fn per_bucket(self) -> u32 {
        self.per_slot * SLOTS as u32
    }

    #[inline(always)]
    fn is_several(self) -> bool {
        let lowest = self.mask & self.mask.wrapping_neg();
        self.mask > lowest * ((1 << self.per_slot) - 1)
    }

    #[inline(always)]
    fn choose(self, prefer: Prefer, bits: u32) -> Option<Found> {
        let (mask, per_bucket) = (NonZeroU32::new(self.mask)?, self.per_bucket());
        let (lowest, is_in_second) = if prefer == Prefer::FirstBucket {
            (mask.trailing_zeros() % per_bucket, mask.trailing_zeros() >= per_bucket)
        } else {
            let lowest = (mask | self.mask >> per_bucket).trailing_zeros();
            (lowest, self.mask >> lowest & 1 == 0)
        };
        // The lowest bit is the first of its slot, so the division is exact.
        Some(Found { is_in_second, start: lowest * bits / self.per_slot })
    }
}

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Whether one of the key's buckets holds its fingerprint.
    #[inline(always)]
    pub fn holds(&self, spot: Spot) -> bool {
        if let Some(equal) = self.compare([spot.first, spot.second], spot.fingerprint) {
            return equal.mask != 0;
        }
        let [first, second] = [self.bucket(spot.first), self.bucket(spot.second)];
        first.matches(spot.fingerprint) | second.matches(spot.fingerprint) != Word::ZERO
    }

    #[inline(always)]
    pub fn resident(&self, index: u32, slot: u8) -> Fingerprint {
        self.bucket(index).get(slot)
    }

    /// The lowest slot of a full bucket whose resident has room in its other bucket.
    #[inline(always)]
    pub fn can_leave(&self, index: u32) -> Option<u8> {
        // No early exit, so that the four loads overlap.
        let refuges @ [a, b, c, d] = self.refuges(index);
        if let (Some(ab), Some(cd)) = (self.compare([a, b], EMPTY), self.compare([c, d], EMPTY)) {
            let free = cd.mask << (2 * cd.per_bucket()) | ab.mask;
            return (free != 0).then(|| (free.trailing_zeros() / ab.per_bucket()) as u8);
        }
        let mut slots = 0u32;
        for (slot, refuge) in refuges.into_iter().enumerate() {
            slots |= u32::from(self.bucket(refuge).matches(EMPTY) != Word::ZERO) << slot;
        }
        (slots != 0).then(|| slots.trailing_zeros() as u8)
    }

    /// Searches two buckets for `wanted` with one vector compare, if this CPU has one for them.
    #[inline(always)]
    fn compare(&self, [first, second]: [u32; 2], wanted: Fingerprint) -> Option<Equal> {
        let bits = self.codec.lanes().bits;
        // Going on with zeros for a missing bucket would send all through a general register.
        let nothing = |per_slot| Some(Equal { mask: 0, per_slot });
        if C::EXACT && !C::COMPACT && (bits == 8 || bits == 16) {
            let load = |index| self.memory.load(self.codec, index).map(Word::low_u64);
            let (Some(a), Some(b)) = (load(first), load(second)) else { return nothing(2) };
            Some(Equal { mask: self.isa.equal_lanes([a, b], bits, wanted)?, per_slot: 2 })
        } else if C::IS_WIDE {
            let table = self.memory.bytes()?;
            let window = |index| self.codec.window(table, index)?.first_chunk();
            let (Some(a), Some(b)) = (window(first), window(second)) else { return nothing(1) };
            let is_middle = |index: u32| index & bits & 1 == 1;
            let mask = self.isa.equal_slots(
                [a, b],
                [is_middle(first), is_middle(second)],
                bits,
                wanted,
            )?;
            Some(Equal { mask, per_slot: 1 })
        } else {
            None
        }
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// XORs the key's fingerprint into a slot of its buckets that holds `wanted`, if one does.
    #[inline(always)]
    pub fn toggle_match(&mut self, spot: Spot, wanted: Fingerprint, prefer: Prefer) -> bool {
        let index =
            |found: Found| select_unpredictable(found.is_in_second, spot.second, spot.first);
        if let Some(equal) = self.compare([spot.first, spot.second], wanted) {
            let Some(found) = equal.choose(prefer, self.codec.lanes().bits) else { return false };
            self.mind_twins(wanted, |_| equal.is_several());
            self.memory.flip_slot(self.codec, index(found), found.start, spot.fingerprint);
            return true;
        }
        let [first, second] = [self.bucket(spot.first), self.bucket(spot.second)];
        let Some(found) = search(first, second, wanted, prefer) else { return false };
        let word =
            |n| select_unpredictable(found.is_in_second, second.words.get(n), first.words.get(n));
        let bucket = Bucket { words: Parts::from_fn(word), ..first };
        self.mind_twins(wanted, |engine| engine.count(spot) > 1);
        self.toggle(index(found), bucket, found.start, spot.fingerprint);
        true
    }

    /// Stores a fingerprint in the lowest free slot of a bucket, if it has one.
    #[inline(always)]
    pub fn put(&mut self, index: u32, fingerprint: Fingerprint) -> bool {
        let bucket = self.bucket(index);
        let Some(found) = search(bucket, bucket, EMPTY, Prefer::FirstBucket) else { return false };
        self.toggle(index, bucket, found.start, fingerprint);
        true
    }

    /// XORs `change` into a slot.
    #[inline(always)]
    pub fn toggle_slot(&mut self, index: u32, slot: u8, change: u32) {
        self.toggle(index, self.bucket(index), u32::from(slot) * self.codec.lanes().bits, change);
    }
}

/// Searches two buckets for `wanted` by arithmetic on their words.
#[inline(always)]
fn search<P: Parts>(
    first: Bucket<P>,
    second: Bucket<P>,
    wanted: Fingerprint,
    prefer: Prefer,
) -> Option<Found> {
    let bits = first.lanes.bits;
    let (in_first, in_second) = (last_bit(first, wanted), last_bit(second, wanted));
    let is_in_second = match prefer {
        Prefer::FirstBucket => in_first >= 4 * bits,
        Prefer::LowerSlot => in_second < in_first,
    };
    let last = select_unpredictable(is_in_second, in_second, in_first);
    (last < 4 * bits).then_some(Found { is_in_second, start: last + 1 - bits })
}

/// The last bit of the lowest slot that holds `wanted`, or else a bit past the bucket.
#[inline(always)]
fn last_bit<P: Parts>(Bucket { words, lanes }: Bucket<P>, wanted: Fingerprint) -> u32 {
    words.reduce(
        |word| lanes.marks(word, wanted).trailing_zeros(),
        |lower, upper| select_unpredictable(lower < P::Word::BITS, lower, 2 * lanes.bits + upper),
    )
}
