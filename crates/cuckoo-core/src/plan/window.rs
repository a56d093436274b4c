//! How large a window must be.

use super::sizing::Sizing;
use crate::window::{PERIODS, STAMP_BITS, check_params};
use crate::{Builder, Error, Field, MAX_BITS, MAX_KICKS, Params, Span};

/// The number of buckets for a window of `keys`: the last so many, or so many in each span of
/// ticks.
///
/// At 16 bits a slot, that is under 21 bits a key from 1,000 keys on.
///
/// ```
/// assert!(cuckoo_core::window_buckets_for(1500) * 8 < 4000);
/// ```
pub const fn window_buckets_for(keys: usize) -> usize {
    window_buckets_for_kicks(keys, MAX_KICKS)
}

/// Like [`window_buckets_for`], for a window with a lower kick limit.
pub const fn window_buckets_for_kicks(keys: usize, kick_limit: u16) -> usize {
    Sizing::Window.buckets(peak_entries(keys, PERIODS), kick_limit)
}

/// The largest window that fits `buckets`: the inverse of [`window_buckets_for_kicks`].
pub const fn window_keys_for_kicks(buckets: usize, kick_limit: u16) -> usize {
    keys_within(Sizing::Window.keys(buckets, kick_limit), PERIODS)
}

/// The longest that a key stays in a window of `span` steps.
const fn lifetime(span: u32) -> u128 {
    span as u128 + span.div_ceil(PERIODS) as u128
}

/// The most live entries, if `keys` come evenly in each `span`.
pub const fn peak_entries(keys: usize, span: u32) -> usize {
    let entries = (keys as u128 * lifetime(span)).div_ceil(span as u128);
    if entries > usize::MAX as u128 { usize::MAX } else { entries as usize }
}

/// The inverse of [`peak_entries`].
const fn keys_within(entries: usize, span: u32) -> usize {
    (entries as u128 * span as u128 / lifetime(span)) as usize
}

/// The keys in each span that a window of this size is for.
pub fn window_capacity(buckets: usize, span: Span, kick_limit: u16) -> usize {
    let room = Sizing::Window.keys(buckets, kick_limit);
    match span {
        Span::Last(keys) => keys_within(room, PERIODS).min(keys as usize),
        Span::Within(ticks) => keys_within(room, ticks),
    }
}

impl Builder {
    /// The parameters of a window with this span, in which the builder's number of keys come.
    /// Their `bits` are those of a slot, three more than a fingerprint has.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::HasherTooWeak`], [`Error::TooLarge`], or [`Error::Invalid`]
    /// for a span of 0, compact buckets, or a [`kind`](crate::kind) of key.
    pub fn window_params(&self, span: Span) -> Result<Params, Error> {
        if !span.is_valid() {
            return Err(Error::Invalid(Field::Span));
        }
        let entries = peak_entries(self.capacity, span.len());
        let params =
            Params { buckets: Sizing::Window.buckets(entries, self.kick_limit), ..self.params };
        check_params(&params, span)?;
        // The rate holds even if a window by ticks is overfilled.
        let load = if matches!(span, Span::Last(_)) { 0.9 } else { 1.0 };
        let bits = params.narrowest_bits(self.error_rate, load)? + STAMP_BITS;
        if bits > MAX_BITS { Err(Error::ErrorRate) } else { Ok(Params { bits, ..params }) }
    }
}
