//! The error rate of a filter, and the width that a rate calls for.

use super::{MAX_BITS, MIN_BITS};
use crate::{Error, HasherId, Params, SLOTS, kind};

/// The load for which tables are sized.
pub const FULL_LOAD: f64 = 0.96;

impl Params {
    /// The chance of MAYBE for an absent key, when such a filter holds `len` keys. That counts all
    /// the probes of a [`kind`] of key, and keys that collide in the hasher.
    pub fn false_positive_rate(&self, len: usize) -> f64 {
        let same_buckets = (2.0 / self.buckets as f64).min(1.0);
        self.rate_of(len as f64 * same_buckets, len as f64)
    }

    /// These parameters with the narrowest fingerprint that meets `error_rate` when the table is
    /// as full as it is sized to be.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`] if no width does, and [`Error::HasherTooWeak`] if one would with
    /// another hasher.
    pub fn with_error_rate(self, error_rate: f64) -> Result<Self, Error> {
        Ok(Self { bits: self.narrowest_bits(error_rate, FULL_LOAD)?, ..self })
    }

    pub(super) fn narrowest_bits(self, error_rate: f64, load: f64) -> Result<u32, Error> {
        let per_bucket = SLOTS as f64 * load;
        let meets = |params: Self| {
            error_rate < 1.0
                && params.rate_of(2.0 * per_bucket, self.buckets as f64 * per_bucket) <= error_rate
        };
        (MIN_BITS..=MAX_BITS).find(|&bits| meets(Self { bits, ..self })).ok_or_else(|| {
            let best = Self { bits: MAX_BITS, hasher: HasherId::Xxh3, ..self };
            if meets(best) { Error::HasherTooWeak } else { Error::ErrorRate }
        })
    }

    /// The rate when a probe meets `neighbours` of `len` keys in its two buckets.
    fn rate_of(&self, neighbours: f64, len: f64) -> f64 {
        let values = (1u64 << self.bits.min(MAX_BITS)) as f64;
        // Fingerprint 0 becomes 1, which makes that one twice as likely as the others.
        let same_fingerprint = (values + 2.0) / (values * values);
        // The chance that two keys share a hash, beyond what an ideal one has. That is the worst
        // length for Murmur3: eight bytes.
        let same_hash = if self.hasher == HasherId::Murmur3 { 3e-16 } else { 0.0 };
        // 1 - e^-x for the expected number of lookalikes, which is at most about 8/255.
        let x = neighbours * same_fingerprint + len * same_hash;
        let once = x * (1.0 - x / 2.0 * (1.0 - x / 3.0));
        (0..kind::probes(self.key_mode, &self.detail))
            .fold(0.0, |rate, _| rate + once * (1.0 - rate))
    }
}
