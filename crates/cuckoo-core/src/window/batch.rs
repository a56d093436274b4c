//! A window's operations on many keys, which run a chunk behind the hashing as a filter's do.

use core::convert::Infallible;
use core::ops::Range;

use super::aged::{Admission, Aged, Ageless};
use super::cells::{self, Buckets, BucketsMut, CellsMut, Task};
use super::entry::Stamp;
use super::span::HasSpan;
use super::{Span, Window};
use crate::arch::{Level, set_bits};
use crate::compat::select_unpredictable;
use crate::engine::{CHUNK, Chunk, Engine, no_trace};
use crate::filter::{KEY_BY_KEY, Locator, key_by_key, pipeline};
use crate::geometry::Geometry;
use crate::table::Table;
use crate::{Full, Key, Scheme};

/// A table of this many buckets stays in the nearest caches, where a prefetch only costs time.
const CACHED_BUCKETS: u32 = 1 << 13;

/// In a smaller window the kicks of a chunk cross so often that planning them does not pay.
const PLANNED_BUCKETS: u32 = 512;

impl<T: Buckets, S: Scheme, P: HasSpan> Window<T, S, P> {
    pub(super) fn contains_many(
        &self,
        mut keys: &[impl Key],
        mut each: impl FnMut(usize, bool),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.contains(key), true, each);
        }
        let (locator, table) = (self.locator(), self.filter.storage.table());
        let (mut done, mut maybes) = (0, 0);
        let Ok(()) = pipeline::<Infallible>(
            |chunk| locator.fill(chunk, &mut keys),
            |now, next| {
                for i in 0..now.len() {
                    table.prefetch(next.spots.firsts[i]);
                    table.prefetch(next.spots.seconds[i]);
                    let found = self.holds(now.spots.get(i));
                    each(done + i, found);
                    maybes += usize::from(found);
                }
                done += now.len();
                Ok(())
            },
        );
        maybes
    }

    fn locator(&self) -> Locator<S, Ageless> {
        Locator { hashing: self.filter.hashing, geometry: self.geometry() }
    }
}

impl<T: BucketsMut, S: Scheme, P: HasSpan> Window<T, S, P> {
    pub(super) fn insert_many(
        &mut self,
        mut keys: &[impl Key],
        mut each: impl FnMut(usize, Result<bool, Full>),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.insert(key, true), Ok(true), each);
        }
        let (locator, mut done, mut new_keys) = (self.locator(), 0, 0);
        let Ok(()) = pipeline::<Infallible>(
            |chunk| locator.fill(chunk, &mut keys),
            |now, next| {
                let Outcome { new, refused } = self.insert_chunk(now, next);
                for i in 0..now.len() {
                    let is_refused = refused != 0 && refused >> i & 1 == 1;
                    each(
                        done + i,
                        if is_refused { Err(Full::Crowded) } else { Ok(new >> i & 1 == 1) },
                    );
                }
                (done, new_keys) = (done + now.len(), new_keys + new.count_ones() as usize);
                Ok(())
            },
        );
        new_keys
    }

    /// Goes through the chunk in runs of keys that get the same stamp.
    #[inline(never)]
    fn insert_chunk(&mut self, now: &Chunk, next: &Chunk) -> Outcome {
        let (mut outcome, mut start) = (Outcome::default(), 0);
        while start < now.len() {
            let end = match self.span.get() {
                Span::Last(span) => now.len().min(start + self.clock.keys_left(span)),
                Span::Within(_) => now.len(),
            };
            let (geometry, stamp, limit) =
                (self.geometry(), self.clock.stamp, self.filter.kick_limit());
            let run = InsertRun { now, next, keys: start..end, geometry, stamp, limit };
            let Outcome { new, refused } = cells::at_length(&mut self.filter.storage, run);
            if matches!(self.span.get(), Span::Last(_)) {
                self.pass((end - start) as u64 - u64::from(refused.count_ones()));
            }
            outcome = Outcome { new: outcome.new | new, refused: outcome.refused | refused };
            start = end;
        }
        outcome
    }
}

/// Sets of the keys of a chunk.
#[derive(Default)]
struct Outcome {
    new: u64,
    refused: u64,
}

struct InsertRun<'a> {
    now: &'a Chunk,
    next: &'a Chunk,
    keys: Range<usize>,
    geometry: Ageless,
    stamp: Stamp,
    limit: u16,
}

impl Task for InsertRun<'_> {
    type Output = Outcome;
    const LEVEL: Level = Level::Avx512;

    /// Keys whose buckets are full wait until the others are placed. No slot comes free meanwhile,
    /// so their repeats wait too, and find them in their turn.
    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> Outcome {
        let Self { now, next, keys, geometry, stamp, limit } = self;
        let mut engine = Engine { table: Aged { cells, stamp }, geometry: &geometry };
        let (is_large, mut outcome, mut waiting) =
            (engine.outgrows(CACHED_BUCKETS), Outcome::default(), 0);
        for i in keys.start..keys.end.min(CHUNK) {
            let (table, spot) = (&mut engine.table, now.spots.get(i));
            if is_large {
                table.prefetch(next.spots.firsts[i]);
                table.prefetch(next.spots.seconds[i]);
            }
            let Admission { slot, is_new, is_crowded } = table.admission(spot);
            // A crowded key writes back what is there, which is quicker than a branch.
            let (old, new) = (table.cells.entry(slot), table.stamped(spot).fingerprint);
            table.cells.set(slot, select_unpredictable(is_crowded, old, new));
            outcome.new |= u64::from(is_new) << i;
            waiting |= u64::from(is_crowded) << i;
        }
        let is_planned = geometry.buckets() >= PLANNED_BUCKETS;
        let routes = engine.plan(&now.spots, if is_planned { waiting } else { 0 }, limit);
        for i in set_bits(waiting) {
            let spot = engine.table.stamped(now.spots.get(i));
            if engine.table.holds(spot) {
                outcome.new ^= 1 << i;
            } else if engine.kick(spot, routes[i], limit, no_trace).is_err() {
                outcome = Outcome { new: outcome.new ^ 1 << i, refused: outcome.refused | 1 << i };
            }
        }
        outcome
    }
}
