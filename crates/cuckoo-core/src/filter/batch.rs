//! Operations on many keys. They hash and locate a chunk at a time, which vectorises, and run one
//! chunk behind, so that the buckets of the next can be fetched meanwhile.

use core::borrow::Borrow;
use core::convert::Infallible;
use core::{iter, mem};

use super::{Filter, Storage, StorageMut};
use crate::arch::{Aligned, with_widest_vectors};
use crate::engine::{
    Batch, CHUNK, Chunk, ContainsChunk, KickChunk, PlaceChunk, RemoveChunk, Route,
};
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::kind::{Answers, Probes};
use crate::table::{Table, TableMut};
use crate::{Full, Key, Scheme};

/// Whether a batch is a loop of single calls. Two chunks would take more of the stack than
/// firmware or a kernel can spare.
pub const KEY_BY_KEY: bool = cfg!(target_os = "none");

/// The keys of one chunk from an iterator.
type Keys<K> = heapless::Vec<K, CHUNK>;

/// Takes keys to their spots, apart from the filter, which may be changing.
pub struct Locator<S: Scheme, G> {
    pub hashing: FilterHashing<S>,
    pub geometry: G,
}

impl<S: Scheme, G: Geometry> Locator<S, G> {
    /// Fills `chunk` from the first of `keys`, and takes those off.
    #[inline(never)]
    pub fn fill(&self, chunk: &mut Chunk, keys: &mut &[impl Key]) {
        let all = *keys;
        chunk.len = all.len().min(CHUNK);
        *keys = &all[chunk.len..];
        if !all.is_empty() {
            with_widest_vectors(
                #[inline(always)]
                |_| {
                    let (hashing, geometry) = (self.hashing, self.geometry);
                    let hashes = Aligned(hashing.hash_many(all));
                    geometry.locate_many(&hashes.0, &mut chunk.spots);
                },
            );
        }
    }
}

impl<T: Storage, S: Scheme> Filter<T, S> {
    pub(crate) fn contains_many(
        &self,
        keys: &[impl Key],
        mut each: impl FnMut(usize, bool),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.contains(key), true, each);
        }
        let (locator, mut rest) = (self.locator(), keys);
        let (mut tally, mut found) = (Tally::default(), [false; CHUNK]);
        if self.takes_probes(keys) {
            for keys in keys.chunks(CHUNK) {
                self.covers_chunk(keys, &mut found);
                tally.report(&found[..keys.len().min(CHUNK)], true, &mut each);
            }
            return tally.successes;
        }
        let Ok(()) = pipeline::<Infallible>(
            |chunk| locator.fill(chunk, &mut rest),
            |now, next| {
                self.holds_chunk(now, next, &mut found);
                tally.report(&found[..now.len()], true, &mut each);
                Ok(())
            },
        );
        tally.successes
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
        mut keys: &[impl Key],
        mut each: impl FnMut(usize, Result<(), Full>),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.insert(key), Ok(()), each);
        }
        let (locator, mut tally, mut results) = (self.locator(), Tally::default(), [Ok(()); CHUNK]);
        let Ok(()) = pipeline::<Infallible>(
            |chunk| locator.fill(chunk, &mut keys),
            |now, next| {
                self.insert_chunk(now, next, &mut results);
                tally.report(&results[..now.len()], Ok(()), &mut each);
                Ok(())
            },
        );
        tally.successes
    }

    pub(crate) fn remove_many(
        &mut self,
        mut keys: &[impl Key],
        mut each: impl FnMut(usize, bool),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.remove(key), true, each);
        }
        let (locator, mut tally, mut removed) = (self.locator(), Tally::default(), [false; CHUNK]);
        let Ok(()) = pipeline::<Infallible>(
            |chunk| locator.fill(chunk, &mut keys),
            |now, next| {
                self.remove_chunk(now, next, &mut removed);
                tally.report(&removed[..now.len()], true, &mut each);
                Ok(())
            },
        );
        tally.successes
    }

    pub(crate) fn extend(&mut self, keys: impl Iterator<Item: Key>) -> Result<(), Full> {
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

    /// Removes a fingerprint that is known to be there.
    pub(crate) fn take(&mut self, spot: crate::Spot) {
        self.storage.open().0.take(spot);
        self.set_len(self.len - 1);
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

/// Feeds `step` each chunk that `fill` gives along with the one after it, until one is empty.
#[inline(always)]
pub fn pipeline<E>(
    mut fill: impl FnMut(&mut Chunk),
    mut step: impl FnMut(&Chunk, &Chunk) -> Result<(), E>,
) -> Result<(), E> {
    let [mut now, mut next] = [&mut { Chunk::EMPTY }, &mut { Chunk::EMPTY }];
    fill(next);
    while next.len > 0 {
        mem::swap(&mut now, &mut next);
        fill(next);
        step(now, next)?;
    }
    Ok(())
}

/// Reports what `operation` gives for each key, and counts how often that is `success`.
#[inline(always)]
pub fn key_by_key<K, R: Copy + PartialEq>(
    keys: &[K],
    mut operation: impl FnMut(&K) -> R,
    success: R,
    mut each: impl FnMut(usize, R),
) -> usize {
    let mut tally = Tally::default();
    for key in keys {
        tally.report(&[operation(key)], success, &mut each);
    }
    tally.successes
}

/// How far a batch has got.
#[derive(Default)]
struct Tally {
    done: usize,
    successes: usize,
}

impl Tally {
    #[inline(always)]
    fn report<R: Copy + PartialEq>(
        &mut self,
        results: &[R],
        success: R,
        mut each: impl FnMut(usize, R),
    ) {
        for (i, &result) in results.iter().enumerate() {
            each(self.done + i, result);
        }
        self.done += results.len();
        self.successes += count(results, success);
    }
}

#[inline(always)]
fn count<R: Copy + PartialEq>(results: &[R], success: R) -> usize {
    // A chunk's count fits a byte, and bytes add up sixteen at a time.
    results.iter().map(|&result| u8::from(result == success)).sum::<u8>().into()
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
