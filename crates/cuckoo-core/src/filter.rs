//! The filter type, and its operations on one key.

use core::fmt;

use crate::dispatch::with_engine;
use crate::engine::{MAX_KICKS, Step};
use crate::layout::{Codec, Kind};
use crate::memory::Memory;
use crate::scheme::{Locator, Rules, Shape};
use crate::seed::Seed;
use crate::{Full, Hashed, Key, KeyMode, Layout, Params, SLOTS, Scheme, Spot, Storage, StorageMut};

/// A cuckoo filter over any storage. Name it by an alias: [`CuckooFilter`](crate::CuckooFilter),
/// [`FilterRef`](crate::FilterRef) or [`FilterMut`](crate::FilterMut).
///
/// A filter is a multiset of fingerprints. It never answers NO for a key that it holds, and
/// answers MAYBE for others at the [`false_positive_rate`](Self::false_positive_rate).
// The table comes last, so that the other fields are at offsets that Thumb code reaches cheaply.
#[repr(C)]
pub struct Filter<T, L, S: Scheme> {
    pub(crate) seed: Seed,
    pub(crate) len: usize,
    /// `MAX_KICKS` less the limit, so that a new filter is all zero bytes.
    pub(crate) kicks_withheld: u16,
    pub(crate) key_mode: KeyMode,
    pub(crate) rules: S::Rules,
    pub(crate) detail: [u8; 12],
    pub(crate) layout: L,
    pub(crate) storage: T,
}

impl<T, L, S: Scheme> Filter<T, L, S> {
    pub(crate) const fn empty(storage: T, layout: L, rules: S::Rules, seed: u128) -> Self {
        let seed = Seed::new(seed);
        Self {
            seed,
            len: 0,
            kicks_withheld: 0,
            key_mode: KeyMode::Raw,
            detail: [0; 12],
            rules,
            layout,
            storage,
        }
    }
}

impl<T: Storage, L: Layout, S: Scheme> Filter<T, L, S> {
    /// `true` for MAYBE and `false` for NO. Reads two buckets.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn contains(&self, key: impl Key) -> bool {
        self.contains_hash(self.locator().hash(key))
    }

    /// How many copies of the key there may be: never fewer than it has, and at most eight.
    #[inline]
    pub fn count(&self, key: impl Key) -> usize {
        self.count_hash(self.locator().hash(key))
    }

    /// Hashes a key once, for use with every filter of the same hasher, seed and key mode.
    #[inline(always)]
    pub fn hash(&self, key: impl Key) -> Hashed {
        Hashed(self.locator().hash(key))
    }

    /// The key's fingerprint and buckets.
    #[inline(always)]
    pub fn locate(&self, key: impl Key) -> Spot {
        self.locator().locate(key)
    }

    /// The number of keys, counting each copy.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no keys.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of slots. [`keys_for`](crate::keys_for) says how many keys are sure to fit.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.storage.buckets() as usize * SLOTS
    }

    /// The share of the slots that are in use.
    pub fn load_factor(&self) -> f64 {
        self.len as f64 / self.capacity() as f64
    }

    /// The chance, at the present load, of MAYBE for a key that the filter does not hold.
    pub fn false_positive_rate(&self) -> f64 {
        self.params().false_positive_rate(self.len)
    }

    /// The parameters that decide where keys belong.
    pub fn params(&self) -> Params {
        let compact = match self.layout.kind() {
            Kind::Usual => L::Usual::COMPACT,
            kind => matches!(kind, Kind::NarrowCompact | Kind::WideCompact),
        };
        Params {
            buckets: self.storage.buckets() as usize,
            bits: self.layout.bits(),
            compact,
            placement: self.rules.placement(),
            hasher: S::hasher(self.rules),
            key_mode: self.key_mode,
            detail: self.detail,
            seed: self.seed.get(),
        }
    }

    /// The fingerprints of each bucket in turn, with 0 for a free slot.
    pub fn buckets(&self) -> impl ExactSizeIterator<Item = [u32; SLOTS]> {
        (0..self.storage.buckets()).map(move |index| {
            with_engine!(self.reach, |engine| engine.bucket(index).fingerprints())
        })
    }

    /// The most kicks that an insert makes: [`MAX_KICKS`] unless it was lowered.
    #[inline]
    pub fn kick_limit(&self) -> u16 {
        MAX_KICKS - self.kicks_withheld
    }

    #[inline(always)]
    pub(crate) fn locator(&self) -> Locator<S> {
        let shape = Shape { buckets: self.storage.buckets(), bits: self.layout.bits() };
        Locator { rules: self.rules, seed: self.seed, key_mode: self.key_mode, shape }
    }

    // These take a hash, so that all types of key share what they do not inline.

    #[inline(always)]
    fn contains_hash(&self, hash: u64) -> bool {
        with_engine!(self.reach, |engine| engine.contains(engine.locate(hash)))
    }

    #[inline(always)]
    fn count_hash(&self, hash: u64) -> usize {
        with_engine!(self.reach, |engine| engine.count(engine.locate(hash)))
    }
}

impl<T: StorageMut, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Adds one copy of the key.
    ///
    /// # Errors
    ///
    /// [`Full`] if there is no room. The filter is then byte-identical to what it was.
    ///
    /// ```
    /// # use cuckoo_core::{CuckooFilter, Full};
    /// let mut filter = CuckooFilter::<16>::new();
    /// let refused = (0u32..).find(|key| filter.insert(key).is_err()).unwrap();
    /// assert!((0..refused).all(|key| filter.contains(key)));
    ///
    /// let before = filter.clone();
    /// assert_eq!(filter.insert(refused), Err(Full::Crowded));
    /// assert_eq!(filter, before);
    /// ```
    #[inline(always)]
    pub fn insert(&mut self, key: impl Key) -> Result<(), Full> {
        self.insert_hash(self.locator().hash(key), no_trace)
    }

    /// Adds the key unless the filter answers MAYBE for it, and says whether it was added.
    ///
    /// A false positive is not added, so remove only those keys for which this returned `true`.
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert).
    #[inline]
    pub fn insert_if_absent(&mut self, key: impl Key) -> Result<bool, Full> {
        let key = self.hash(key);
        if self.contains(key) { Ok(false) } else { self.insert(key).map(|()| true) }
    }

    /// Like [`insert`](Self::insert), and reports each kick and each step of a rollback.
    pub fn insert_traced(&mut self, key: impl Key, trace: impl FnMut(Step)) -> Result<(), Full> {
        self.insert_hash(self.locator().hash(key), trace)
    }

    /// Removes one copy of the key, and says whether there was one.
    ///
    /// Remove only keys that were inserted. A fingerprint cannot tell its key from a false
    /// positive, so removing any other key erases a stored one at the false positive rate.
    #[inline(always)]
    pub fn remove(&mut self, key: impl Key) -> bool {
        let removed = self.remove_hash(self.locator().hash(key));
        if removed {
            self.len -= 1;
        }
        removed
    }

    /// Removes every key.
    pub fn clear(&mut self) {
        self.storage.memory_mut().clear();
        self.len = 0;
    }

    /// Removes every key and takes a new seed, in place.
    pub fn reset(&mut self, seed: u128) {
        self.clear();
        self.seed = Seed::new(seed);
    }

    /// Bounds the time of an insert, at some cost in load. A limit above [`MAX_KICKS`] counts as
    /// that. It is not stored in images.
    pub fn set_kick_limit(&mut self, limit: u16) {
        self.kicks_withheld = MAX_KICKS.saturating_sub(limit);
    }

    #[inline(always)]
    fn insert_hash(&mut self, hash: u64, trace: impl FnMut(Step)) -> Result<(), Full> {
        let filter = &mut *self;
        with_engine!(filter.reach_mut, |engine| {
            // This is `kick_limit`, which cannot be called while the engine has the table.
            engine.insert_hash(hash, MAX_KICKS - filter.kicks_withheld, trace)
        })?;
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    fn remove_hash(&mut self, hash: u64) -> bool {
        with_engine!(self.reach_mut, |engine| engine.remove_hash(hash))
    }
}

/// A function and not a closure, which would give each caller a kick loop of its own.
#[inline(always)]
pub fn no_trace(_: Step) {}

impl<T: Storage<Memory = [u8]>, L: Layout, S: Scheme> Filter<T, L, S> {
    /// The bytes of the table, without a header.
    pub fn table(&self) -> &[u8] {
        self.storage.memory()
    }
}

impl<T: Clone, L: Layout, S: Scheme> Clone for Filter<T, L, S> {
    fn clone(&self) -> Self {
        Self { storage: self.storage.clone(), ..*self }
    }
}

/// Filters are equal if their images are, whatever their storage.
impl<T, L, S, T2, L2, S2> PartialEq<Filter<T2, L2, S2>> for Filter<T, L, S>
where
    T: Storage<Memory = [u8]>,
    L: Layout,
    S: Scheme,
    T2: Storage<Memory = [u8]>,
    L2: Layout,
    S2: Scheme,
{
    fn eq(&self, other: &Filter<T2, L2, S2>) -> bool {
        self.params() == other.params() && self.len == other.len && self.table() == other.table()
    }
}

impl<T: Storage<Memory = [u8]>, L: Layout, S: Scheme> Eq for Filter<T, L, S> {}

impl<T: Storage, L: Layout, S: Scheme> fmt::Debug for Filter<T, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("len", &self.len).field("params", &self.params()).finish()
    }
}
