//! One slot, and a set of the eight slots of two buckets.

use crate::SLOTS;
use crate::compat::select_unpredictable;
use crate::geometry::{EMPTY, Fingerprint};

/// Where one fingerprint is.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub bucket: u32,
    /// Below [`SLOTS`].
    pub index: u8,
}

impl Slot {
    /// One of the eight slots of two buckets.
    #[inline(always)]
    pub fn nth([first, second]: [u32; 2], n: u32) -> Self {
        let bucket = select_unpredictable(n < SLOTS as u32, first, second);
        Self { bucket, index: (n % SLOTS as u32) as u8 }
    }
}

/// Bit `n` stands for [`Slot::nth`]. No method branches on which are set, as that is a coin toss.
#[derive(Clone, Copy, Debug)]
pub struct Slots(pub u32);

impl Slots {
    pub const NONE: Self = Self(0);

    /// The slots that pass `test`. If the two buckets are one, its slots are tested once.
    #[inline(always)]
    pub fn filter(buckets: [u32; 2], test: impl Fn(Slot) -> bool) -> Self {
        let mut n = if buckets[0] == buckets[1] { SLOTS } else { 2 * SLOTS } as u32;
        let mut set = 0;
        while n > 0 {
            n -= 1;
            set = set << 1 | u32::from(test(Slot::nth(buckets, n)));
        }
        Self(set)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many slots these are.
    #[inline(always)]
    pub fn len(self, buckets: [u32; 2]) -> usize {
        (self.0 & Self::all(buckets)).count_ones() as usize
    }

    /// Whether these are all the slots that the buckets have.
    #[inline(always)]
    pub fn is_all(self, buckets: [u32; 2]) -> bool {
        !self.0 & Self::all(buckets) == 0
    }

    /// The lowest of the first bucket, or else of the second.
    #[inline(always)]
    pub fn first(self, buckets: [u32; 2]) -> Option<Slot> {
        (!self.is_empty()).then(|| Slot::nth(buckets, lowest_bit(self.0)))
    }

    /// The lowest of either bucket, and the first bucket's if they are level.
    #[inline(always)]
    fn lowest(self, [first, second]: [u32; 2]) -> Option<Slot> {
        if self.is_empty() {
            return None;
        }
        let index = lowest_bit(self.0 | self.0 >> SLOTS);
        let bucket = select_unpredictable(self.0 >> index & 1 == 1, first, second);
        Some(Slot { bucket, index: (index % SLOTS as u32) as u8 })
    }

    #[inline(always)]
    fn all([first, second]: [u32; 2]) -> u32 {
        if first == second { 0x0f } else { 0xff }
    }
}

/// The two changes that need no kick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// Stores a fingerprint in the emptier of its buckets. Slots fill from the lowest, so that is
    /// the one with the lower free slot.
    Put,
    /// Clears a slot that holds it, of the first bucket if that has one.
    Take,
}

impl Verb {
    /// What the slot holds before and after.
    #[inline(always)]
    pub fn old_and_new(self, fingerprint: Fingerprint) -> [Fingerprint; 2] {
        if self == Self::Put { [EMPTY, fingerprint] } else { [fingerprint, EMPTY] }
    }

    #[inline(always)]
    pub fn pick(self, suitable: Slots, buckets: [u32; 2]) -> Option<Slot> {
        if self == Self::Put { suitable.lowest(buckets) } else { suitable.first(buckets) }
    }
}

/// The position of the lowest set bit of a value that has one.
#[inline(always)]
pub fn lowest_bit(mut set: u32) -> u32 {
    // A Cortex-M0 has no instruction for it, and the compiler's stand-in takes more flash.
    if cfg!(all(target_arch = "arm", not(target_has_atomic = "8"))) {
        let mut bit = 0;
        while set & 1 == 0 {
            (set, bit) = (set >> 1, bit + 1);
        }
        return bit;
    }
    set.trailing_zeros()
}
