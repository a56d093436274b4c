//! Gathers keys from many threads, in memory that grows with the distinct ones only.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, iter, mem};

use super::digest::{Digest, Hashing, KeyForm, SHARD_BITS, SHARDS};
use super::sort::sort;
use super::{KeySet, reserve};
use crate::ledger::threads::{self, lock};
use crate::{Error, Params};

/// Keys that are hashed together.
const BATCH: usize = 256;

/// Digests wait in a tray until this many go to their pile at once, so that threads seldom meet.
const TRAY: usize = 512;

/// More threads than this share their trays.
const DESKS: usize = 16;

/// A tray for each shard.
#[derive(Default)]
#[repr(align(128))]
struct Desk([Vec<Digest>; SHARDS]);

/// One digest in this many is sampled, to estimate how many are distinct.
const SAMPLE: usize = 256;

/// Takes keys from any number of threads, and makes a [`KeySet`] of them.
pub struct Collector {
    hashing: Hashing,
    desks: Box<[Mutex<Desk>; DESKS]>,
    piles: [Mutex<Pile>; SHARDS],
    /// The digests in the trays and piles, with the repeats that have yet to be dropped.
    held: AtomicUsize,
}

impl Collector {
    /// For filters with the hasher, seed and key mode of `params`.
    pub fn new(params: Params) -> Self {
        let (desks, piles) = Default::default();
        Self { hashing: Hashing::of(params), desks, piles, held: AtomicUsize::new(0) }
    }

    /// Adds keys, which is fastest with hundreds or more a call. Each means what it does to
    /// [`insert`](crate::HeapFilter::insert), so a name or an address may have any spelling.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], or [`Error::Mismatch`] for a custom hasher.
    pub fn extend(&self, keys: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        self.add(keys, KeyForm::Given)
    }

    pub(super) fn add(&self, keys: &[impl AsRef<[u8]>], form: KeyForm) -> Result<(), Error> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static THREAD: usize = THREADS.fetch_add(1, Relaxed));

        let Desk(trays) = &mut *lock(&self.desks[THREAD.with(|thread| thread % DESKS)]);
        let digests = &mut [Digest::default(); BATCH];
        self.held.fetch_add(keys.len(), Relaxed);
        for keys in keys.chunks(BATCH) {
            self.hashing.digest(keys, form, digests)?;
            for &digest in &digests[..keys.len()] {
                let tray = &mut trays[digest.shard()];
                if tray.len() == tray.capacity() {
                    self.make_room(digest.shard(), tray)?;
                }
                tray.push(digest);
            }
        }
        Ok(())
    }

    /// Takes out the keys so far.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn take(&self) -> Result<KeySet, Error> {
        for desk in self.desks.iter() {
            let Desk(trays) = &mut *lock(desk);
            trays.iter_mut().enumerate().try_for_each(|(shard, tray)| self.empty(shard, tray))?;
        }
        let mut shards = self.piles.each_ref().map(|pile| mem::take(&mut *lock(pile)).digests);
        let len = shards.iter().map(Vec::len).sum();
        self.held.fetch_sub(len, Relaxed);
        let queue = Mutex::new(shards.iter_mut());
        threads::run(threads::for_keys(len), || {
            let mut scratch = Vec::new();
            iter::from_fn(|| lock(&queue).next())
                .try_for_each(|shard| sort(shard, SHARD_BITS, &mut scratch))
        })?;
        Ok(KeySet { hashing: self.hashing, shards: shards.into() })
    }

    /// Takes back the memory of the last [`take`](Self::take), if no key has come since. Blocks that
    /// were freed and allocated anew would be mapped again, and leave holes in the heap.
    pub(super) fn reuse(&self, taken: KeySet) {
        for (pile, mut digests) in self.piles.iter().zip(taken.shards) {
            digests.clear();
            lock(pile).digests = digests;
        }
    }

    /// The memory that the keys take, in bytes.
    pub(super) fn size(&self) -> usize {
        self.held.load(Relaxed) * size_of::<Digest>()
    }

    /// A short list does not pay for whole trays.
    #[cold]
    fn make_room(&self, shard: usize, tray: &mut Vec<Digest>) -> Result<(), Error> {
        if tray.len() < TRAY { reserve(tray, tray.len().max(64)) } else { self.empty(shard, tray) }
    }

    fn empty(&self, shard: usize, tray: &mut Vec<Digest>) -> Result<(), Error> {
        if !tray.is_empty() {
            let repeats = lock(&self.piles[shard]).extend(tray)?;
            if repeats > 0 {
                self.held.fetch_sub(repeats, Relaxed);
            }
            tray.clear();
        }
        Ok(())
    }
}

impl fmt::Debug for Collector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collector").finish_non_exhaustive()
    }
}

/// The digests of one shard, unsorted.
#[derive(Default)]
#[repr(align(128))]
struct Pile {
    digests: Vec<Digest>,
    sample: HashSet<u32>,
    /// The length at which to look for repeats next.
    review_at: usize,
}

impl Pile {
    /// Returns how many repeats it dropped to make room.
    #[inline]
    fn extend(&mut self, digests: &[Digest]) -> Result<usize, Error> {
        let expected = self.digests.len() + digests.len();
        if expected > self.review_at {
            self.review(digests.len())?;
        }
        self.digests.extend_from_slice(digests);
        let sampled =
            digests.iter().filter(|digest| (digest.hash() as usize).is_multiple_of(SAMPLE));
        for digest in sampled {
            self.sample.try_reserve(1).map_err(|_| Error::OutOfMemory(self.sample.len() * 8))?;
            self.sample.insert(digest.extra());
        }
        Ok(expected - self.digests.len())
    }

    /// Drops the repeats if there are many, and makes room up to the next review.
    #[cold]
    fn review(&mut self, needed: usize) -> Result<(), Error> {
        /// Fewer digests than this say too little about their repeats, and take little memory.
        const FEW: usize = 16_000;
        /// From this length on, a pile grows by its share of ten million keys.
        const MANY: usize = 30_000;
        const STEP: usize = 10_000_000 / SHARDS;

        let len = self.digests.len();
        // Sorting early only pays if it drops repeats, and the sample shows whether it would.
        if len >= FEW && self.sample.len() * SAMPLE < len - len / 8 {
            sort(&mut self.digests, SHARD_BITS, &mut Vec::new())?;
        }
        let len = self.digests.len();
        if self.digests.capacity() - len < needed + len / 16 {
            // Each step remaps the pile, which stalls every thread. Room that is not touched is free.
            let step = if len < MANY { len } else { STEP.max(len / 4) };
            reserve(&mut self.digests, needed + step)?;
        }
        self.review_at = self.digests.capacity().min(len + needed + FEW.max(len / 5));
        Ok(())
    }
}
