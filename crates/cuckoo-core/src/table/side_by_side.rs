//! Searches the buckets of many keys at once, by arithmetic on 64-bit words that the compiler turns
//! into vector code. Vector units search faster than they fetch, so each step has a loop of its own.

use core::marker::PhantomData;
use core::ops::Range;

use super::Verb;
use super::packing::{Packing, Width, flip_word, read_word};
use crate::arch::Gathered;
use crate::compat::select_unpredictable;
use crate::geometry::{Fingerprint, Spots};

/// A copy of the packing, which no store to the table can seem to change.
#[derive(Clone, Copy)]
pub struct SideBySide<W>(Packing, PhantomData<W>);

/// One half of a bucket, or all of a narrow one, as found by a search.
#[derive(Clone, Copy)]
struct Found {
    /// The top bit of the lowest slot that has what was wanted, and perhaps those of higher slots.
    marks: u64,
    /// Where its word starts in the table, and where it starts in its word.
    offset: usize,
    start: u64,
}

/// The change that each key would make if it came first.
#[cfg_attr(target_feature = "sse2", repr(align(64)))]
pub struct Changes<const N: usize> {
    /// Where a word starts in the table.
    offsets: [usize; N],
    /// The bits of the slot in that word, or none if the key has found none.
    slots: [u64; N],
    /// The key's fingerprint in those bits.
    fingerprints: [u64; N],
}

impl<W: Width> SideBySide<W> {
    const WINDOW: usize = match W::WINDOW {
        Some(window) => window,
        None => 0,
    };

    #[inline(always)]
    pub fn new(width: W) -> Self {
        Self(*width.packing(), PhantomData)
    }

    #[inline(always)]
    pub fn holds<const N: usize>(self, bytes: &[u8], spots: &Spots<N>, found: &mut [bool; N]) {
        self.search(
            bytes,
            spots,
            Verb::Take,
            #[inline(always)]
            |i, [a, b, c, d]| found[i] = a.marks | b.marks | c.marks | d.marks != 0,
        );
    }

    /// Picks a slot for each key as the verb does, and notes which keys have `found` one.
    #[inline(always)]
    pub fn changes<const N: usize>(
        self,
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
            |i, [a, b, c, d]| {
                let Found { marks, offset, start } = match verb {
                    Verb::Put => a.or_lower(c).or(b.or_lower(d)),
                    Verb::Take => a.or(b).or(c.or(d)),
                };
                let top = lowest(marks);
                let slot = (top << 1).wrapping_sub(top >> ((self.0.bits - 1) % 64));
                changes.offsets[i] = offset;
                changes.slots[i] = slot << start;
                changes.fingerprints[i] = (self.splat(spots.fingerprints[i]) & slot) << start;
                found[i] = marks != 0;
            },
        );
        changes
    }

    /// Passes `each` key's index, and the slots that suit the verb in its four halves.
    #[inline(always)]
    fn search<const N: usize>(
        self,
        bytes: &[u8],
        spots: &Spots<N>,
        verb: Verb,
        each: impl FnMut(usize, [Found; 4]),
    ) {
        if Self::WINDOW <= 8 {
            self.search_words::<1, N>(bytes, spots, verb, each)
        } else {
            self.search_words::<2, N>(bytes, spots, verb, each)
        };
    }

    #[inline(always)]
    fn search_words<const WORDS: usize, const N: usize>(
        self,
        bytes: &[u8],
        spots: &Spots<N>,
        verb: Verb,
        mut each: impl FnMut(usize, [Found; 4]),
    ) -> Option<()> {
        let (mut firsts, mut seconds) = (Gathered::<WORDS, N>::NEW, Gathered::NEW);
        let firsts =
            firsts.fill(bytes, Self::WINDOW, |i| self.0.place(spots.firsts[i]).offset())?;
        let seconds: &[[u64; WORDS]; N] =
            seconds.fill(bytes, Self::WINDOW, |i| self.0.place(spots.seconds[i]).offset())?;
        for i in 0..N {
            let wanted = self.splat(verb.old_and_new(spots.fingerprints[i])[0]);
            let [a, b] = self.find(firsts[i], spots.firsts[i], wanted);
            let [c, d] = self.find(seconds[i], spots.seconds[i], wanted);
            each(i, [a, b, c, d]);
        }
        Some(())
    }

    /// Searches the halves of a bucket. If one word has all four slots, it stands for the first.
    #[inline(always)]
    fn find<const WORDS: usize>(
        self,
        window: [u64; WORDS],
        bucket: u32,
        wanted: u64,
    ) -> [Found; 2] {
        let (Packing { lows, highs, lead, .. }, place) = (self.0, self.0.place(bucket));
        let search = |word: u64, half| {
            let (byte, bit) = self.0.half(Self::WINDOW, half);
            let start = (u64::from(bit) + 4 * place.skew() as u64) % 64;
            // Subtracting one from each slot's difference borrows through its top bit if it is zero.
            let differences = word >> start ^ wanted;
            let marks = differences.wrapping_sub(lows) & !differences & highs;
            Found { marks, offset: place.offset() + byte as usize, start }
        };
        let (first, last, skipped) = (window[0], window[WORDS - 1], 8 * lead % 64);
        if WORDS == 1 {
            return [search(first, 0), Found { marks: 0, ..search(first, 0) }];
        }
        [search(first >> skipped | last << 1 << (63 - skipped), 0), search(last, 1)]
    }

    /// The fingerprint in each slot of a word.
    #[inline(always)]
    fn splat(self, fingerprint: Fingerprint) -> u64 {
        let (once, bits) = (u64::from(fingerprint), self.0.bits % 64);
        let twice = once | once << bits;
        if Self::WINDOW <= 8 { twice | twice << (2 * bits % 64) } else { twice }
    }
}

impl Found {
    /// This, unless it has found nothing.
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.or_if(self.marks == 0, other)
    }

    /// Whichever has found the lower slot, and this if they are level.
    #[inline(always)]
    fn or_lower(self, other: Self) -> Self {
        self.or_if(lowest(other.marks).wrapping_sub(1) < lowest(self.marks).wrapping_sub(1), other)
    }

    #[inline(always)]
    fn or_if(self, condition: bool, other: Self) -> Self {
        Self {
            marks: select_unpredictable(condition, other.marks, self.marks),
            offset: select_unpredictable(condition, other.offset, self.offset),
            start: select_unpredictable(condition, other.start, self.start),
        }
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
        let len = SideBySide::<W>::WINDOW.min(8);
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

/// The lowest bit that is set.
#[inline(always)]
fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}
