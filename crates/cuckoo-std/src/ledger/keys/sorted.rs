//! Reads a set of any size in order, a part at a time.

use std::borrow::Cow;
use std::ops::{Add, Range, Sub};
use std::sync::{Mutex, mpsc};

use super::digest::{CELLS, Digest, Hashing, SHARDS};
use crate::Error;
use crate::ledger::threads::{self, lock};

/// A part of at most this many digests stays in a core's own cache.
const PART: usize = 80_000;

/// The most digests in the parts that threads work on at once. Each takes a few buffers.
const IN_HAND: usize = 1 << 20;

/// Distinct digests in ascending order, wherever they are.
pub trait Sorted: Sync {
    type Error: From<Error> + Send;

    /// How many digests it takes to read the set, which may be more than it has.
    fn bound(&self) -> usize;

    /// The digests of some cells. Those are a power of two, aligned, and within one shard.
    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, Self::Error>;

    /// Passes all digests to `each`, in order. Other cores read the next parts meanwhile.
    fn for_each_part(
        &self,
        each: impl FnMut(&[Digest]) -> Result<(), Self::Error> + Send,
    ) -> Result<(), Self::Error> {
        let bound = self.bound();
        let parts = bound.div_ceil(PART).next_power_of_two().clamp(SHARDS, CELLS);
        let threads = threads::for_keys(bound).min(IN_HAND / (bound / parts + 1));
        // Whoever takes a part gets `each` from the thread with the part before, and hands it on.
        let (first, previous) = mpsc::channel();
        let _ = first.send(each);
        let queue = Mutex::new((0..parts, previous));
        threads::run(threads, || {
            loop {
                let (next, ours) = mpsc::channel();
                let (index, previous) = {
                    let (indices, previous) = &mut *lock(&queue);
                    let Some(index) = indices.next() else { return Ok(()) };
                    (index, std::mem::replace(previous, ours))
                };
                let part = self.part(index * CELLS / parts..(index + 1) * CELLS / parts)?;
                // If that thread has failed, its error is the outcome.
                let Ok(mut each) = previous.recv() else { return Ok(()) };
                each(&part)?;
                let _ = next.send(each);
            }
        })
    }

    /// Counts the set, which reads it.
    fn count(&self, hashing: Hashing) -> Result<Tally, Self::Error> {
        let mut tally = Tally::default();
        self.for_each_part(|part| {
            tally = tally + Tally::of(hashing, part);
            Ok(())
        })?;
        Ok(tally)
    }
}

/// The size of a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// What takes a slot.
    pub keys: usize,
    /// What a user has listed: the keys without their echoes.
    pub entries: usize,
}

impl Tally {
    pub fn of(hashing: Hashing, digests: &[Digest]) -> Self {
        let marked = if hashing.has_echoes() { digests } else { &[] };
        let echoes = marked.iter().filter(|digest| digest.extra() & 1 == 1).count();
        Self { keys: digests.len(), entries: digests.len() - echoes }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { keys: self.keys + other.keys, entries: self.entries + other.entries }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { keys: self.keys - other.keys, entries: self.entries - other.entries }
    }
}
