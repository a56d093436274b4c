//! From what the user wants, a number of keys and an error rate, to a filter.

use super::{MAX_BITS, buckets_for_kicks};
use crate::{Error, HasherId, KeyMode, MAX_KICKS, Params};

/// The error rate of a [`Builder`] that is given none.
pub const DEFAULT_ERROR_RATE: f64 = 0.001;

/// Chooses the smallest filter that holds a number of keys at an error rate, and makes any kind of
/// filter on the heap.
///
/// ```
/// use cuckoo_core::{Builder, HasherId, KeyMode};
///
/// let mut hosts = Builder::new(50_000)
///     .error_rate(0.0001)
///     .hasher(HasherId::SipHash)
///     .key_mode(KeyMode::IgnoreCase)
///     .build()?;
/// hosts.insert("Example.COM")?;
/// assert!(hosts.contains("example.com"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Builder {
    pub(crate) capacity: usize,
    pub(super) error_rate: f64,
    pub(crate) kick_limit: u16,
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    doublings: u32,
    /// All but the size and the width, which follow from the rest.
    pub(super) params: Params,
}

impl Builder {
    /// A filter for `capacity` distinct keys, with the defaults of [`Params::new`].
    ///
    /// The seed is random. Without the feature `std` there is no source for one, so it is 0 until
    /// you give a [`seed`](Self::seed).
    pub fn new(capacity: usize) -> Self {
        let params = Params { seed: random_seed(), ..Params::new(0, MAX_BITS) };
        Self {
            capacity,
            error_rate: DEFAULT_ERROR_RATE,
            kick_limit: MAX_KICKS,
            doublings: 14,
            params,
        }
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

    /// Compact buckets, also known as semi-sorted. They save a bit a key, and are slower.
    pub fn compact(mut self, compact: bool) -> Self {
        self.params.compact = compact;
        self
    }

    /// How many times its first size a growable filter may reach: 16,384 unless given. Each
    /// doubling that is still to come costs one bit in every slot.
    pub fn max_growth(self, factor: usize) -> Self {
        Self { doublings: usize::BITS - factor.saturating_sub(1).leading_zeros(), ..self }
    }

    /// Bounds the time of an insert. The table is made larger, so that its keys still fit.
    pub fn kick_limit(self, kick_limit: u16) -> Self {
        Self { kick_limit, ..self }
    }

    /// The parameters of a filter of fixed size.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::HasherTooWeak`] or [`Error::TooLarge`].
    pub fn params(&self) -> Result<Params, Error> {
        let params =
            Params { buckets: buckets_for_kicks(self.capacity, self.kick_limit), ..self.params };
        params.image_len().and_then(|_| params.with_error_rate(self.error_rate))
    }
}

#[cfg(feature = "alloc")]
impl Builder {
    /// Makes a filter of fixed size.
    ///
    /// # Errors
    ///
    /// Those of [`params`](Self::params), and [`Error::OutOfMemory`].
    pub fn build(&self) -> Result<crate::HeapFilter, Error> {
        self.build_with(self.params()?)
    }

    /// Makes a filter that grows. A fingerprint has at most 32 bits, so below an error rate of
    /// 0.00003 it grows less far than the default;
    /// [`max_capacity`](crate::GrowableFilter::max_capacity) says how far.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    pub fn build_growable(&self) -> Result<crate::GrowableFilter, Error> {
        let buckets = super::sizing::first_growable_size(self.params()?.buckets);
        let room = (crate::MAX_BUCKETS / buckets).checked_ilog2().ok_or(Error::TooLarge)?;
        // The rate must hold at the last size, and that is filled to the brim.
        let last_bits = |doublings: u32| {
            Params { buckets: buckets << doublings, ..self.params }
                .narrowest_bits(self.error_rate, 1.0)
        };
        let fits =
            |&doublings: &u32| last_bits(doublings).is_ok_and(|bits| bits + doublings <= MAX_BITS);
        let doublings = (1..=self.doublings.min(room)).rev().find(fits).unwrap_or(0);
        let placement = crate::Placement::Growing { doublings: 0, doublings_left: doublings as u8 };
        let bits = last_bits(doublings)? + doublings;
        self.build_with(Params { buckets, bits, placement, ..self.params })?.try_into()
    }

    /// Makes a filter of fixed size for many threads.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    #[cfg(all(feature = "std", not(loom)))]
    pub fn build_shared(&self) -> Result<crate::SharedHeapFilter, Error> {
        let filter = crate::SharedHeapFilter::from_params(self.params()?)?;
        filter.set_kick_limit(self.kick_limit);
        Ok(filter)
    }

    fn build_with(&self, params: Params) -> Result<crate::HeapFilter, Error> {
        let mut filter = crate::HeapFilter::from_params(params)?;
        filter.set_kick_limit(self.kick_limit);
        Ok(filter)
    }
}

/// The standard library keys each `RandomState` from the operating system.
#[cfg(feature = "std")]
fn random_seed() -> u128 {
    use std::hash::{BuildHasher, RandomState};

    let random = RandomState::new();
    u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1))
}

#[cfg(not(feature = "std"))]
fn random_seed() -> u128 {
    0
}
