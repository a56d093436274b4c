//! Reads a set of any size in order, a part at a time.

use std::borrow::Cow;
use std::ops::{Add, Range, Sub};
use std::sync::mpsc;
use std::thread;

use super::digest::{CELLS, Digest, Hashing, SHARDS};
use crate::Error;
use crate::ledger::threads;

/// A part of at most this many digests stays in a core's own cache.
const PART: usize = 80_000;

/// The most digests in the parts that threads work on at once. Each takes a few buffers.
const IN_HAND: usize = 800_000;

/// The parts of a set, in order.
pub type Parts<'i, 'a, E> = &'i mut dyn Iterator<Item = Result<Cow<'a, [Digest]>, E>>;

/// Distinct digests in ascending order, wherever they are.
pub trait Sorted: Sync {
    type Error: From<Error> + Send;

    /// How many digests it takes to read the set, which may be more than it has.
    fn bound(&self) -> usize;

    /// Whether a part is there without any work.
    fn is_at_hand(&self) -> bool {
        false
    }

    /// The digests of some cells. Those are a power of two, aligned, and within one shard.
    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, Self::Error>;

    /// Says that the cells before this one will not be read again.
    fn discard_before(&self, _cell: usize) {}

    /// Gives `consume` all parts in order, while other threads read the next ones.
    fn with_parts<'a, R>(&'a self, consume: impl FnOnce(Parts<'_, 'a, Self::Error>) -> R) -> R {
        let bound = self.bound();
        let parts = bound.div_ceil(PART).next_power_of_two().clamp(SHARDS, CELLS);
        let read =
            move |index: usize| self.part(index * CELLS / parts..(index + 1) * CELLS / parts);
        let threads = match threads::for_keys(bound).min(IN_HAND / (bound / parts + 1)) {
            0 | 1 => 0,
            _ if self.is_at_hand() => 0,
            threads => threads,
        };
        thread::scope(|scope| {
            let start_reader = |first: usize| {
                let (sender, receiver) = mpsc::sync_channel(1);
                let mut indices = (first..parts).step_by(threads);
                let reader = move || indices.all(|index| sender.send(read(index)).is_ok());
                thread::Builder::new().spawn_scoped(scope, reader).ok().map(|_| receiver)
            };
            let readers: Vec<_> = (0..threads).map(start_reader).collect();
            consume(&mut (0..parts).map(|index| {
                // The parts of a reader that could not start are read here.
                let reader = readers.get(index % threads.max(1)).and_then(Option::as_ref);
                reader.and_then(|reader| reader.recv().ok()).unwrap_or_else(|| read(index))
            }))
        })
    }

    /// Passes all digests to `each`, in order.
    fn for_each_part(
        &self,
        mut each: impl FnMut(&[Digest]) -> Result<(), Self::Error>,
    ) -> Result<(), Self::Error> {
        self.with_parts(|mut parts| (&mut parts).try_for_each(|part| each(&part?)))
    }

    /// Like [`for_each_part`](Self::for_each_part), for the last time. Scratch files shrink as it
    /// goes, which makes room for what `each` writes.
    fn drain(
        &self,
        mut each: impl FnMut(&[Digest]) -> Result<(), Self::Error>,
    ) -> Result<(), Self::Error> {
        const STRIDE: usize = 10_000_000;
        let mut undiscarded = 0;
        self.for_each_part(|part| {
            undiscarded += part.len();
            if let Some(last) = part.last().filter(|_| undiscarded > STRIDE) {
                self.discard_before(last.cell());
                undiscarded = 0;
            }
            each(part)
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
