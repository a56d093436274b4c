//! Gathers keys from many threads, in memory that grows with the distinct ones only.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{array, fmt, mem};

use super::digest::{Digest, Hashing, SHARDS};
use super::sort::{distribute, sort_shard};
use super::{KeySet, reserve};
use crate::{Error, Params};

/// Keys that are hashed together, and then handed to their shards.
const BATCH: usize = 2048;

/// One digest in this many is sampled, to estimate how many are distinct.
const SAMPLE: usize = 256;

/// Takes keys from any number of threads, and makes a [`KeySet`] of them.
pub struct Collector {
    hashing: Hashing,
    piles: [Mutex<Pile>; SHARDS],
}

impl Collector {
    /// For filters with the hasher, seed and key mode of `params`.
    pub fn new(params: Params) -> Self {
        Self { hashing: Hashing::of(params), piles: array::from_fn(|_| Mutex::default()) }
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
            let (mut start, mut ends) = (0, [0; SHARDS]);
            distribute(&digests[..keys.len()], sharded, &mut ends, Digest::shard);
            for (pile, end) in self.piles.iter().zip(ends) {
                lock(pile).extend(&sharded[mem::replace(&mut start, end)..end])?;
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
        let shards = self.piles.each_ref().map(|pile| mem::take(&mut *lock(pile)).digests);
        let mut keys = KeySet { hashing: self.hashing, shards: shards.into() };
        keys.for_each_shard(|_, shard, scratch| sort_shard(shard, scratch))?;
        Ok(keys)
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
}

impl Pile {
    #[inline]
    fn extend(&mut self, digests: &[Digest]) -> Result<(), Error> {
        if self.digests.capacity() - self.digests.len() < digests.len() {
            self.make_room(digests.len())?;
        }
        self.digests.extend_from_slice(digests);
        let sampled =
            digests.iter().filter(|digest| (digest.extra() as usize).is_multiple_of(SAMPLE));
        for digest in sampled {
            self.sample.try_reserve(1).map_err(|_| Error::OutOfMemory(self.sample.len() * 8))?;
            self.sample.insert(digest.extra());
        }
        Ok(())
    }

    /// Sorting early only pays if it drops repeats, and the sample shows whether it would.
    #[cold]
    fn make_room(&mut self, needed: usize) -> Result<(), Error> {
        /// Allocators give this many digests pages of their own, which grow without a copy.
        const MAPPED: usize = 12_000;
        let len = self.digests.len();
        if len < MAPPED / 2 {
            return reserve(&mut self.digests, if len == 0 { needed + 64 } else { MAPPED });
        }
        if self.sample.len() * SAMPLE < len - len / 8 {
            sort_shard(&mut self.digests, &mut Vec::new())?;
        }
        let more = needed + self.digests.len() / 5;
        reserve(&mut self.digests, more)
    }
}

fn lock(pile: &Mutex<Pile>) -> MutexGuard<'_, Pile> {
    pile.lock().unwrap_or_else(PoisonError::into_inner)
}
