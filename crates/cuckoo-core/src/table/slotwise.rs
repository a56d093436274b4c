//! A table of bytes that is read one slot at a time. It works at every width, and is the least
//! code, so it is what 32-bit cores run.

use core::ops::{Deref, DerefMut};

use super::packing::{Packing, Width, flip_word, read_word, word_at};
use super::{Job, JobMut, Slot, Slots, Table, TableMut};
use crate::arch::copy_prefix;
use crate::compat::cold_path;
use crate::geometry::{EMPTY, Fingerprint, Spot, fingerprint_mask};
use crate::{SLOTS, arch};

pub struct Slotwise<B, W> {
    pub bytes: B,
    pub width: W,
}

impl<B: Deref<Target = [u8]>, W: Width> Table for Slotwise<B, W> {
    #[inline(always)]
    fn resident(&self, slot: Slot) -> Fingerprint {
        read(&self.bytes, self.width, slot)
    }

    #[inline(always)]
    fn bucket(&self, bucket: u32) -> [Fingerprint; SLOTS] {
        read_all(&self.bytes, self.width, bucket)
    }

    #[inline(always)]
    fn residents(&self, [first, second]: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        let ([a, b, c, d], [e, f, g, h]) = (self.bucket(first), self.bucket(second));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn matches(&self, [first, second]: [u32; 2], wanted: Fingerprint) -> Slots {
        search(&self.bytes, self.width, first, second, wanted)
    }

    /// Lookups are worth their flash, so where two slots fit 32 bits, this searches both at once.
    #[inline(always)]
    fn holds(&self, Spot { fingerprint, first, second }: Spot) -> bool {
        let Some(Packing { bits: bits @ ..=16, .. }) = W::FIXED else {
            return !self.matches([first, second], fingerprint).is_empty();
        };
        let lows = 1u32 << bits | 1;
        let marks = |half: u64| {
            let differences = half as u32 ^ lows.wrapping_mul(fingerprint);
            differences.wrapping_sub(lows) & !differences
        };
        let word = |bucket| self.width.window(&self.bytes, bucket).map_or(0, |it| read_word(it, 0));
        let (a, b) = (word(first), word(second));
        let marks = marks(a) | marks(a >> (2 * bits)) | marks(b) | marks(b >> (2 * bits));
        marks & lows << (bits - 1) != 0
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        let packing = self.width.packing();
        let window = self.bytes.as_ptr().wrapping_add(packing.place(bucket).offset());
        arch::prefetch(window);
        // Only a bucket of a power of two of bytes cannot end in the next cache line.
        if W::LANE.is_none() {
            arch::prefetch(window.wrapping_add(self.width.window_len() - 1));
        }
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

impl<B: DerefMut<Target = [u8]>, W: Width> TableMut for Slotwise<B, W> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        flip(&mut self.bytes, self.width, slot.bucket, slot.index, old ^ new);
        slot.index
    }

    #[inline(always)]
    fn take(&mut self, spot: Spot) -> bool {
        take(&mut self.bytes, self.width, &spot)
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        job.run(self)
    }
}

/// A compact table reads whole buckets in many places, so this is a call.
#[inline(never)]
fn read_all<W: Width>(bytes: &[u8], width: W, bucket: u32) -> [Fingerprint; SLOTS] {
    core::array::from_fn(|index| read_inline(bytes, width, Slot { bucket, index: index as u8 }))
}

// In firmware these four are calls.

/// Stops at the first match, which takes less stack than a search.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn take<W: Width>(bytes: &mut [u8], width: W, spot: &Spot) -> bool {
    let mut bucket = spot.first;
    loop {
        for index in 0..4 {
            if read_inline(bytes, width, Slot { bucket, index }) == spot.fingerprint {
                flip(bytes, width, bucket, index, spot.fingerprint);
                return true;
            }
        }
        if bucket == spot.second {
            return false;
        }
        bucket = spot.second;
    }
}

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn search<W: Width>(bytes: &[u8], width: W, first: u32, second: u32, wanted: Fingerprint) -> Slots {
    let (mut bucket, mut found) = (second, 0);
    loop {
        let holds = |index| read_inline(bytes, width, Slot { bucket, index }) == wanted;
        found = (0..4).rev().fold(found, |found, index| found << 1 | u32::from(holds(index)));
        if bucket == first {
            return Slots(found);
        }
        bucket = first;
    }
}

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn read<W: Width>(bytes: &[u8], width: W, slot: Slot) -> Fingerprint {
    read_inline(bytes, width, slot)
}

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn flip<W: Width>(bytes: &mut [u8], width: W, bucket: u32, index: u8, flips: u32) {
    let Some(window) = width.window_mut(bytes, bucket) else { return cold_path() };
    if let Some(bits) = W::LANE {
        let lane = &mut window[lane_at(index, bits)];
        let flipped = read_lane(lane) ^ flips;
        return copy_prefix(lane, &flipped.to_le_bytes());
    }
    let (offset, shift) = position(window, width.packing(), Slot { bucket, index });
    flip_word(window, offset, u64::from(flips) << shift);
}

#[inline(always)]
fn read_inline<W: Width>(bytes: &[u8], width: W, slot: Slot) -> Fingerprint {
    let Some(window) = width.window(bytes, slot.bucket) else { return EMPTY };
    if let Some(bits) = W::LANE {
        return read_lane(&window[lane_at(slot.index, bits)]);
    }
    let (offset, shift) = position(window, width.packing(), slot);
    (read_word(window, offset) >> shift) as u32 & fingerprint_mask(width.packing().bits)
}

/// The word of a window that has all of a slot, and where in that the slot starts.
#[inline(always)]
fn position(window: &[u8], packing: &Packing, Slot { bucket, index }: Slot) -> (usize, u32) {
    let bit = (8 * packing.lead as usize
        + 4 * packing.place(bucket).skew()
        + usize::from(index) * packing.bits as usize) as u32;
    let offset = word_at(window, bit as usize / 8).start;
    (offset, (bit - 8 * offset as u32) % 64)
}

#[inline(always)]
fn lane_at(index: u8, bits: u32) -> core::ops::Range<usize> {
    let (index, len) = (usize::from(index % 4), bits as usize / 8);
    index * len..(index + 1) * len
}

#[inline(always)]
fn read_lane(lane: &[u8]) -> u32 {
    let mut bytes = [0; 4];
    copy_prefix(&mut bytes, lane);
    u32::from_le_bytes(bytes)
}
