//! A set of keys, as their sorted digests.

use std::sync::{Mutex, PoisonError};
use std::{fmt, panic, thread};

use super::digest::{Digest, Hashing, SHARDS};
use super::{Collector, reserve};
use crate::{Error, Params};

/// Starting a thread takes about as long as sorting this many keys.
const KEYS_PER_THREAD: usize = 20_000;

/// Distinct keys, told apart by 96 bits of hash. It takes 12 bytes a key.
#[derive(Clone)]
pub struct KeySet {
    pub(super) hashing: Hashing,
    /// [`SHARDS`] ascending runs.
    pub(super) shards: Vec<Vec<Digest>>,
}

impl KeySet {
    /// The set of `keys`, for filters with the hasher, seed and key mode of `params`. A
    /// [`Collector`] takes keys that are not all in memory.
    ///
    /// # Errors
    ///
    /// As for [`Collector::extend`].
    pub fn of(params: Params, keys: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        let collector = Collector::new(params);
        collector.extend(keys)?;
        collector.take()
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.shards.iter().map(Vec::len).sum()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops the keys that are in `other`.
    pub(super) fn subtract(&mut self, other: &Self) -> Result<(), Error> {
        self.retain(other, false)
    }

    /// Drops the keys that are not in `other`.
    pub(super) fn intersect(&mut self, other: &Self) -> Result<(), Error> {
        self.retain(other, true)
    }

    /// Adds the keys of `other`, none of which is in this set.
    pub(super) fn absorb(&mut self, other: &Self) -> Result<(), Error> {
        self.for_each_shard(|index, ours, _| {
            let theirs = &other.shards[index];
            let (mut i, mut j) = (ours.len(), theirs.len());
            reserve(ours, j)?;
            ours.extend_from_slice(theirs);
            // From the back, so that nothing is overwritten before it has moved.
            while i > 0 && j > 0 {
                let is_ours = ours[i - 1].value() > theirs[j - 1].value();
                ours[i + j - 1] = *if is_ours { &ours[i - 1] } else { &theirs[j - 1] };
                (i, j) = (i - usize::from(is_ours), j - usize::from(!is_ours));
            }
            ours[..j].copy_from_slice(&theirs[..j]);
            Ok(())
        })
    }

    fn retain(&mut self, other: &Self, shared: bool) -> Result<(), Error> {
        self.hashing.ensure_same(other.hashing)?;
        self.for_each_shard(|index, ours, _| {
            let theirs = &other.shards[index];
            let (mut i, mut j, mut kept) = (0, 0, 0);
            // Without branches, as which of the two comes next is a coin toss.
            while i < ours.len() && j < theirs.len() {
                let (our, their) = (ours[i].value(), theirs[j].value());
                ours[kept] = ours[i];
                kept += usize::from(if shared { our == their } else { our < their });
                (i, j) = (i + usize::from(our <= their), j + usize::from(our >= their));
            }
            ours.drain(kept..if shared { ours.len() } else { i });
            Ok(())
        })
    }

    /// Calls `work` with each shard's index, the shard and a scratch vector, on every core.
    pub(super) fn for_each_shard(
        &mut self,
        work: impl Fn(usize, &mut Vec<Digest>, &mut Vec<Digest>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let threads = match self.len() / KEYS_PER_THREAD {
            0 | 1 => 1,
            // Each thread's scratch is as large as a shard.
            most => {
                thread::available_parallelism().map_or(1, usize::from).min(most).min(SHARDS / 8)
            }
        };
        let queue = Mutex::new(self.shards.iter_mut().enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            let mut scratch = Vec::new();
            std::iter::from_fn(next).try_for_each(|(i, shard)| work(i, shard, &mut scratch))
        };
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            drain()?;
            others
                .into_iter()
                .try_for_each(|other| other.join().unwrap_or_else(|p| panic::resume_unwind(p)))
        })
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeySet").field("len", &self.len()).finish_non_exhaustive()
    }
}
