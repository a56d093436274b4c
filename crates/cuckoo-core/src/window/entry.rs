//! What a slot of a window holds.

use crate::geometry::EMPTY;

/// A fingerprint above a [`Stamp`], or [`EMPTY`].
pub type Entry = u32;

pub const STAMP_BITS: u32 = 3;
pub const STAMP_MASK: Entry = (1 << STAMP_BITS) - 1;

/// The number of a period, of which only the low bits are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u8);

impl Stamp {
    /// How many there are.
    pub const COUNT: u8 = 1 << STAMP_BITS;

    #[inline(always)]
    pub const fn of(entry: Entry) -> Self {
        Self((entry & STAMP_MASK) as u8)
    }

    #[inline(always)]
    pub fn get(self) -> Entry {
        self.0.into()
    }

    #[inline(always)]
    pub fn after(self, periods: u8) -> Self {
        Self::of(self.get() + u32::from(periods))
    }

    /// The stamp that counts as free during this one's period.
    #[inline(always)]
    pub fn expired(self) -> Self {
        self.after(1)
    }
}

#[inline(always)]
pub fn is_live(entry: Entry, expired: Stamp) -> bool {
    entry != EMPTY && Stamp::of(entry) != expired
}
