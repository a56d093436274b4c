//! With 32-bit registers: a slot at a time. Arithmetic on whole buckets would take two registers a
//! value, and twice the flash.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use crate::bucket::{Bucket, Fingerprint, Lanes, fingerprint_mask};
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::Rules;
use crate::{SLOTS, Spot};

/// The result of a search: the slot that was found, or [`SLOTS`].
#[derive(Clone, Copy)]
pub struct Match(u32);

impl Match {
    #[inline(always)]
    pub fn exists(self) -> bool {
        self.0 != SLOTS as u32
    }

    /// Whether either search found a slot.
    #[inline(always)]
    pub fn either(self, other: Self) -> bool {
        self.exists() || other.exists()
    }

    /// Whether this is a lower slot than `other`. Not found counts as higher than any.
    #[inline(always)]
    pub fn is_before(self, other: Self) -> bool {
        self.0 < other.0
    }
}

/// Shows a table of `C` in `M` as cells: the least that can be loaded to get at one slot.
struct Cells<M: ?Sized, C>(PhantomData<fn(&M, C)>);

impl<M: ?Sized, C> Copy for Cells<M, C> {}

impl<M: ?Sized, C> Clone for Cells<M, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Memory + ?Sized, C: Codec> Codec for Cells<M, C> {
    type Word = u32;
    const COMPACT: bool = false;
    const WINDOW: usize = if M::IS_SHARED { size_of::<u32>() } else { C::WINDOW / SLOTS };
    const EXACT: bool = true;

    fn lanes(self) -> Lanes<u32> {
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
        if size_of::<C::Word>() != size_of::<u64>() {
            return first.find(spot.fingerprint).either(second.find(spot.fingerprint));
        }
        let find = |bucket: Bucket<_>, half| bucket.half(half).find(spot.fingerprint);
        (find(first, 0) | find(first, 1) | find(second, 0) | find(second, 1)).exists()
    }

    /// The lowest slot of a bucket that holds `fingerprint`.
    #[inline(never)]
    pub fn find(&self, index: u32, fingerprint: Fingerprint) -> Match {
        let (residents, mut found) = (self.residents(index), Match(0));
        while found.exists() && residents(found.0 as u8) != fingerprint {
            found.0 += 1;
        }
        found
    }

    /// Whether every slot of a bucket holds `fingerprint`.
    #[inline(always)]
    pub fn holds_only(&self, index: u32, fingerprint: Fingerprint) -> bool {
        (0..SLOTS as u8).map(self.residents(index)).all(|resident| resident == fingerprint)
    }

    /// The fingerprint in each slot of a bucket.
    #[inline(always)]
    pub fn residents(&self, index: u32) -> impl Fn(u8) -> Fingerprint {
        let decoded = (!Self::HAS_CELLS).then(|| self.bucket(index));
        #[inline(always)]
        move |slot| match decoded {
            Some(bucket) => bucket.get(slot),
            None => {
                let (cells, cell, shift) = self.cell(index, slot);
                self.memory.load(cells, cell) >> shift & fingerprint_mask(self.codec.lanes().bits)
            }
        }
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
            self.memory.flip(cells, cell, change << shift);
        } else {
            self.toggle(index, self.codec.lanes().at(slot, change));
        }
    }

    /// XORs `change` into the slot that was found, if one was.
    #[inline(always)]
    pub fn toggle_match(&mut self, index: u32, found: Match, change: u32) {
        if found.exists() {
            self.toggle_slot(index, found.0 as u8, change);
        }
    }
}
