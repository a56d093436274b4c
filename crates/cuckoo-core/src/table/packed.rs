//! A table of bytes that is searched two buckets at a time, with no branch on where a key is.

use core::hint::cold_path;
use core::ops::{Deref, DerefMut};

use super::packing::{LAST, Packing, Width, flip_word, read_word};
use super::slotwise::Slotwise;
use super::{Job, JobMut, Slot, Slots, Table, TableMut};
use crate::SLOTS;
use crate::arch::Cpu;
use crate::geometry::{EMPTY, Fingerprint, Geometry, Spot, Spots};

/// For a packing that [has halves](Packing::has_halves).
pub struct Packed<B, W> {
    pub slots: Slotwise<B, W>,
    pub cpu: Cpu,
}

impl<B: Deref<Target = [u8]>, W: Width> Packed<B, W> {
    #[inline(always)]
    fn packing(&self) -> &Packing {
        self.slots.width.packing()
    }

    /// The first and the last word of a bucket's window.
    #[inline(always)]
    fn words(&self, bucket: u32) -> Option<[u64; 2]> {
        let Some(window) = self.slots.width.window(&self.slots.bytes, bucket) else {
            cold_path();
            return None;
        };
        Some([read_word(window, 0), read_word(window, LAST)])
    }

    #[inline(always)]
    fn unpack(&self, [first, second]: [u32; 2]) -> Option<[Fingerprint; 2 * SLOTS]> {
        let ([a, b], [c, d], packing) = (self.words(first)?, self.words(second)?, self.packing());
        let starts =
            [&packing.starts[packing.parity(first)], &packing.starts[packing.parity(second)]];
        Some(self.cpu.unpack([a, b, c, d], starts, packing.bits))
    }

    /// Searches `N` buckets side by side, and sets `marks` to zero where one lacks its `wanted`.
    /// Vector units search faster than they fetch, so this fetches all first.
    #[inline(always)]
    fn search<const N: usize>(&self, buckets: &[u32; N], wanted: &[Fingerprint; N]) -> [u64; N] {
        let packing = *self.packing();
        let mut marks = [0; N];
        if packing.bits <= 16 {
            for i in 0..N {
                marks[i] = self.words(buckets[i]).map_or(0, |[first, _]| first);
            }
            for i in 0..N {
                marks[i] = packing.marks(marks[i], 0, buckets[i], wanted[i]);
            }
            return marks;
        }
        let mut lasts = [0; N];
        for i in 0..N {
            [marks[i], lasts[i]] = self.words(buckets[i]).unwrap_or_default();
        }
        for i in 0..N {
            marks[i] = packing.marks(marks[i], 0, buckets[i], wanted[i])
                | packing.marks(lasts[i], 1, buckets[i], wanted[i]);
        }
        marks
    }
}

impl Packing {
    /// Zero unless a slot in this word of the bucket's window holds `wanted`. Subtracting one from
    /// each slot's difference borrows through the top bit only where that is zero.
    #[inline(always)]
    fn marks(&self, word: u64, half: usize, bucket: u32, wanted: Fingerprint) -> u64 {
        let start = self.starts[0][half] + u64::from(bucket & self.nibbles & 1) * 4;
        let differences = word >> (start % 64) ^ self.lows.wrapping_mul(wanted.into());
        differences.wrapping_sub(self.lows) & !differences & self.highs
    }
}

impl<B: Deref<Target = [u8]>, W: Width> Table for Packed<B, W> {
    #[inline(always)]
    fn resident(&self, slot: Slot) -> Fingerprint {
        self.slots.resident(slot)
    }

    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        self.unpack(buckets).unwrap_or_default()
    }

    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        if let Some(bits) = W::LANE {
            let [Some(first), Some(second)] = [self.words(buckets[0]), self.words(buckets[1])]
            else {
                return Slots::NONE;
            };
            return Slots(self.cpu.equal_lanes([first, second], bits, wanted));
        }
        let Some(residents) = self.unpack(buckets) else { return Slots::NONE };
        Slots(self.cpu.equal(residents, wanted))
    }

    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        if self.cpu.has_vectors() || W::LANE.is_some() && Cpu::HAS_LANES {
            return !self.matches(spot.buckets(), spot.fingerprint).is_empty();
        }
        let [first, second] = self.search(&spot.buckets(), &[spot.fingerprint; 2]);
        first | second != 0
    }

    #[inline(always)]
    fn holds_many<const N: usize>(&self, spots: &Spots<N>, _: usize, found: &mut [bool; N]) {
        let firsts = self.search(&spots.firsts, &spots.fingerprints);
        let seconds = self.search(&spots.seconds, &spots.fingerprints);
        for i in 0..N {
            found[i] = firsts[i] | seconds[i] != 0;
        }
    }

    #[inline(always)]
    fn leavers(&self, buckets: [u32; 2], geometry: &impl Geometry) -> Slots {
        let [a, b, c, d, e, f, g, h] = geometry.refuges(buckets, self.residents(buckets));
        let with_room = |refuges| self.search::<SLOTS>(&refuges, &[EMPTY; SLOTS]);
        let mut leavers = mask_of(with_room([a, b, c, d]));
        if buckets[0] != buckets[1] {
            leavers |= mask_of(with_room([e, f, g, h])) << SLOTS;
        }
        Slots(leavers)
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        self.slots.prefetch(bucket);
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

impl<B: DerefMut<Target = [u8]>, W: Width> TableMut for Packed<B, W> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        self.slots.swap(slot, old, new)
    }

    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: [Fingerprint; SLOTS], new: [Fingerprint; SLOTS]) {
        let packing = *self.packing();
        let Some(window) = self.slots.width.window_mut(&mut self.slots.bytes, bucket) else {
            return;
        };
        let flips = |i: usize| u64::from(old[i] ^ new[i]);
        let [first, second] = packing.starts[packing.parity(bucket)];
        let first = (flips(0) | flips(1) << packing.bits) << (first % 64);
        let second = (flips(2) | flips(3) << packing.bits) << (second % 64);
        if packing.is_narrow() {
            return flip_word(window, 0, first | second);
        }
        flip_word(window, 0, first);
        flip_word(window, LAST, second);
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        job.run(self)
    }
}

#[inline(always)]
fn mask_of([a, b, c, d]: [u64; SLOTS]) -> u32 {
    u32::from(a != 0) | u32::from(b != 0) << 1 | u32::from(c != 0) << 2 | u32::from(d != 0) << 3
}
