//! How many buckets a number of keys needs.

use crate::{MAX_KICKS, Params, Placement, SLOTS};

/// The number of buckets in which `keys` distinct keys fail to fit for under 1 seed in 100,000.
///
/// That is 96% load, less the slack that small tables need: they fill up less evenly.
///
/// ```
/// use cuckoo_core::{buckets_for, keys_for};
///
/// assert!(keys_for(buckets_for(1_000_000)) >= 1_000_000);
/// ```
pub const fn buckets_for(keys: usize) -> usize {
    buckets_for_kicks(keys, MAX_KICKS)
}

/// The most distinct keys that are sure to fit in `buckets`: the inverse of [`buckets_for`].
///
/// Copies of a key all need the same two buckets, so they fill a table sooner. COPIES
pub const fn keys_for(buckets: usize) -> usize {
    keys_for_kicks(buckets, MAX_KICKS)
}

/// [`buckets_for`] a filter whose kick limit is lowered.
///
/// ```
/// use cuckoo_core::{CuckooFilter, buckets_for_kicks};
///
/// let mut filter = CuckooFilter::<{ buckets_for_kicks(1000, 20) }>::new();
/// filter.set_kick_limit(20);
/// assert!(filter.capacity() >= 1000);
/// ```
pub const fn buckets_for_kicks(keys: usize, kick_limit: u16) -> usize {
    let spare = spare_slots(keys, kick_limit);
    let slots = keys.saturating_add(spare).saturating_add(keys.isqrt() * 3 / 2 + 24);
    slots.div_ceil(2 * SLOTS) * 2
}

/// [`keys_for`] a filter whose kick limit is lowered.
pub const fn keys_for_kicks(buckets: usize, kick_limit: u16) -> usize {
    let mut keys = 0;
    let mut step = 1 << (usize::BITS - 1);
    while step > 0 {
        if buckets_for_kicks(keys + step, kick_limit) <= buckets {
            keys += step;
        }
        step /= 2;
    }
    keys
}

const fn spare_slots(keys: usize, _kick_limit: u16) -> usize {
    keys / 24
}

impl Params {
    /// How many distinct keys are sure to fit such a table at this kick limit. For one that can
    /// still double, that is how many it takes before it does.
    pub const fn capacity(&self, kick_limit: u16) -> usize {
        match self.placement {
            // It doubles at 90% load, because most of all kicks would come after that.
            Placement::Growing { doublings_left: 1.., .. } => {
                keys_for_kicks(self.buckets, kick_limit) / 16 * 15
            }
            Placement::Classic => keys_for_kicks(self.buckets, kick_limit / 16),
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
