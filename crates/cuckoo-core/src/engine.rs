//! The algorithm: lookup, removal, insertion, the kick loop and its rollback.
//!
//! A key's fingerprint lives in one of two buckets, and either bucket follows from the other and
//! the fingerprint. So a resident can be kicked to its other bucket without knowing its key.

use core::hint::select_unpredictable;
use core::ops::{Deref, DerefMut};

use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Rules, Shape, mix};
use crate::{Full, Placement, SLOTS, Spot};

/// The most kicks that an insert makes before it rolls back.
pub const MAX_KICKS: u16 = 500;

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

    #[inline]
    pub fn count(&self, spot: Spot) -> usize {
        let count = |index| self.bucket(index).count(spot.fingerprint);
        count(spot.first) + if spot.second == spot.first { 0 } else { count(spot.second) }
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

    /// Which resident of a full bucket to kick: one whose other bucket has room, or else a
    /// pseudo-random one. The key is the source of randomness, so there is no state to roll back.
    #[inline(always)]
    fn victim(&self, index: u32, spot: Spot, kick: u16) -> u8 {
        if self.is_classic() {
            return (kick % SLOTS as u16) as u8;
        }
        let residents = self.residents(index);
        let random = mix(mix(spot.first ^ spot.fingerprint).wrapping_add(kick.into())) >> 30;
        // No early exit, so that the four loads overlap.
        (0..SLOTS as u8).fold(random as u8, |victim, slot| {
            let refuge = self.alternate(index, residents(slot));
            select_unpredictable(self.find(refuge, EMPTY).exists(), slot, victim)
        })
    }

    /// Whether the key's buckets hold nothing but its own fingerprint.
    #[inline(always)]
    fn is_saturated(&self, spot: Spot) -> bool {
        [spot.first, spot.second].iter().all(|&index| self.holds_only(index, spot.fingerprint))
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Clears the lowest matching slot of the first bucket, or else of the second.
    #[inline(always)]
    pub fn remove(&mut self, spot: Spot) -> bool {
        let in_first = self.find(spot.first, spot.fingerprint);
        let in_second = self.find(spot.second, spot.fingerprint);
        if M::Target::IS_SHARED && self.count(spot) > 1 {
            self.memory.removing_twin();
        }
        let (index, found) = select_unpredictable(
            in_first.exists(),
            (spot.first, in_first),
            (spot.second, in_second),
        );
        self.toggle_match(index, found, spot.fingerprint);
        found.exists()
    }

    /// Stores the fingerprint if one of its buckets has a free slot. Slots fill from the lowest,
    /// so the bucket with the lower free slot is the emptier.
    #[inline(always)]
    pub fn place(&mut self, spot: Spot) -> bool {
        let in_first = self.find(spot.first, EMPTY);
        let in_second = self.find(spot.second, EMPTY);
        if !in_first.either(in_second) {
            return false;
        }
        let take_second =
            if self.is_classic() { !in_first.exists() } else { in_second.is_before(in_first) };
        let (index, free) =
            select_unpredictable(take_second, (spot.second, in_second), (spot.first, in_first));
        self.toggle_match(index, free, spot.fingerprint);
        true
    }

    /// Makes room for a key whose buckets are full, or leaves every byte as it was.
    ///
    /// Not inlined, so that only the inserts that kick pay for the undo stack.
    #[inline(never)]
    pub fn kick(mut self, spot: Spot, limit: u16, mut trace: impl FnMut(Step)) -> Result<(), Full> {
        if self.is_saturated(spot) {
            return Err(Full::TooManyCopies);
        }
        let mut undo = UndoStack::new();
        let (mut index, mut hand) = (spot.first, spot.fingerprint);

        for kick in 0..limit.min(MAX_KICKS) {
            let step = self.swap(index, self.victim(index, spot, kick), hand);
            trace(step);
            // Cannot fail: the stack has room for `MAX_KICKS`.
            let _ = undo.push(step.slot);
            (index, hand) = (self.alternate(index, step.evicted), step.evicted);
            if self.put(index, hand) {
                self.memory.release();
                return Ok(());
            }
        }

        while let Some(slot) = undo.pop() {
            index = self.alternate(index, hand);
            let step = self.swap(index, slot, hand);
            trace(Step { undo: true, ..step });
            hand = step.evicted;
        }
        self.memory.release();
        Err(Full::Crowded)
    }

    /// Stores a fingerprint in the lowest free slot of a bucket, if it has one.
    #[inline(always)]
    pub fn put(&mut self, index: u32, fingerprint: Fingerprint) -> bool {
        let free = self.find(index, EMPTY);
        if free.exists() {
            self.toggle_match(index, free, fingerprint);
        }
        free.exists()
    }

    /// Exchanges the fingerprint in a slot for `placed`.
    #[inline(always)]
    pub fn swap(&mut self, index: u32, mut slot: u8, placed: Fingerprint) -> Step {
        let evicted = self.residents(index)(slot);
        self.memory.hold(evicted, index);
        self.toggle_slot(index, slot, evicted ^ placed);
        if C::COMPACT {
            // The bucket is sorted anew, and the rollback needs the slot where `placed` landed.
            let sorted = self.bucket(index).fingerprints();
            slot = sorted.iter().filter(|&&resident| resident > placed).count() as u8;
        }
        Step { undo: false, bucket: index, slot, placed, evicted }
    }

    /// XORs `change` into a bucket. Every write to the table is one of these.
    #[inline(always)]
    pub fn toggle(&mut self, index: u32, change: C::Word) {
        let flips = self.codec.flips(|| self.memory.load(self.codec, index), change);
        self.memory.flip(self.codec, index, flips);
    }
}
