//! The algorithm: lookup, removal, insertion, the kick loop and its rollback.
//!
//! A key's fingerprint lives in one of two buckets, and either bucket follows from the other and
//! the fingerprint. So a resident can be kicked to its other bucket without knowing its key.

use core::ops::{Deref, DerefMut};

use crate::access::Prefer;
use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Rules, Shape};
use crate::{Full, Placement, SLOTS, Spot};

/// The most kicks that an insert makes before it rolls back.
pub const MAX_KICKS: u16 = 500;

/// The last kicks look two moves ahead. Few inserts get that far, but they decide when a large
/// table is first FULL.
const FAR_SIGHTED_FROM: u16 = 400;

/// The slot of each kick. Its bucket follows from the fingerprint in hand.
type UndoStack = heapless::Vec<u8, { MAX_KICKS as usize }, u16>;

/// One move of an insert, as [`Filter::insert_traced`](crate::Filter::insert_traced) reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step {
    /// Whether this move undoes a kick.
    pub undo: bool,
    /// The bucket that changed.
    pub bucket: u32,
    /// The slot within it.
    pub slot: u8,
    /// The fingerprint that went in.
    pub placed: u32,
    /// The fingerprint that came out.
    pub evicted: u32,
}

/// A table, borrowed for the length of an operation.
pub struct Engine<M, C, R> {
    pub memory: M,
    pub codec: C,
    pub rules: R,
    pub buckets: u32,
}

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    #[inline(always)]
    pub fn contains(&self, spot: Spot) -> bool {
        self.memory.look_up(
            spot,
            #[inline(always)]
            || self.holds(spot),
        )
    }

    #[inline(always)]
    pub fn count(&self, Spot { fingerprint, first, second }: Spot) -> usize {
        let in_second = if second == first { 0 } else { self.bucket(second).count(fingerprint) };
        self.bucket(first).count(fingerprint) + in_second
    }

    #[inline(always)]
    pub fn bucket(&self, index: u32) -> Bucket<C::Word> {
        self.codec.decode(self.memory.load(self.codec, index))
    }

    #[inline(always)]
    pub fn alternate(&self, index: u32, fingerprint: Fingerprint) -> u32 {
        let shape = Shape { buckets: self.buckets, bits: self.codec.lanes().bits };
        self.rules.placement().alternate(index, fingerprint, shape)
    }

    #[inline(always)]
    fn is_classic(&self) -> bool {
        matches!(self.rules.placement(), Placement::Classic)
    }

    /// Which slot of a full bucket to kick: one whose resident has room elsewhere, if any.
    #[inline(always)]
    fn victim(&self, index: u32, hand: Fingerprint, kick: u16) -> u8 {
        if self.is_classic() {
            return (kick % SLOTS as u16) as u8;
        }
        if let Some(slot) = self.can_leave(index) {
            return slot;
        }
        if kick >= FAR_SIGHTED_FROM {
            for slot in 0..SLOTS as u8 {
                if self.can_leave(self.alternate(index, self.resident(index, slot))).is_some() {
                    return slot;
                }
            }
        }
        random_slot(index, hand, kick)
    }

    /// Whether the key's buckets hold nothing but its own fingerprint.
    #[inline(always)]
    fn is_saturated(&self, spot: Spot) -> bool {
        (0..2 * SLOTS as u8).all(|n| {
            let index = if n % 2 == 0 { spot.first } else { spot.second };
            self.resident(index, n / 2) == spot.fingerprint
        })
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Clears the lowest matching slot of the first bucket, or else of the second.
    #[inline(always)]
    pub fn remove(&mut self, spot: Spot) -> bool {
        // The key that stays may be left with the newer of two copies, which to a reader is a move.
        if M::Target::IS_SHARED && self.count(spot) > 1 {
            self.memory.moving();
        }
        self.toggle_match(spot, spot.fingerprint, Prefer::FirstBucket)
    }

    /// Stores the fingerprint if one of its buckets has a free slot. Slots fill from the lowest,
    /// so the bucket with the lower free slot is the emptier.
    #[inline(always)]
    pub fn place(&mut self, spot: Spot) -> bool {
        let prefer = if self.is_classic() { Prefer::FirstBucket } else { Prefer::LowerSlot };
        self.toggle_match(spot, EMPTY, prefer)
    }

    /// Makes room for a key whose buckets are full, or leaves every byte as it was. The limit is at
    /// most [`MAX_KICKS`].
    ///
    /// Not inlined, so that only the inserts that kick pay for the undo stack.
    #[inline(never)]
    pub fn kick(mut self, spot: Spot, limit: u16, mut trace: impl FnMut(Step)) -> Result<(), Full> {
        if self.is_saturated(spot) {
            return Err(Full::TooManyCopies);
        }
        let mut undo = UndoStack::new();
        let (mut index, mut hand) = (spot.first, spot.fingerprint);

        for kick in 0..limit {
            let slot = self.victim(index, hand, kick);
            let victim = self.resident(index, slot);
            let refuge = self.alternate(index, victim);
            let is_settled = self.put(refuge, victim);
            if is_settled {
                self.memory.moving()
            } else {
                self.memory.hold(victim, index)
            }

            let step = self.swap(index, slot, victim, hand);
            trace(step);
            if is_settled {
                self.memory.release();
                return Ok(());
            }
            // Cannot fail: the stack has room for `MAX_KICKS`.
            let _ = undo.push(step.slot);
            (index, hand) = (refuge, victim);
        }

        while let Some(slot) = undo.pop() {
            index = self.alternate(index, hand);
            let intruder = self.resident(index, slot);
            self.memory.hold(intruder, index);
            trace(Step { undo: true, ..self.swap(index, slot, intruder, hand) });
            hand = intruder;
        }
        self.memory.release();
        Err(Full::Crowded)
    }

    /// Replaces `evicted`, which is in this slot, with `placed`.
    #[inline(always)]
    pub fn swap(
        &mut self,
        index: u32,
        slot: u8,
        evicted: Fingerprint,
        placed: Fingerprint,
    ) -> Step {
        let mut step = Step { undo: false, bucket: index, slot, placed, evicted };
        if C::COMPACT {
            // The bucket is sorted anew, and the rollback needs the slot where `placed` lands.
            let larger = self.bucket(index).fingerprints().into_iter().filter(|&f| f > placed);
            step.slot = larger.count() as u8 - u8::from(evicted > placed);
        }
        self.toggle_slot(index, slot, evicted ^ placed);
        step
    }

    /// XORs `change` into `bucket`, which is the one at `index`.
    #[inline(always)]
    pub fn toggle(&mut self, index: u32, bucket: Bucket<C::Word>, change: C::Word) {
        let flips = self.codec.flips(
            #[inline(always)]
            || self.memory.load(self.codec, index),
            bucket,
            change,
        );
        self.memory.flip(self.codec, index, flips);
    }
}

/// The kick itself is the source of randomness, so a filter has no generator to save or roll back.
#[inline(always)]
pub fn random_slot(index: u32, hand: Fingerprint, kick: u16) -> u8 {
    ((index ^ hand << 9).wrapping_add(kick.into()).wrapping_mul(0x9e37_79b1) >> 30) as u8
}
