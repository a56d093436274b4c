//! A filter's operations on many keys.

use core::borrow::Borrow;
use core::iter;

use super::pipeline::{KEY_BY_KEY, Locator, Tally, count, key_by_key, pipeline};
use super::{Filter, Storage, StorageMut};
use crate::arch::with_widest_vectors;
use crate::engine::{
    Batch, CHUNK, Chunk, ContainsChunk, KickChunk, PlaceChunk, RemoveChunk, Route,
};
use crate::geometry::Geometry;
use crate::kind::{Answers, Probes};
use crate::table::{Table, TableMut};
use crate::{Full, Key, Scheme};

/// The keys of one chunk from an iterator.
type Keys<K> = heapless::Vec<K, CHUNK>;

impl<T: Storage, S: Scheme> Filter<T, S> {
    pub(crate) fn contains_many(
        &self,
        keys: &[impl Key],
        mut each: impl FnMut(usize, bool),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.contains(key), true, each);
        }
        if self.takes_probes(keys) {
            let (mut tally, mut found) = (Tally::default(), [false; CHUNK]);
            for keys in keys.chunks(CHUNK) {
                self.covers_chunk(keys, &mut found);
                tally.report(&found[..keys.len().min(CHUNK)], true, &mut each);
            }
            return tally.successes;
        }
        self.locator().in_chunks(
            keys,
            |now, next, found| self.holds_chunk(now, next, found),
            true,
            each,
        )
    }

    /// Whether one of these keys may take several probes, as a name or an address does.
    #[inline(always)]
    fn takes_probes(&self, keys: &[impl Key]) -> bool {
        self.hashing.has_probes() && !keys.iter().all(is_hashed)
    }

    /// Answers for a chunk of keys that [take probes](Self::takes_probes).
    #[inline(never)]
    fn covers_chunk(&self, keys: &[impl Key], found: &mut [bool; CHUNK]) {
        let answers = if KEY_BY_KEY {
            Answers { found: 0, unsettled: u64::MAX }
        } else {
            Probes::ask(&self.hashing, keys, &|hashes| self.holds_each(hashes))
        };
        for (i, (key, found)) in keys.iter().zip(found).enumerate() {
            let has = |keys: u64| keys >> i & 1 == 1;
            *found = if has(answers.unsettled) { self.contains(key) } else { has(answers.found) };
        }
    }

    /// Sets a bit for each hash that the table may hold.
    #[inline(never)]
    fn holds_each(&self, hashes: &[u64; CHUNK]) -> u64 {
        let (mut chunk, mut found) = (Chunk { len: CHUNK, ..Chunk::EMPTY }, [false; CHUNK]);
        let geometry = *self.storage.geometry().borrow();
        with_widest_vectors(
            #[inline(always)]
            |_| geometry.locate_many(hashes, &mut chunk.spots),
        );
        // As its own successor, the chunk has all its buckets fetched at once.
        self.holds_chunk(&chunk, &chunk, &mut found);
        found.iter().rev().fold(0, |bits, &found| bits << 1 | u64::from(found))
    }

    /// Knows no keys, so that all their types share it.
    #[inline(never)]
    fn holds_chunk(&self, now: &Chunk, next: &Chunk, results: &mut [bool; CHUNK]) {
        let geometry = self.storage.geometry();
        self.storage.table().run(ContainsChunk(Batch {
            geometry: geometry.borrow(),
            now,
            next,
            results,
        }));
    }

    fn locator(&self) -> Locator<S, T::Geometry> {
        Locator { hashing: self.hashing, geometry: *self.storage.geometry().borrow() }
    }
}

/// Each key with its answer. The filter may be a view that only this holds.
pub fn answers<T: Storage, S: Scheme, K: Key>(
    filter: impl Borrow<Filter<T, S>>,
    keys: impl Iterator<Item = K>,
) -> impl Iterator<Item = (K, bool)> {
    let (locator, mut keys) = (filter.borrow().locator(), keys.fuse());
    let (mut next, mut next_keys) = (Chunk::EMPTY, None);
    let chunks = iter::from_fn(move || {
        let filter = filter.borrow();
        let mut read = |chunk: &mut Chunk| {
            let keys = take_chunk(&mut keys);
            if !filter.takes_probes(&keys) {
                locator.fill(chunk, &mut &keys[..]);
            }
            keys
        };
        let now_keys = next_keys.take().unwrap_or_else(|| read(&mut next));
        let now = next;
        next_keys = Some(read(&mut next));
        let mut found = [false; CHUNK];
        if filter.takes_probes(&now_keys) {
            filter.covers_chunk(&now_keys, &mut found);
        } else {
            filter.holds_chunk(&now, &next, &mut found);
        }
        (!now_keys.is_empty()).then(|| now_keys.into_iter().zip(found))
    });
    chunks.flatten()
}

impl<T: StorageMut, S: Scheme> Filter<T, S> {
    pub(crate) fn insert_many(
        &mut self,
        keys: &[impl Key],
        each: impl FnMut(usize, Result<(), Full>),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.insert(key), Ok(()), each);
        }
        self.locator().in_chunks(
            keys,
            |now, next, results| _ = self.insert_chunk(now, next, results),
            Ok(()),
            each,
        )
    }

    pub(crate) fn remove_many(
        &mut self,
        keys: &[impl Key],
        each: impl FnMut(usize, bool),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.remove(key), true, each);
        }
        self.locator().in_chunks(
            keys,
            |now, next, removed| self.remove_chunk(now, next, removed),
            true,
            each,
        )
    }

    pub(crate) fn extend(&mut self, mut keys: impl Iterator<Item: Key>) -> Result<(), Full> {
        if KEY_BY_KEY {
            return keys.try_for_each(|key| self.insert(key));
        }
        let (locator, mut keys) = (self.locator(), keys.fuse());
        self.insert_until_full(|chunk| locator.fill(chunk, &mut &take_chunk(&mut keys)[..]))
    }

    /// Stores the spots that `fill` gives up to the first that does not fit, and none after it.
    pub(crate) fn insert_until_full(&mut self, fill: impl FnMut(&mut Chunk)) -> Result<(), Full> {
        let mut results = [Ok(()); CHUNK];
        pipeline(fill, |now, next| {
            if self.insert_chunk(now, next, &mut results) == now.len() {
                return Ok(());
            }
            let mut outcome = Ok(());
            for (i, result) in results.into_iter().enumerate().take(now.len()) {
                if outcome.is_err() && result.is_ok() {
                    self.take(now.spots.get(i));
                }
                outcome = outcome.and(result);
            }
            outcome
        })
    }

    // These two keep the length right chunk by chunk, in case the caller's closure unwinds.

    #[inline(never)]
    fn insert_chunk(
        &mut self,
        now: &Chunk,
        next: &Chunk,
        results: &mut [Result<(), Full>; CHUNK],
    ) -> usize {
        let (routes, limit) = (&mut [Route::NONE; CHUNK], self.kick_limit());
        let waiting = {
            let (table, geometry) = self.storage.open();
            let batch = Batch { geometry: geometry.borrow(), now, next, results: routes };
            table.run_mut(PlaceChunk(batch, limit))
        };
        *results = [Ok(()); CHUNK];
        if waiting != 0 {
            let (table, geometry) = self.storage.open();
            let (geometry, spots) = (geometry.borrow(), &now.spots);
            table.run_mut(KickChunk { geometry, spots, waiting, routes, limit, results });
        }
        let inserted = count(&results[..now.len()], Ok(()));
        self.set_len(self.len + inserted);
        inserted
    }

    #[inline(never)]
    fn remove_chunk(&mut self, now: &Chunk, next: &Chunk, results: &mut [bool; CHUNK]) {
        let (table, geometry) = self.storage.open();
        table.run_mut(RemoveChunk(Batch { geometry: { geometry }.borrow(), now, next, results }));
        self.set_len(self.len.saturating_sub(count(&results[..now.len()], true)));
    }
}

#[inline(always)]
fn take_chunk<K>(keys: &mut impl Iterator<Item = K>) -> Keys<K> {
    let mut chunk = Keys::new();
    // Cannot fail: there is room for that many.
    keys.take(CHUNK).for_each(|key| _ = chunk.push(key));
    chunk
}

/// Whether the key is a hash, and so stands for one probe.
#[inline(always)]
fn is_hashed(key: &impl Key) -> bool {
    let mut has_bytes = false;
    key.hash_with(|_| {
        has_bytes = true;
        0
    });
    !has_bytes
}
