//! Operations on many keys, which are several times faster than one call a key.

mod chunk;
mod steps;

use core::mem;

use crate::dispatch::with_vector_engine;
use crate::scheme::Locator;
use crate::{Filter, Full, Key, Layout, Scheme, Spot, Storage, StorageMut};
use chunk::{CHUNK, Chunk};

impl<T: Storage, L: Layout, S: Scheme> Filter<T, L, S> {
    /// [`contains`](Self::contains) for each key. Calls `each` with every key's index and answer,
    /// in order, and returns the number of MAYBEs.
    ///
    /// Batches do not allocate, and take about 3.5 KB of stack.
    ///
    /// ```
    /// # use cuckoo_core::CuckooFilter;
    /// let mut filter = CuckooFilter::<64>::new();
    /// assert_eq!(filter.insert_many(&["tulip", "daisy"], |_, _| {}), 2);
    ///
    /// let mut answers = [false; 3];
    /// filter.contains_many(&["daisy", "rose", "tulip"], |i, found| answers[i] = found);
    /// assert_eq!(answers, [true, false, true]);
    /// ```
    pub fn contains_many(&self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        let step = |now: &_, next: &_, found: &mut _| self.contains_chunk(now, next, found);
        run(self.locator(), keys, true, step, each)
    }

    fn contains_chunk(&self, now: &Chunk, next: &Chunk, found: &mut [bool; CHUNK]) -> usize {
        let answers = &mut *found;
        with_vector_engine!(self.reach, |engine| engine.contains_chunk(now, next, answers));
        tally(&found[..now.len()], true)
    }
}

impl<T: StorageMut, L: Layout, S: Scheme> Filter<T, L, S> {
    /// [`insert`](Self::insert) for each key. Calls `each` with every key's index and result, in
    /// order, and returns the number inserted. A refused key leaves no trace.
    ///
    /// Keys may land in other slots than single calls would choose, but in the same on every CPU.
    pub fn insert_many(
        &mut self,
        keys: &[impl Key],
        each: impl FnMut(usize, Result<(), Full>),
    ) -> usize {
        let locator = self.locator();
        let step = |now: &_, next: &_, results: &mut _| self.insert_chunk(now, next, results);
        run(locator, keys, Ok(()), step, each)
    }

    /// [`remove`](Self::remove) for each key. Calls `each` with every key's index and result, in
    /// order, and returns the number removed.
    pub fn remove_many(&mut self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        let locator = self.locator();
        let step = |now: &_, next: &_, removed: &mut _| self.remove_chunk(now, next, removed);
        run(locator, keys, true, step, each)
    }

    /// Stores fingerprints whose spots are known, and stops soon after one that does not fit.
    pub(crate) fn insert_spots(
        &mut self,
        mut spots: impl Iterator<Item = Spot>,
    ) -> Result<(), Full> {
        let (mut next, mut results) = (Chunk::take(&mut spots), [Ok(()); CHUNK]);
        while next.len() > 0 {
            let now = mem::replace(&mut next, Chunk::take(&mut spots));
            self.insert_chunk(&now, &next, &mut results);
            results.into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }

    // These two keep the length right chunk by chunk, in case the caller's closure unwinds.

    fn insert_chunk(
        &mut self,
        now: &Chunk,
        next: &Chunk,
        results: &mut [Result<(), Full>; CHUNK],
    ) -> usize {
        let (limit, filter) = (self.kick_limit(), &mut *self);
        let inserted = with_vector_engine!(filter.reach_mut, |engine| {
            engine.insert_chunk(now, next, limit, results)
        });
        self.len += inserted;
        inserted
    }

    fn remove_chunk(&mut self, now: &Chunk, next: &Chunk, removed: &mut [bool; CHUNK]) -> usize {
        let filter = &mut *self;
        let count =
            with_vector_engine!(filter.reach_mut, |engine| engine.remove_chunk(now, next, removed));
        self.len -= count;
        count
    }
}

/// Feeds `step` each chunk of keys along with the one after it, reports the results to `each`,
/// and sums the successes that `step` counts.
#[inline(always)]
fn run<S: Scheme, R: Copy>(
    locator: Locator<S>,
    keys: &[impl Key],
    blank: R,
    mut step: impl FnMut(&Chunk, &Chunk, &mut [R; CHUNK]) -> usize,
    mut each: impl FnMut(usize, R),
) -> usize {
    let [mut now, mut next] = [&mut { Chunk::EMPTY }, &mut { Chunk::EMPTY }];
    let mut results = [blank; CHUNK];
    let mut successes = 0;
    next.fill(&locator, keys);
    for start in (0..keys.len()).step_by(CHUNK) {
        mem::swap(&mut now, &mut next);
        next.fill(&locator, keys.get(start + CHUNK..).unwrap_or_default());
        successes += step(now, next, &mut results);
        for (i, &result) in results[..now.len()].iter().enumerate() {
            each(start + i, result);
        }
    }
    successes
}

#[inline(always)]
fn tally<R: Copy + PartialEq>(results: &[R], success: R) -> usize {
    // A chunk's count fits a byte, and bytes add up sixteen at a time.
    results.iter().map(|&result| u8::from(result == success)).sum::<u8>().into()
}
