//! The filter behind every public type: a key goes to its hash, the hash to its spot, and the spot
//! to the table. `verbs.rs` has the public face of these methods.

#[macro_use]
mod verbs;

mod batch;
mod borrowed;
#[cfg(feature = "fs")]
mod file;
#[cfg(feature = "alloc")]
mod growable;
#[cfg(feature = "alloc")]
mod heap;
mod inline;
#[cfg(feature = "std")]
mod io;
#[cfg(feature = "alloc")]
#[allow(unsafe_code)]
pub mod memory;
mod merge;
mod pipeline;
mod storage;

pub use batch::answers;
pub use borrowed::{BufferFilter, FilterMut, FilterRef};
pub use inline::{CuckooFilter, Inline};
#[cfg(feature = "std")]
pub use io::{LoadError, read_image};
pub use merge::{AnyFilter, Residents};
pub use pipeline::{KEY_BY_KEY, Locator, key_by_key};
pub use storage::{Image, Storage, StorageMut};
#[cfg(feature = "alloc")]
pub use {growable::GrowableFilter, heap::HeapFilter};

use core::borrow::Borrow;
use core::fmt;

use crate::compat::cold_path;
use crate::engine::{Engine, MAX_KICKS, Step, no_trace};
use crate::geometry::Geometry;
use crate::key::{FilterHashing, Seed};
use crate::table::{Table, TableMut};
use crate::{Full, Hashed, Key, Params, SLOTS, Scheme, Spot};

// The table comes last, so that the other fields are at offsets that Thumb code reaches cheaply.
#[repr(C)]
pub struct Filter<T, S: Scheme> {
    pub(crate) hashing: FilterHashing<S>,
    pub(crate) len: usize,
    /// `MAX_KICKS` less the limit, so that a new filter is all zero bytes.
    pub(crate) kicks_withheld: u16,
    pub(crate) storage: T,
}

impl<T, S: Scheme> Filter<T, S> {
    #[inline(always)]
    pub(crate) const fn empty(storage: T, hashing: FilterHashing<S>) -> Self {
        Self { hashing, len: 0, kicks_withheld: 0, storage }
    }
}

impl<T: Storage, S: Scheme> Filter<T, S> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn contains(&self, key: impl Key) -> bool {
        if !self.hashing.is_usual() && self.hashing.has_probes() {
            cold_path();
            return self.hashing.covers(key, |hash| self.holds(hash));
        }
        self.holds(self.hashing.hash(key))
    }

    #[inline(always)]
    pub(crate) fn holds(&self, hash: u64) -> bool {
        self.storage.table().holds(self.storage.geometry().borrow().locate(hash))
    }

    #[inline]
    pub(crate) fn count(&self, key: impl Key) -> usize {
        let spot = self.locate(key);
        self.storage.table().matches(spot.buckets(), spot.fingerprint).len(spot.buckets())
    }

    // In firmware, inserts and removals share one copy. Lookups are worth their own.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn locate(&self, key: impl Key) -> Spot {
        self.storage.geometry().borrow().locate(self.hashing.hash(key))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: impl Key) {
        self.storage.table().prefetch_both(self.locate(key));
    }

    #[inline]
    pub(crate) fn slots(&self) -> usize {
        self.storage.geometry().borrow().buckets() as usize * SLOTS
    }

    #[inline]
    pub(crate) fn kick_limit(&self) -> u16 {
        MAX_KICKS - self.kicks_withheld
    }

    pub(crate) fn params(&self) -> Params {
        let (geometry, (bits, compact)) =
            (*self.storage.geometry().borrow(), self.storage.layout());
        Params {
            buckets: geometry.buckets() as usize,
            bits,
            compact,
            placement: geometry.placement(),
            hasher: self.hashing.hasher(),
            key_mode: self.hashing.mode,
            detail: self.hashing.detail(),
            seed: self.hashing.seed.get(),
        }
    }

    pub(crate) fn buckets(&self) -> impl ExactSizeIterator<Item = [u32; SLOTS]> {
        (0..self.storage.geometry().borrow().buckets())
            .map(|bucket| self.storage.table().bucket(bucket))
    }

    pub(crate) fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name).field("len", &self.len).field("params", &self.params()).finish()
    }
}

impl<T: StorageMut, S: Scheme> Filter<T, S> {
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: impl Key) -> Result<(), Full> {
        self.insert_traced(key, no_trace)
    }

    #[inline(always)]
    pub(crate) fn insert_traced(
        &mut self,
        key: impl Key,
        trace: impl FnMut(Step),
    ) -> Result<(), Full> {
        let (spot, limit) = (self.locate(key), self.kick_limit());
        let (table, geometry) = self.storage.open();
        Engine { table, geometry: { geometry }.borrow() }.insert(spot, limit, trace)?;
        self.set_len(self.len + 1);
        Ok(())
    }

    #[inline]
    pub(crate) fn insert_if_absent(&mut self, key: impl Key) -> Result<bool, Full> {
        let Some(key) = self.if_absent(key) else { return Ok(false) };
        self.insert(key).map(|()| true)
    }

    /// The key's hash, if the answer for it is NO.
    #[inline(always)]
    pub(crate) fn if_absent(&self, key: impl Key) -> Option<Hashed> {
        let hash = self.hashing.hash(&key);
        let is_there =
            if self.hashing.has_probes() { self.contains(key) } else { self.holds(hash) };
        (!is_there).then_some(Hashed(hash))
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, key: impl Key) -> bool {
        self.take(self.locate(key))
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, spot: Spot) -> bool {
        let is_removed = self.storage.open().0.take(spot);
        if is_removed {
            // A trusted table may be damaged, and hold more than its header has counted.
            self.set_len(self.len.saturating_sub(1));
        }
        is_removed
    }

    pub(crate) fn clear(&mut self) {
        self.storage.clear();
        self.set_len(0);
    }

    pub(crate) fn reset(&mut self, seed: u128) {
        self.clear();
        self.set_hashing(FilterHashing { seed: Seed::new(seed), ..self.hashing });
    }

    pub(crate) fn set_kick_limit(&mut self, limit: u16) {
        self.kicks_withheld = MAX_KICKS.saturating_sub(limit);
    }

    #[inline(always)]
    pub(crate) fn set_len(&mut self, len: usize) {
        self.len = len;
        self.storage.publish_len(len);
    }

    pub(crate) fn set_hashing(&mut self, hashing: FilterHashing<S>) {
        self.hashing = hashing;
        self.storage.publish_hashing(&hashing);
    }
}

impl<T: Clone, S: Scheme> Clone for Filter<T, S> {
    fn clone(&self) -> Self {
        Self { storage: self.storage.clone(), ..*self }
    }
}

/// Filters are equal if their images are.
impl<T: Storage + AsRef<[u8]>, S: Scheme> PartialEq for Filter<T, S> {
    fn eq(&self, other: &Self) -> bool {
        (self.params(), self.len) == (other.params(), other.len)
            && self.storage.as_ref() == other.storage.as_ref()
    }
}
