//! From what the user wants, a number of keys and an error rate, to a filter's parameters.

use std::hash::{BuildHasher, RandomState};

use cuckoo_core::{
    Error, HasherId, KeyMode, MAX_BITS, MAX_BUCKETS, MIN_BITS, Params, Placement, buckets_for,
};

use crate::{GrowableFilter, HeapFilter, growable};

/// The error rate of a [`Builder`] that is given none.
pub const DEFAULT_ERROR_RATE: f64 = 0.001;

/// Chooses the smallest filter that holds a number of keys at an error rate.
///
/// ```
/// use cuckoo_std::{Builder, HasherId, KeyMode};
///
/// let mut hosts = Builder::new(50_000)
///     .error_rate(0.0001)
///     .hasher(HasherId::SipHash)
///     .key_mode(KeyMode::IgnoreCase)
///     .build()?;
/// hosts.insert("Example.COM")?;
/// assert!(hosts.contains("example.com"));
/// # Ok::<(), cuckoo_std::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Builder {
    error_rate: f64,
    doublings: u32,
    /// All but the width, which follows from the error rate.
    params: Params,
}

impl Builder {
    /// A filter for `capacity` distinct keys, with a random seed and the defaults of
    /// [`Params::new`].
    pub fn new(capacity: usize) -> Self {
        let params = Params { seed: random_seed(), ..Params::new(buckets_for(capacity), MAX_BITS) };
        Self { error_rate: DEFAULT_ERROR_RATE, doublings: 14, params }
    }

    /// The highest acceptable chance of MAYBE for an absent key, when the filter is at capacity.
    pub fn error_rate(self, error_rate: f64) -> Self {
        Self { error_rate, ..self }
    }

    /// A fixed seed, for filters that must be reproducible or that will be merged.
    pub fn seed(mut self, seed: u128) -> Self {
        self.params.seed = seed;
        self
    }

    /// The hash function.
    pub fn hasher(mut self, hasher: HasherId) -> Self {
        self.params.hasher = hasher;
        self
    }

    /// Which spellings of a key are the same key.
    pub fn key_mode(mut self, key_mode: KeyMode) -> Self {
        self.params.key_mode = key_mode;
        self
    }

    /// Semi-sorted buckets, which save a bit a key and are slower.
    pub fn compact(mut self, compact: bool) -> Self {
        self.params.compact = compact;
        self
    }

    /// How many times its first size a growable filter may reach: 16,384 unless given. Each
    /// doubling that is still to come costs a bit a slot.
    pub fn max_growth(self, factor: usize) -> Self {
        Self { doublings: usize::BITS - factor.saturating_sub(1).leading_zeros(), ..self }
    }

    /// The parameters of the filter that [`build`](Self::build) makes.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`] or [`Error::TooLarge`].
    pub fn params(&self) -> Result<Params, Error> {
        let params = Params { bits: self.narrowest_bits(0.96)?, ..self.params };
        params.image_len().map(|_| params)
    }

    /// Makes a filter of fixed size.
    ///
    /// # Errors
    ///
    /// Those of [`params`](Self::params), and [`Error::OutOfMemory`].
    pub fn build(&self) -> Result<HeapFilter, Error> {
        HeapFilter::from_params(self.params()?)
    }

    /// Makes a filter that grows. A fingerprint has at most 32 bits, so below an error rate of
    /// 0.00003 it grows less far than the default; [`GrowableFilter::max_capacity`] says how far.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    pub fn build_growable(&self) -> Result<GrowableFilter, Error> {
        let buckets = growable::first_size(self.params.buckets);
        let bits = self.narrowest_bits(1.0)?;
        let room = (MAX_BUCKETS / buckets).checked_ilog2().ok_or(Error::TooLarge)?;
        let doublings = self.doublings.min(MAX_BITS - bits).min(room);
        let placement = Placement::Growing { doublings: 0, doublings_left: doublings as u8 };
        let params = Params { buckets, bits: bits + doublings, placement, ..self.params };
        HeapFilter::from_params(params)?.try_into()
    }

    /// The narrowest fingerprint that meets the error rate at this load.
    fn narrowest_bits(&self, load: f64) -> Result<u32, Error> {
        // The rate depends on the load and not on the size, so any table will do.
        let rate = |bits| Params::new(1000, bits).false_positive_rate((4000.0 * load) as usize);
        (MIN_BITS..=MAX_BITS)
            .find(|&bits| rate(bits) <= self.error_rate && self.error_rate < 1.0)
            .ok_or(Error::ErrorRate)
    }
}

/// The standard library keys each `RandomState` from the operating system.
pub(crate) fn random_seed() -> u128 {
    let random = RandomState::new();
    u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1))
}
