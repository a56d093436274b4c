//! What a filter can be, and which one a number of keys and an error rate call for.

mod builder;
mod params;
mod rate;
mod sizing;
mod window;

pub use builder::{Builder, DEFAULT_ERROR_RATE};
pub use params::{MAX_BITS, MAX_BUCKETS, MIN_BITS, Params, assert_fixed};
pub use sizing::{buckets_for, buckets_for_kicks, keys_for, keys_for_kicks};
pub use window::{
    peak_entries, window_buckets_for, window_buckets_for_kicks, window_capacity,
    window_keys_for_kicks,
};
