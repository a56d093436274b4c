//! A set of keys in memory.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::digest::{CELLS, Digest, Hashing, SHARDS};
use super::{Collector, Sorted, Tally, reserve};
use crate::{Error, Params};

/// Distinct keys, told apart by 96 bits of hash. It takes 12 bytes a key.
#[derive(Clone)]
pub struct KeySet {
    pub(crate) hashing: Hashing,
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

    /// A copy in memory of any set.
    pub(crate) fn copy_of<S: Sorted>(hashing: Hashing, keys: &S) -> Result<Self, S::Error> {
        let mut copy = Self::empty(hashing);
        keys.for_each_part(|part| Ok(copy.append(part, 0)?))?;
        Ok(copy)
    }

    pub(crate) fn empty(hashing: Hashing) -> Self {
        Self { hashing, shards: vec![Vec::new(); SHARDS] }
    }

    /// Adds ascending digests that are above all so far. About `expected` will come in all.
    pub(crate) fn append(&mut self, mut digests: &[Digest], expected: usize) -> Result<(), Error> {
        let share = expected / SHARDS;
        while let Some(index) = digests.first().map(|first| first.shard()) {
            let (ours, rest) = digests.split_at(digests.partition_point(|d| d.shard() == index));
            let shard = &mut self.shards[index];
            if shard.capacity() - shard.len() < ours.len() {
                reserve(shard, ours.len().max(share + share / 32))?;
            }
            shard.extend_from_slice(ours);
            digests = rest;
        }
        Ok(())
    }

    pub(crate) fn shards(&self) -> impl Iterator<Item = &[Digest]> {
        self.shards.iter().map(Vec::as_slice)
    }

    pub(crate) fn holds(&self, digest: Digest) -> bool {
        self.shards[digest.shard()].binary_search(&digest).is_ok()
    }

    pub(crate) fn tally(&self) -> Tally {
        self.shards.iter().fold(Tally::default(), |sum, shard| sum + Tally::of(self.hashing, shard))
    }
}

impl Sorted for KeySet {
    type Error = Error;

    fn bound(&self) -> usize {
        self.len()
    }

    fn is_at_hand(&self) -> bool {
        true
    }

    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, Error> {
        let shard = &self.shards[cells.start / (CELLS / SHARDS)];
        let start_of = |cell| shard.partition_point(|digest| digest.cell() < cell);
        Ok(shard[start_of(cells.start)..start_of(cells.end)].into())
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeySet").field("len", &self.len()).finish_non_exhaustive()
    }
}
