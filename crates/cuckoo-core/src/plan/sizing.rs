//! How many buckets a number of keys needs.

use crate::{MAX_KICKS, Params, Placement, SLOTS};

/// The number of buckets for `keys` distinct keys. The chance that they do not fit is under 1 in
/// 100,000.
///
/// Large tables are then 96% full. Small ones fill less evenly, and get more room.
///
/// ```
/// use cuckoo_core::{buckets_for, keys_for};
///
/// assert!(keys_for(buckets_for(1_000_000)) >= 1_000_000);
/// ```
pub const fn buckets_for(keys: usize) -> usize {
    buckets_for_kicks(keys, MAX_KICKS)
}

/// The most distinct keys that `buckets` are sized for: the inverse of [`buckets_for`].
///
/// Copies of a key all need the same two buckets, so they fill a table sooner. One for a million
/// keys is first FULL at about 910,000 entries if each key has two copies, at 690,000 with three,
/// at 340,000 with four, and at a few thousand with eight.
pub const fn keys_for(buckets: usize) -> usize {
    keys_for_kicks(buckets, MAX_KICKS)
}

/// Like [`buckets_for`], for a filter with a lower kick limit.
///
/// ```
/// use cuckoo_core::{CuckooFilter, buckets_for_kicks};
///
/// let mut filter = CuckooFilter::<{ buckets_for_kicks(1000, 20) }>::new();
/// filter.set_kick_limit(20);
/// assert!(filter.capacity() >= 1000);
/// ```
pub const fn buckets_for_kicks(keys: usize, kick_limit: u16) -> usize {
    Sizing::Standard.buckets(keys, kick_limit)
}

/// Like [`keys_for`], for a filter with a lower kick limit.
pub const fn keys_for_kicks(buckets: usize, kick_limit: u16) -> usize {
    Sizing::Standard.keys(buckets, kick_limit)
}

/// How rarely the inserts that fill a table to a load need more kicks than they may make. The
/// chance is at most `2^-safety` for each key, and each safety is in hundredths.
struct Odds {
    percent: usize,
    /// With a limit of no kick, and of one.
    safety: [u32; 2],
    /// What each further kick adds.
    per_kick: u32,
}

const fn odds(percent: usize, safety: [u32; 2], per_kick: u32) -> Odds {
    Odds { percent, safety, per_kick }
}

/// From the kicks of 500 million inserts at 8 bits, the worst width. What was too rare to count
/// continues the trend of the rest: each safety above 2,500, and `per_kick` at 70% and below.
const STANDARD: [Odds; 14] = [
    odds(96, [360, 550], 10),
    odds(95, [370, 590], 20),
    odds(94, [380, 630], 34),
    odds(92, [410, 720], 64),
    odds(90, [440, 820], 90),
    odds(85, [520, 1110], 200),
    odds(80, [610, 1450], 270),
    odds(70, [840, 2300], 400),
    odds(60, [1160, 3300], 600),
    odds(50, [1610, 4800], 800),
    odds(40, [2200, 6000], 800),
    odds(30, [2900, 6000], 800),
    odds(20, [3800, 6000], 800),
    odds(10, [5000, 6000], 800),
];

/// The same for the classic placement, which neither balances nor looks ahead. These are from 125
/// million inserts, and those at 20% and below partly continue the trend.
const CLASSIC: [Odds; 12] = [
    odds(95, [300, 350], 4),
    odds(94, [310, 360], 6),
    odds(92, [330, 380], 13),
    odds(90, [340, 410], 21),
    odds(80, [430, 530], 60),
    odds(70, [530, 680], 100),
    odds(60, [660, 860], 180),
    odds(40, [1000, 1370], 370),
    odds(20, [1660, 2180], 500),
    odds(10, [2300, 3000], 600),
    odds(5, [3000, 3900], 700),
    odds(1, [4700, 6000], 800),
];

/// A rule for the size of a table.
#[derive(Clone, Copy)]
pub enum Sizing {
    Standard,
    Classic,
    /// For a window's most entries at a time.
    Window,
}

impl Sizing {
    #[inline(always)]
    pub const fn buckets(self, keys: usize, kick_limit: u16) -> usize {
        let kicks = if kick_limit > MAX_KICKS { MAX_KICKS } else { kick_limit };
        let slots = match self {
            Self::Standard => slots_by(&STANDARD, keys, kicks as u32),
            Self::Classic => slots_by(&CLASSIC, keys, kicks as u32),
            Self::Window => window_slots(keys, kicks as usize),
        };
        slots.div_ceil(2 * SLOTS) * 2
    }

    /// The inverse of [`buckets`](Self::buckets), found bit by bit.
    #[inline(always)]
    pub const fn keys(self, buckets: usize, kick_limit: u16) -> usize {
        let (mut keys, mut bit) = (0, 1 << (buckets.saturating_mul(SLOTS) | 1).ilog2());
        while bit > 0 {
            if self.buckets(keys + bit, kick_limit) <= buckets {
                keys += bit;
            }
            bit /= 2;
        }
        keys
    }
}

/// Sizes for the highest load at which all keys together have a chance of at most `2^-17`.
const fn slots_by(mut loads: &[Odds], keys: usize, kicks: u32) -> usize {
    let needed = 100 * (usize::BITS - keys.leading_zeros() + 17);
    let mut percent = 1;
    while let [Odds { percent: load, safety: [none, one], per_kick }, lower @ ..] = loads {
        // No load is 0, but the compiler would link a panic for the division below.
        (percent, loads) = (if *load == 0 { 1 } else { *load }, lower);
        if needed <= if kicks == 0 { *none } else { *one + (kicks - 1) * *per_kick } {
            break;
        }
    }
    let slots = (keys / percent).saturating_mul(100).saturating_add(keys % percent * 100 / percent);
    slots.saturating_add(keys.isqrt() * 3 / 2 + 24)
}

/// A window is at its peak for ever, so it stays further from the brim than a filter that fills
/// once: under 90%, and less if it is small or may kick little.
const fn window_slots(entries: usize, kicks: usize) -> usize {
    let spare = (entries / 9).saturating_add(entries.saturating_mul(3) / (kicks + 1));
    entries.saturating_add(if spare > 128 { spare } else { 128 })
}

impl Params {
    /// How many distinct keys such a table is sized for, at this kick limit. For one that can
    /// still double, that is how many it takes before it does.
    pub const fn capacity(&self, kick_limit: u16) -> usize {
        match self.placement {
            // It doubles at 90% load, because most of all kicks would come after that.
            Placement::Growing { doublings_left: 1.., .. } => {
                keys_for_kicks(self.buckets, kick_limit) / 16 * 15
            }
            Placement::Classic => Sizing::Classic.keys(self.buckets, kick_limit),
            _ => keys_for_kicks(self.buckets, kick_limit),
        }
    }
}

/// The size at which a table that would just hold its keys in `buckets` does not yet double.
#[cfg(feature = "alloc")]
pub fn first_growable_size(buckets: usize) -> usize {
    // Smaller ones have too few pairs of buckets for their doubles to fill up well.
    buckets.saturating_add(buckets / 30 * 2 + 6).max(64)
}
