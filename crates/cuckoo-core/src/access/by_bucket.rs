//! With 64-bit registers: all four slots at once, and no branches.

use core::ops::{Deref, DerefMut};

use crate::Spot;
use crate::bucket::{Fingerprint, Match};
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::Rules;

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Whether one of the key's buckets holds its fingerprint.
    #[inline(always)]
    pub fn holds(&self, spot: Spot) -> bool {
        self.find(spot.first, spot.fingerprint).either(self.find(spot.second, spot.fingerprint))
    }

    /// The lowest slot of a bucket that holds `fingerprint`.
    #[inline(always)]
    pub fn find(&self, index: u32, fingerprint: Fingerprint) -> Match<C::Word> {
        self.bucket(index).find(fingerprint)
    }

    /// Whether every slot of a bucket holds `fingerprint`.
    #[inline(always)]
    pub fn holds_only(&self, index: u32, fingerprint: Fingerprint) -> bool {
        self.bucket(index).is_all(fingerprint)
    }

    /// The fingerprint in each slot of a bucket.
    #[inline(always)]
    pub fn residents(&self, index: u32) -> impl Fn(u8) -> Fingerprint {
        let bucket = self.bucket(index);
        #[inline(always)]
        move |slot| bucket.get(slot)
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// XORs `change` into a slot.
    #[inline(always)]
    pub fn toggle_slot(&mut self, index: u32, slot: u8, change: u32) {
        self.toggle(index, self.codec.lanes().at(slot, change));
    }

    /// XORs `change` into the slot that was found, if one was.
    #[inline(always)]
    pub fn toggle_match(&mut self, index: u32, found: Match<C::Word>, change: u32) {
        self.toggle(index, self.codec.lanes().at_match(found, change));
    }
}
