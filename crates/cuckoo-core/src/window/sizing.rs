//! How large a window must be.

use super::Span;
use super::clock::PERIODS;
use super::entry::STAMP_BITS;
use crate::{Builder, Error, Field, MAX_BITS, MAX_KICKS, Params, SLOTS};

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

/// [`window_buckets_for`] a window whose kick limit is lowered.
pub const fn window_buckets_for_kicks(keys: usize, kick_limit: u16) -> usize {
    buckets_for(peak_entries(keys, PERIODS), kick_limit)
}

/// The largest window that fits `buckets`: the inverse of [`window_buckets_for_kicks`].
pub const fn window_keys_for_kicks(buckets: usize, kick_limit: u16) -> usize {
    keys_within(entries_for(buckets, kick_limit), PERIODS)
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
pub const fn keys_within(entries: usize, span: u32) -> usize {
    (entries as u128 * span as u128 / lifetime(span)) as usize
}

/// A window is at its peak for ever, so it stays further from the brim than a filter that fills
/// once: under 90%, and less if it is small or may kick little.
const fn buckets_for(entries: usize, kick_limit: u16) -> usize {
    let kicks = if kick_limit > MAX_KICKS { MAX_KICKS } else { kick_limit } as usize;
    let spare = (entries / 9).saturating_add(entries.saturating_mul(3) / (kicks + 1));
    entries.saturating_add(if spare > 128 { spare } else { 128 }).div_ceil(2 * SLOTS) * 2
}

/// The inverse of [`buckets_for`].
pub const fn entries_for(buckets: usize, kick_limit: u16) -> usize {
    let (mut entries, mut step) = (0, 1 << (usize::BITS - 1));
    while step > 0 {
        if buckets_for(entries + step, kick_limit) <= buckets {
            entries += step;
        }
        step /= 2;
    }
    entries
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
        let params = Params { buckets: buckets_for(entries, self.kick_limit), ..self.params };
        super::image::check(&params, span)?;
        // The rate holds even if a window by ticks is overfilled.
        let load = if matches!(span, Span::Last(_)) { 0.9 } else { 1.0 };
        let bits = params.narrowest_bits(self.error_rate, load)? + STAMP_BITS;
        if bits > MAX_BITS { Err(Error::ErrorRate) } else { Ok(Params { bits, ..params }) }
    }
}
