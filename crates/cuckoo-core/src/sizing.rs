//! How many buckets a number of keys needs.

use crate::SLOTS;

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
    let slots = keys.saturating_add(keys / 24).saturating_add(keys.isqrt() * 3 / 2 + 24);
    slots.div_ceil(2 * SLOTS) * 2
}

/// The most keys that are sure to fit in `buckets`: the inverse of [`buckets_for`].
pub const fn keys_for(buckets: usize) -> usize {
    let mut keys = 0;
    let mut step = 1 << (usize::BITS - 1);
    while step > 0 {
        if buckets_for(keys + step) <= buckets {
            keys += step;
        }
        step /= 2;
    }
    keys
}
