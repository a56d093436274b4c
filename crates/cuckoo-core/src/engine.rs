//! The algorithm: lookup, removal, insertion, the kick loop and its rollback.
//!
//! A key's fingerprint lives in one of two buckets, and either bucket follows from the other and
//! the fingerprint. So a resident can be kicked to its other bucket without knowing its key.

use core::ops::{Deref, DerefMut};

use crate::access::Prefer;
use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::cpu::{self, Isa};
use crate::layout::{Codec, Stored};
use crate::memory::Memory;
use crate::parts::Parts;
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
    pub isa: Isa,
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
    pub fn bucket(&self, index: u32) -> Bucket<C::Parts> {
        self.codec.decode(self.stored(index))
    }

    #[inline(always)]
    pub fn stored(&self, index: u32) -> Stored<C> {
        self.memory.load(self.codec, index).unwrap_or_default()
    }

    #[inline(always)]
    pub fn locate(&self, hash: u64) -> Spot {
        self.rules.placement().locate::<false>(hash, self.shape())
    }

    #[inline(always)]
    pub fn alternate(&self, index: u32, fingerprint: Fingerprint) -> u32 {
        self.rules.placement().alternate(index, fingerprint, self.shape())
    }

    /// The other bucket of each resident.
    #[inline(always)]
    pub fn refuges(&self, index: u32) -> [u32; SLOTS] {
        self.rules.placement().alternates(index, self.bucket(index).fingerprints(), self.shape())
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        Shape { buckets: self.buckets, bits: self.codec.lanes().bits }
    }

    #[inline(always)]
    fn is_classic(&self) -> bool {
        // Most codecs can tell at compile time.
        let can_be = !C::COMPACT && C::Parts::LEN == 1 && self.codec.lanes().bits == 8;
        can_be && matches!(self.rules.placement(), Placement::Classic)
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
    // Firmware has one copy of these two for all its filters of one layout. Everywhere else they
    // are inlined, and the size can be a constant.

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn insert_hash(
        mut self,
        hash: u64,
        limit: u16,
        trace: impl FnMut(Step),
    ) -> Result<(), Full> {
        let spot = self.locate(hash);
        if self.place(spot) { Ok(()) } else { self.kick(spot, limit, trace) }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn remove_hash(mut self, hash: u64) -> bool {
        self.remove(self.locate(hash))
    }

    /// Clears the lowest matching slot of the first bucket, or else of the second.
    #[inline(always)]
    pub fn remove(&mut self, spot: Spot) -> bool {
        self.toggle_match(spot, spot.fingerprint, Prefer::FirstBucket)
    }

    /// Comes before a slot that holds `old` is overwritten. If the key `has_twins`, one that stays
    /// may be left with the newer of two copies, which to a reader is a move.
    #[inline(always)]
    pub fn mind_twins(&mut self, old: Fingerprint, has_twins: impl FnOnce(&Self) -> bool) {
        if M::Target::IS_SHARED && old != EMPTY && has_twins(self) {
            self.memory.moving(old);
        }
    }

    /// Stores the fingerprint if one of its buckets has a free slot. Slots fill from the lowest,
    /// so the bucket with the lower free slot is the emptier.
    #[inline(always)]
    pub fn place(&mut self, spot: Spot) -> bool {
        // Two calls, so that each is compiled for its preference.
        if self.is_classic() {
            return self.toggle_match(spot, EMPTY, Prefer::FirstBucket);
        }
        self.toggle_match(spot, EMPTY, Prefer::LowerSlot)
    }

    /// Makes room for a key whose buckets are full, or leaves every byte as it was. The limit is at
    /// most [`MAX_KICKS`].
    ///
    /// Not inlined, so that only the inserts that kick pay for the undo stack.
    #[inline(never)]
    pub fn kick(self, spot: Spot, limit: u16, trace: impl FnMut(Step)) -> Result<(), Full> {
        cpu::with_avx2(
            #[inline(always)]
            |isa| Self { isa, ..self }.kick_loop(spot, limit, trace),
        )
    }

    #[inline(always)]
    fn kick_loop(
        mut self,
        spot: Spot,
        limit: u16,
        mut trace: impl FnMut(Step),
    ) -> Result<(), Full> {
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
                self.memory.moving(victim)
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

    /// XORs `change` into the slot that starts at bit `start` of `bucket`, the one at `index`.
    #[inline(always)]
    pub fn toggle(&mut self, index: u32, bucket: Bucket<C::Parts>, start: u32, change: u32) {
        if !C::COMPACT {
            return self.memory.flip_slot(self.codec, index, start, change);
        }
        let flips = self.stored(index) ^ self.codec.encode(bucket.toggled(start, change));
        self.memory.flip(self.codec, index, self.codec.own_bits(flips));
    }
}

/// The kick itself is the source of randomness, so a filter has no generator to save or roll back.
#[inline(always)]
pub fn random_slot(index: u32, hand: Fingerprint, kick: u16) -> u8 {
    ((index ^ hand << 9).wrapping_add(kick.into()).wrapping_mul(0x9e37_79b1) >> 30) as u8
}
