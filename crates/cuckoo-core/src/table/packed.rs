//! A table of bytes that is searched two buckets at a time, with no branch on where a key is.

use core::num::NonZeroU32;
use core::ops::{Deref, DerefMut};

use super::compact::Compact;
use super::packing::{Packing, Width, flip_word, read_word};
use super::side_by_side::SideBySide;
use super::slotwise::Slotwise;
use super::words::{Change, Found, Words};
use super::{Job, JobMut, Slot, Slots, Table, TableMut, Verb, search_and_swap};
use crate::SLOTS;
use crate::arch::{self, Cpu};
use crate::geometry::{EMPTY, Fingerprint, Spot, Spots};

/// For a packing that [has halves](Packing::has_halves), and windows of a known size.
pub struct Packed<B, W> {
    pub slots: Slotwise<B, W>,
    pub cpu: Cpu,
}

impl<B: Deref<Target = [u8]>, W: Width> Packed<B, W> {
    #[inline(always)]
    fn packing(&self) -> &Packing {
        self.slots.width.packing()
    }

    /// These slots as the fields of a compact table.
    #[inline(always)]
    pub fn compact(self) -> Compact<Self> {
        let bits = self.packing().bits;
        Compact::new(self, bits)
    }

    #[inline(always)]
    fn side_by_side(&self) -> SideBySide<W> {
        SideBySide { words: self.words() }
    }

    #[inline(always)]
    fn words(&self) -> Words<W> {
        Words::new(self.slots.width)
    }

    /// Searches one bucket in general registers, which answer sooner than vectors.
    #[inline(always)]
    fn find(&self, bucket: u32, wanted: Fingerprint) -> Option<[Found; 2]> {
        let window = self.window(bucket)?;
        let [(first, _), (second, _)] = self.packing().halves(window.len());
        let words = [read_word(window, first as usize), read_word(window, second as usize)];
        Some(self.words().find(words, bucket, wanted))
    }

    #[inline(always)]
    fn find_both(&self, [first, second]: [u32; 2], wanted: Fingerprint) -> Option<[Found; 4]> {
        let ([a, b], [c, d]) = (self.find(first, wanted)?, self.find(second, wanted)?);
        Some([a, b, c, d])
    }

    #[inline(always)]
    fn windows(&self, [first, second]: [u32; 2]) -> Option<[&[u8]; 2]> {
        Some([self.window(first)?, self.window(second)?])
    }

    #[inline(always)]
    fn window(&self, bucket: u32) -> Option<&[u8]> {
        self.slots.width.window(&self.slots.bytes, bucket)
    }

    #[inline(always)]
    fn unpack(&self, buckets: [u32; 2]) -> Option<[Fingerprint; 2 * SLOTS]> {
        let (windows, packing) = (self.windows(buckets)?, self.packing());
        let skews = [packing.place(buckets[0]).skew(), packing.place(buckets[1]).skew()];
        if let Some(residents) = self.unpack_in_vector(windows, skews) {
            return Some(residents);
        }
        let ([a, b], [c, d]) =
            (self.halves(windows[0], skews[0]), self.halves(windows[1], skews[1]));
        Some(arch::unpack([a, b, c, d], packing.bits))
    }

    #[inline(always)]
    fn unpack_in_vector(&self, windows: [&[u8]; 2], skews: [usize; 2]) -> Option<[u32; 2 * SLOTS]> {
        self.cpu.unpack(self.slots.width.unpacker()?, windows, skews)
    }

    /// The halves of a bucket, each at the low end of a word.
    #[inline(always)]
    fn halves(&self, window: &[u8], skew: usize) -> [u64; 2] {
        let [(a, a_bit), (b, b_bit)] = self.packing().halves(window.len());
        let skew = 4 * skew as u32;
        [
            read_word(window, a as usize) >> ((a_bit + skew) % 64),
            read_word(window, b as usize) >> ((b_bit + skew) % 64),
        ]
    }
}

impl<B: Deref<Target = [u8]>, W: Width> Table for Packed<B, W> {
    #[inline(always)]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn resident(&self, slot: Slot) -> Fingerprint {
        self.slots.resident(slot)
    }

    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        self.unpack(buckets).unwrap_or_default()
    }

    #[inline(always)]
    fn bucket(&self, bucket: u32) -> [Fingerprint; SLOTS] {
        let Some(window) = self.window(bucket) else { return Default::default() };
        let [first, second] = self.halves(window, self.packing().place(bucket).skew());
        let [a, b, c, d, ..] = arch::unpack([first, second, 0, 0], self.packing().bits);
        [a, b, c, d]
    }

    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        if let Some(bits) = W::LANE {
            let Some([first, second]) = self.windows(buckets) else { return Slots::NONE };
            let words = |window| [read_word(window, 0), read_word(window, 8)];
            return Slots(self.cpu.equal_lanes([words(first), words(second)], bits, wanted));
        }
        let Some(residents) = self.unpack(buckets) else { return Slots::NONE };
        Slots(self.cpu.equal(residents, wanted))
    }

    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], roomy: &mut [bool; N]) {
        self.side_by_side().have_room(&self.slots.bytes, buckets, roomy);
    }

    #[inline(always)]
    fn vacancy<const N: usize>(&self, buckets: [u32; N]) -> Option<u32> {
        let (mut marks, mut roomy) = ([[0; 2]; N], 0);
        for n in (0..N).rev() {
            let halves = self.find(buckets[n], EMPTY)?;
            marks[n] = [halves[0].marks, halves[1].marks];
            roomy = 2 * roomy + u32::from(Found::any(&halves));
        }
        let n = NonZeroU32::new(roomy)?.trailing_zeros();
        Some(n * SLOTS as u32 + self.words().index(marks[n as usize % N]))
    }

    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        if self.cpu.has_vectors() || W::LANE.is_some() && Cpu::HAS_LANES {
            return !self.matches(spot.buckets(), spot.fingerprint).is_empty();
        }
        self.find_both(spot.buckets(), spot.fingerprint).is_some_and(|halves| Found::any(&halves))
    }

    #[inline(always)]
    fn holds_many<const N: usize>(&self, spots: &Spots<N>, _: usize, found: &mut [bool; N]) {
        self.side_by_side().holds(&self.slots.bytes, spots, found);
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

impl<B: DerefMut<Target = [u8]>, W: Width> Packed<B, W> {
    /// [`change`](TableMut::change), without vectors.
    #[inline(always)]
    fn change_in_words(&mut self, verb: Verb, spot: Spot) -> Option<bool> {
        let [wanted, _] = verb.old_and_new(spot.fingerprint);
        let halves = self.find_both(spot.buckets(), wanted)?;
        // With no slot this changes nothing, which is quicker than a branch.
        let Change { offset, slot, fingerprint } =
            self.words().change(verb, halves, spot.fingerprint);
        flip_word(self.slots.bytes.get_mut(offset..offset + Words::<W>::LEN)?, 0, fingerprint);
        Some(slot != 0)
    }

    /// [`change`](TableMut::change), if this CPU can do it for narrow buckets in one register.
    #[inline(always)]
    fn change_in_vector(&mut self, verb: Verb, spot: Spot) -> Option<bool> {
        let (unpacker, packing) = (self.slots.width.unpacker()?, *self.packing());
        let ([a, b], [first, second]) = (
            [packing.place(spot.first), packing.place(spot.second)],
            self.windows(spot.buckets())?,
        );
        let words = [read_word(first, 0), read_word(second, 0)];
        let (flips, is_changed) =
            self.cpu.flips(unpacker, verb, words, [a.skew(), b.skew()], spot.fingerprint)?;
        flip_word(a.window_mut(&mut self.slots.bytes, 8)?, 0, flips[0]);
        flip_word(b.window_mut(&mut self.slots.bytes, 8)?, 0, flips[1]);
        Some(is_changed)
    }
}

impl<B: DerefMut<Target = [u8]>, W: Width> TableMut for Packed<B, W> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        self.slots.swap(slot, old, new)
    }

    #[inline(always)]
    fn change(&mut self, verb: Verb, spot: Spot) -> bool {
        match (self.cpu.has_vectors(), W::LANE) {
            (false, None) => self.change_in_words(verb, spot).unwrap_or_default(),
            (true, _) if W::FIXED.is_none() && W::WINDOW == Some(8) => {
                self.change_in_vector(verb, spot).unwrap_or_default()
            }
            _ => search_and_swap(self, verb, spot),
        }
    }

    /// Picks the slots of all keys at once, and then changes them in turn. A key whose slot has
    /// been changed meanwhile looks again, so the outcome is that of single calls.
    #[inline(always)]
    fn change_many<const N: usize>(
        &mut self,
        verb: Verb,
        spots: &Spots<N>,
        len: usize,
        done: &mut [bool; N],
    ) {
        let (changes, mut next) =
            (self.side_by_side().changes(&self.slots.bytes, verb, spots, done), 0);
        while let Some(stale) = changes.apply::<W>(next..len.min(N), verb, &mut self.slots.bytes) {
            done[stale % N] = self.change(verb, spots.get(stale % N));
            next = stale + 1;
        }
    }

    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: [Fingerprint; SLOTS], new: [Fingerprint; SLOTS]) {
        let packing = *self.packing();
        let Some(window) = self.slots.width.window_mut(&mut self.slots.bytes, bucket) else {
            return;
        };
        let half = |half: usize| {
            let (byte, bit) = packing.half(window.len(), half as u32);
            let flips = |i: usize| u64::from(old[2 * half + i] ^ new[2 * half + i]);
            (
                byte as usize,
                (flips(0) | flips(1) << packing.bits)
                    << ((bit + 4 * packing.place(bucket).skew() as u32) % 64),
            )
        };
        let ((first_byte, first), (second_byte, second)) = (half(0), half(1));
        if window.len() <= 8 {
            return flip_word(window, 0, first | second);
        }
        flip_word(window, first_byte, first);
        flip_word(window, second_byte, second);
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        job.run(self)
    }
}
