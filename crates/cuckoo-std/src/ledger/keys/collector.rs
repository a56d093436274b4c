//! Gathers keys from many threads, in memory that grows with the distinct ones only.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{array, fmt, iter, mem};

use super::digest::{Digest, Hashing, SHARD_BITS, SHARDS};
use super::sort::{distribute, sort};
use super::{KeySet, reserve};
use crate::ledger::threads::{self, lock};
use crate::{Error, Params};

/// Keys that are hashed together, and then handed to their shards.
const BATCH: usize = 2048;

/// One digest in this many is sampled, to estimate how many are distinct.
const SAMPLE: usize = 256;

/// Takes keys from any number of threads, and makes a [`KeySet`] of them.
pub struct Collector {
    hashing: Hashing,
    piles: [Mutex<Pile>; SHARDS],
    /// The digests in the piles, with the repeats that have yet to be dropped.
    held: AtomicUsize,
}

impl Collector {
    /// For filters with the hasher, seed and key mode of `params`.
    pub fn new(params: Params) -> Self {
        let piles = array::from_fn(|_| Mutex::default());
        Self { hashing: Hashing::of(params), piles, held: AtomicUsize::new(0) }
    }

    /// Adds keys, which is fastest with a thousand or more a call.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], or [`Error::Mismatch`] for a custom hasher.
    pub fn extend(&self, keys: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        let [digests, sharded] = &mut [[Digest::default(); BATCH]; 2];
        for keys in keys.chunks(BATCH) {
            self.hashing.digest(keys, digests)?;
            let (mut start, mut ends) = (0, [0usize; SHARDS]);
            distribute(&digests[..keys.len()], sharded, &mut ends, Digest::shard);
            self.held.fetch_add(keys.len(), Relaxed);
            for (pile, end) in self.piles.iter().zip(ends) {
                let repeats = lock(pile).extend(&sharded[mem::replace(&mut start, end)..end])?;
                if repeats > 0 {
                    self.held.fetch_sub(repeats, Relaxed);
                }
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
