//! Searches the slots of a bucket by arithmetic on the 64-bit words that it lies in.

use core::marker::PhantomData;

use super::Verb;
use super::packing::{Packing, Width};
use crate::compat::select_unpredictable;
use crate::geometry::Fingerprint;

#[derive(Clone, Copy)]
pub struct Words<W> {
    /// A copy, which no store to the table can seem to change.
    pub packing: Packing,
    width: PhantomData<W>,
}

/// One half of a bucket, or all of a narrow one, as found by a search.
#[derive(Clone, Copy)]
pub struct Found {
    /// The top bit of the lowest slot that has what was wanted, and perhaps those of higher slots.
    pub marks: u64,
    /// Where its word starts in the table, and how far that was shifted down for the search.
    offset: usize,
    shift: u64,
}

/// What a verb does to the table.
pub struct Change {
    /// Where a word starts in the table.
    pub offset: usize,
    /// The bits of the slot in that word, or none if no slot suits the verb.
    pub slot: u64,
    /// The key's fingerprint in those bits.
    pub fingerprint: u64,
}

impl<W: Width> Words<W> {
    pub const WINDOW: usize = match W::WINDOW {
        Some(window) => window,
        None => 0,
    };

    /// The bytes of the word that a [`Change`] is for.
    pub const LEN: usize = if Self::WINDOW < 8 { Self::WINDOW } else { 8 };

    #[inline(always)]
    pub fn new(width: W) -> Self {
        Self { packing: *width.packing(), width: PhantomData }
    }

    /// Searches the words of a bucket's halves. If one has all four slots, it stands for the first.
    #[inline(always)]
    pub fn find(self, [first, second]: [u64; 2], bucket: u32, wanted: Fingerprint) -> [Found; 2] {
        let first = self.find_in_half(first, bucket, 0, wanted);
        if Self::WINDOW <= 8 {
            return [first, Found { marks: 0, ..first }];
        }
        [first, self.find_in_half(second, bucket, 1, wanted)]
    }

    #[inline(always)]
    fn find_in_half(self, word: u64, bucket: u32, half: usize, wanted: Fingerprint) -> Found {
        let (lows, highs, place) =
            (self.packing.lows[half], self.packing.highs[half], self.packing.place(bucket));
        let (byte, _) = self.packing.halves(Self::WINDOW)[half];
        let shift = 4 * place.skew() as u64;
        // Subtracting one from each slot's difference borrows through its top bit if it is zero.
        let differences = word >> shift ^ lows.wrapping_mul(wanted.into());
        let marks = differences.wrapping_sub(lows) & !differences & highs;
        Found { marks, offset: place.offset() + byte as usize, shift }
    }

    /// The index of the lowest slot that the marks of a bucket's halves stand for.
    #[inline(always)]
    pub fn index(self, [first, second]: [u64; 2]) -> u32 {
        let is_first = Self::WINDOW <= 8 || first != 0;
        let [(_, first_start), (_, second_start)] = self.packing.halves(Self::WINDOW);
        let bit = select_unpredictable(
            is_first,
            first.trailing_zeros().wrapping_sub(first_start),
            (second.trailing_zeros() + 2 * self.packing.bits).wrapping_sub(second_start),
        );
        bit / self.packing.bits.max(1)
    }

    /// Picks a slot as the verb does, from the halves of a key's two buckets.
    #[inline(always)]
    pub fn change(self, verb: Verb, [a, b, c, d]: [Found; 4], fingerprint: Fingerprint) -> Change {
        let Found { marks, offset, shift } = match verb {
            Verb::Put if Self::WINDOW <= 8 => a.or_lower(c),
            Verb::Take if Self::WINDOW <= 8 => a.or(c),
            Verb::Put => a.or_lower(c).or(b.or_lower(d)),
            Verb::Take => a.or(b).or(c.or(d)),
        };
        let top = lowest(marks) << shift;
        let bottom = top >> ((self.packing.bits - 1) % 64);
        let slot = (top << 1).wrapping_sub(bottom);
        Change { offset, slot, fingerprint: bottom.wrapping_mul(fingerprint.into()) }
    }
}

impl Found {
    #[inline(always)]
    pub fn any<const N: usize>(halves: &[Self; N]) -> bool {
        let mut marks = 0;
        for half in halves {
            marks |= half.marks;
        }
        marks != 0
    }

    /// This, unless it has found nothing.
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.or_if(self.marks == 0, other)
    }

    /// Whichever has found the lower slot, and this if they are level.
    #[inline(always)]
    fn or_lower(self, other: Self) -> Self {
        self.or_if(self.marks & lowest(self.marks | other.marks) == 0, other)
    }

    #[inline(always)]
    fn or_if(self, condition: bool, other: Self) -> Self {
        Self {
            marks: select_unpredictable(condition, other.marks, self.marks),
            offset: select_unpredictable(condition, other.offset, self.offset),
            shift: select_unpredictable(condition, other.shift, self.shift),
        }
    }
}

/// The lowest bit that is set.
#[inline(always)]
fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}
