//! Searches the buckets of many keys at once, in loops that the compiler turns into vector code.
//! Vector units search faster than they fetch, so each step has a loop of its own.

use core::ops::Range;

use super::Verb;
use super::packing::{Width, flip_word, read_word};
use super::words::{Change, Found, Words};
use crate::arch::Gathered;
use crate::geometry::{EMPTY, Spots};

pub struct SideBySide<W> {
    pub words: Words<W>,
}

/// The [`Change`] that each key would make if it came first, field by field.
#[cfg_attr(target_feature = "sse2", repr(align(64)))]
pub struct Changes<const N: usize> {
    offsets: [usize; N],
    slots: [u64; N],
    fingerprints: [u64; N],
}

impl<W: Width> SideBySide<W> {
    #[inline(always)]
    pub fn holds<const N: usize>(&self, bytes: &[u8], spots: &Spots<N>, found: &mut [bool; N]) {
        self.search(
            bytes,
            spots,
            Verb::Take,
            #[inline(always)]
            |i, halves| found[i] = Found::any(&halves),
        );
    }

    #[inline(always)]
    pub fn have_room<const N: usize>(
        &self,
        bytes: &[u8],
        buckets: &[u32; N],
        roomy: &mut [bool; N],
    ) {
        if Words::<W>::WINDOW <= 8 {
            self.have_room_in::<8, N>(bytes, buckets, roomy)
        } else {
            self.have_room_in::<16, N>(bytes, buckets, roomy)
        };
    }

    #[inline(always)]
    fn have_room_in<const LEN: usize, const N: usize>(
        &self,
        bytes: &[u8],
        buckets: &[u32; N],
        roomy: &mut [bool; N],
    ) -> Option<()> {
        let mut windows = Gathered::<LEN, N>::NEW;
        let windows = windows
            .fill(bytes, Words::<W>::WINDOW, |i| self.words.packing.place(buckets[i]).offset())?;
        for n in 0..N {
            roomy[n] = Found::any(&self.words.find(self.halves(&windows[n]), buckets[n], EMPTY));
        }
        Some(())
    }

    /// Picks a slot for each key as the verb does, and notes which keys have `found` one.
    #[inline(always)]
    pub fn changes<const N: usize>(
        &self,
        bytes: &[u8],
        verb: Verb,
        spots: &Spots<N>,
        found: &mut [bool; N],
    ) -> Changes<N> {
        let mut changes = Changes { offsets: [0; N], slots: [0; N], fingerprints: [0; N] };
        self.search(
            bytes,
            spots,
            verb,
            #[inline(always)]
            |i, halves| {
                let Change { offset, slot, fingerprint } =
                    self.words.change(verb, halves, spots.fingerprints[i]);
                (changes.offsets[i], changes.slots[i]) = (offset, slot);
                changes.fingerprints[i] = fingerprint;
                found[i] = slot != 0;
            },
        );
        changes
    }

    /// Passes `each` key's index, and the slots that suit the verb in its four halves.
    #[inline(always)]
    fn search<const N: usize>(
        &self,
        bytes: &[u8],
        spots: &Spots<N>,
        verb: Verb,
        each: impl FnMut(usize, [Found; 4]),
    ) {
        if Words::<W>::WINDOW <= 8 {
            self.search_in::<8, N>(bytes, spots, verb, each)
        } else {
            self.search_in::<16, N>(bytes, spots, verb, each)
        };
    }

    #[inline(always)]
    fn search_in<const LEN: usize, const N: usize>(
        &self,
        bytes: &[u8],
        spots: &Spots<N>,
        verb: Verb,
        mut each: impl FnMut(usize, [Found; 4]),
    ) -> Option<()> {
        let (mut firsts, mut seconds) = (Gathered::<LEN, N>::NEW, Gathered::NEW);
        let firsts = firsts.fill(bytes, Words::<W>::WINDOW, |i| {
            self.words.packing.place(spots.firsts[i]).offset()
        })?;
        let seconds: &[[u8; LEN]; N] = seconds.fill(bytes, Words::<W>::WINDOW, |i| {
            self.words.packing.place(spots.seconds[i]).offset()
        })?;
        for i in 0..N {
            let wanted = verb.old_and_new(spots.fingerprints[i])[0];
            let [a, b] = self.words.find(self.halves(&firsts[i]), spots.firsts[i], wanted);
            let [c, d] = self.words.find(self.halves(&seconds[i]), spots.seconds[i], wanted);
            each(i, [a, b, c, d]);
        }
        Some(())
    }

    /// The words of a bucket's halves, from those of its window.
    #[inline(always)]
    fn halves<const LEN: usize>(&self, window: &[u8; LEN]) -> [u64; 2] {
        let (first, last) = (read_word(window, 0), read_word(window, LEN - 8));
        // Shifts vectorise, where a load from the middle of the window would not.
        let skipped = 8 * self.words.packing.lead % 64;
        if LEN == 8 { [first; 2] } else { [first >> skipped | last << 1 << (63 - skipped), last] }
    }
}

impl<const N: usize> Changes<N> {
    /// Makes the changes of these keys, up to one whose slot is no longer as it was, and returns
    /// that.
    #[inline(always)]
    pub fn apply<W: Width>(
        &self,
        mut keys: Range<usize>,
        verb: Verb,
        bytes: &mut [u8],
    ) -> Option<usize> {
        let len = Words::<W>::LEN;
        keys.find(|&i| {
            // No offset is that high, but knowing so saves a check for overflow.
            let (offset, fingerprint) =
                (self.offsets[i % N] & usize::MAX >> 1, self.fingerprints[i % N]);
            let Some(word) = bytes.get_mut(offset..offset + len) else { return true };
            let is_stale = read_word(word, 0) & self.slots[i % N]
                != if verb == Verb::Put { 0 } else { fingerprint };
            if !is_stale {
                flip_word(word, 0, fingerprint);
            }
            is_stale
        })
    }
}
