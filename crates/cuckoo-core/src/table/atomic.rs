//! A table of atomics, which tells its readers about every move.
//!
//! It is made of 32-bit words, the widest that every target loads atomically. No slot may span two,
//! so each has a *lane* of 8, 16 or 32 bits, whatever the width of its fingerprint.

use core::sync::atomic::Ordering::Relaxed;

use super::packing::Width;
use super::{Job, JobMut, Slot, Slots, Table, TableMut};
use crate::SLOTS;
use crate::arch::{self, Cpu, Level};
use crate::compat::chunks;
use crate::geometry::{EMPTY, Fingerprint, Spot, fingerprint_mask};
use crate::shared::{AtomicU32, Transit};

/// The width of the lane for a fingerprint of `bits` bits.
#[inline(always)]
pub const fn lane_bits(bits: u32) -> u32 {
    match bits {
        ..=8 => 8,
        9..=16 => 16,
        _ => 32,
    }
}

pub struct Atomic<'a, W> {
    words: &'a [AtomicU32],
    transit: &'a Transit,
    width: W,
    /// The hand that the last kick used, if there was one.
    hand: Option<bool>,
    /// Whether the next resident to be swapped out has a copy in its refuge.
    is_sheltered: bool,
}

impl<'a, W: Width> Atomic<'a, W> {
    #[inline(always)]
    pub fn new(words: &'a [AtomicU32], transit: &'a Transit, width: W) -> Self {
        Self { words, transit, width, hand: None, is_sheltered: false }
    }

    #[inline(always)]
    fn lane(&self) -> u32 {
        lane_bits(self.width.packing().bits)
    }

    /// The word that a slot is in, and the bit where it starts.
    #[inline(always)]
    fn word_of(&self, Slot { bucket, index }: Slot) -> Option<(&AtomicU32, u32)> {
        let bit = u32::from(index) * self.lane();
        let word = bucket as usize * (self.lane() as usize / 8) + bit as usize / 32;
        Some((self.words.get(word)?, bit % 32))
    }

    /// Searches two buckets of `N` words each.
    #[inline(always)]
    fn search<const N: usize>(&self, buckets: [u32; 2], wanted: Fingerprint) -> Option<Slots> {
        let load = |bucket: u32| {
            let (words, mut halves) = (chunks::<_, N>(self.words).get(bucket as usize)?, [0; 2]);
            for (i, word) in words.iter().enumerate() {
                halves[i / 2] |= u64::from(word.load(Relaxed)) << (i % 2 * 32);
            }
            Some(halves)
        };
        let buckets = [load(buckets[0])?, load(buckets[1])?];
        Some(Slots(Cpu::BASELINE.equal_lanes(buckets, 8 * N as u32, wanted)))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn flip(&self, slot: Slot, flips: u32) {
        if let Some((word, shift)) = self.word_of(slot) {
            word.store(word.load(Relaxed) ^ flips << shift, Relaxed);
        }
    }
}

impl<W: Width> Table for Atomic<'_, W> {
    #[inline(always)]
    fn resident(&self, slot: Slot) -> Fingerprint {
        let Some((word, shift)) = self.word_of(slot) else { return EMPTY };
        word.load(Relaxed) >> shift & fingerprint_mask(self.lane())
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        if !arch::HAS_WIDE_WORDS || !Level::Portable.is_allowed() {
            return Slots::filter(buckets, |slot| self.resident(slot) == wanted);
        }
        match self.lane() {
            16 => self.search::<2>(buckets, wanted),
            32 => self.search::<4>(buckets, wanted),
            _ => self.search::<1>(buckets, wanted),
        }
        .unwrap_or(Slots::NONE)
    }

    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        self.transit.look_up(
            spot,
            #[inline(always)]
            || !self.matches(spot.buckets(), spot.fingerprint).is_empty(),
        )
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        let word = bucket as usize * (self.lane() as usize / 8);
        arch::prefetch(self.words.as_ptr().wrapping_add(word));
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        arch::with_vectors(
            #[inline(always)]
            |_| job.run(self),
        )
    }
}

impl<W: Width> TableMut for Atomic<'_, W> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        if core::mem::take(&mut self.is_sheltered) {
            self.transit.moving(old);
        } else if old != EMPTY {
            let hand = self.hand != Some(true);
            self.transit.hold(hand, old, slot.bucket);
            self.hand = Some(hand);
        }
        self.flip(slot, old ^ new);
        slot.index
    }

    #[inline(always)]
    fn shelter(&mut self, vacancy: Slot, resident: Fingerprint) {
        self.flip(vacancy, resident);
        self.is_sheltered = true;
    }

    #[inline(always)]
    fn take(&mut self, spot: Spot) -> bool {
        let copies = self.matches(spot.buckets(), spot.fingerprint);
        let Some(slot) = copies.first(spot.buckets()) else { return false };
        // A key that stays may be left with the newer of two copies, which to a reader is a move.
        if copies.0 & (copies.0 - 1) != 0 {
            self.transit.moving(spot.fingerprint);
        }
        self.flip(slot, spot.fingerprint);
        true
    }

    /// For a new set of keys, of which readers are promised nothing until it is whole.
    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: [Fingerprint; SLOTS], new: [Fingerprint; SLOTS]) {
        for (index, (old, new)) in (0..).zip(old.into_iter().zip(new)) {
            self.flip(Slot { bucket, index }, old ^ new);
        }
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        arch::with_vectors(
            #[inline(always)]
            |_| job.run(self),
        )
    }
}

impl<W> Drop for Atomic<'_, W> {
    /// The operation is over, so every stored fingerprint is back in a bucket.
    #[inline(always)]
    fn drop(&mut self) {
        if self.hand.is_some() {
            self.transit.release();
        }
    }
}
