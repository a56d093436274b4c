//! With 32-bit registers: a slot at a time. Arithmetic on whole buckets would take two registers a
//! value, and twice the flash.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::Prefer;
use crate::bucket::{Bucket, EMPTY, Fingerprint, Lanes, fingerprint_mask};
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::parts::Parts;
use crate::scheme::Rules;
use crate::word::Word;
use crate::{SLOTS, Spot};

/// What a search that fails gives: higher than any slot.
const NO_SLOT: u8 = SLOTS as u8;

/// Shows a table of `C` in `M` as cells: the least that can be loaded to get at one slot.
struct Cells<M: ?Sized, C>(PhantomData<fn(&M, C)>);

impl<M: ?Sized, C> Copy for Cells<M, C> {}

impl<M: ?Sized, C> Clone for Cells<M, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Memory + ?Sized, C: Codec> Codec for Cells<M, C> {
    type Parts = [u32; 1];
    const COMPACT: bool = false;
    const WINDOW: usize = if M::IS_SHARED { size_of::<u32>() } else { C::WINDOW / SLOTS };
    const EXACT: bool = true;

    fn lanes(self) -> Lanes<[u32; 1]> {
        Lanes::new(8)
    }
}

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Whether slots are whole bytes, and so can be reached without the rest of their bucket.
    const HAS_CELLS: bool = C::EXACT && !C::COMPACT && C::WINDOW.is_multiple_of(SLOTS);

    /// Whether one of the key's buckets holds its fingerprint. Lookups are worth their flash, so
    /// this searches as many slots at once as fit a register.
    #[inline(always)]
    pub fn holds(&self, spot: Spot) -> bool {
        let (first, second) = (self.bucket(spot.first), self.bucket(spot.second));
        if size_of::<C::Parts>() != size_of::<u64>() {
            return first.matches(spot.fingerprint) | second.matches(spot.fingerprint)
                != Word::ZERO;
        }
        let marks = |bucket, which| marks_in_half(bucket, which, spot.fingerprint);
        marks(first, 0) | marks(first, 1) | marks(second, 0) | marks(second, 1) != 0
    }

    #[inline(never)]
    pub fn resident(&self, index: u32, slot: u8) -> Fingerprint {
        self.read(index, slot)
    }

    #[inline(always)]
    fn read(&self, index: u32, slot: u8) -> Fingerprint {
        if !Self::HAS_CELLS {
            return self.bucket(index).get(slot);
        }
        let (cells, cell, shift) = self.cell(index, slot);
        self.memory.load(cells, cell).unwrap_or_default() >> shift
            & fingerprint_mask(self.codec.lanes().bits)
    }

    /// The lowest slot of a full bucket whose resident has room in its other bucket.
    #[inline(never)]
    pub fn can_leave(&self, index: u32) -> Option<u8> {
        let refuge = |slot| self.alternate(index, self.resident(index, slot));
        (0..NO_SLOT).find(|&slot| self.find(refuge(slot), EMPTY) < NO_SLOT)
    }

    /// The lowest slot of a bucket that holds `fingerprint`, or [`NO_SLOT`].
    #[inline(never)]
    fn find(&self, index: u32, fingerprint: Fingerprint) -> u8 {
        let mut slot = 0;
        while slot < NO_SLOT && self.read(index, slot) != fingerprint {
            slot += 1;
        }
        slot
    }

    /// The cell that a slot is in, and the bit where it starts.
    #[inline(always)]
    fn cell(&self, index: u32, slot: u8) -> (Cells<M::Target, C>, u32, u32) {
        let (slot, bits) = (index * SLOTS as u32 + u32::from(slot), self.codec.lanes().bits);
        let per_cell = if M::Target::IS_SHARED { u32::BITS / bits } else { 1 };
        (Cells(PhantomData), slot / per_cell, slot % per_cell * bits)
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// XORs `change` into a slot.
    #[inline(always)]
    pub fn toggle_slot(&mut self, index: u32, slot: u8, change: u32) {
        if Self::HAS_CELLS {
            let (cells, cell, shift) = self.cell(index, slot);
            flip(&mut *self.memory, cells, cell, change << shift);
        } else {
            self.toggle(
                index,
                self.bucket(index),
                u32::from(slot) * self.codec.lanes().bits,
                change,
            );
        }
    }

    /// XORs the key's fingerprint into a slot of its buckets that holds `wanted`, if one does.
    #[inline(always)]
    pub fn toggle_match(&mut self, spot: Spot, wanted: Fingerprint, prefer: Prefer) -> bool {
        let (mut index, mut slot) = (spot.first, self.find(spot.first, wanted));
        if slot == NO_SLOT || prefer == Prefer::LowerSlot {
            let in_second = self.find(spot.second, wanted);
            if prefer == Prefer::FirstBucket || in_second < slot {
                (index, slot) = (spot.second, in_second);
            }
        }
        self.mind_twins(wanted, |engine| engine.count(spot) > 1);
        self.toggle_found(index, slot, spot.fingerprint)
    }

    /// Stores a fingerprint in the lowest free slot of a bucket, if it has one.
    #[inline(always)]
    pub fn put(&mut self, index: u32, fingerprint: Fingerprint) -> bool {
        self.toggle_found(index, self.find(index, EMPTY), fingerprint)
    }

    #[inline(always)]
    fn toggle_found(&mut self, index: u32, slot: u8, change: u32) -> bool {
        if slot == NO_SLOT {
            return false;
        }
        self.toggle_slot(index, slot, change);
        true
    }
}

/// Few enough arguments for registers, so that a call is shorter than the code.
#[inline(never)]
fn flip<M: Memory + ?Sized, C: Codec>(memory: &mut M, cells: Cells<M, C>, cell: u32, flips: u32) {
    memory.flip(cells, cell, flips);
}

/// Searches slots 0 and 1, or 2 and 3, of a bucket whose lanes have at most 16 bits.
#[inline(always)]
fn marks_in_half<P: Parts>(bucket: Bucket<P>, which: u32, fingerprint: Fingerprint) -> u32 {
    let Lanes { bits, .. } = bucket.lanes;
    let lows = 1 << bits | 1;
    let lanes = Lanes::<[u32; 1]> { bits, lows, highs: lows << (bits - 1) };
    lanes.marks((bucket.words.get(0) >> (which * 2 * bits)).low_u32(), fingerprint)
}
