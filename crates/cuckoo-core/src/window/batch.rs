//! A window's operations on many keys, which run a chunk behind the hashing as a filter's do.

use core::ops::Range;

use super::aged::{Admission, Aged, Ageless};
use super::cells::{self, Buckets, BucketsMut, CellsMut, Task};
use super::entry::Stamp;
use super::span::HasSpan;
use super::{Span, Window};
use crate::arch::{Level, set_bits};
use crate::compat::select_unpredictable;
use crate::engine::{CHUNK, Chunk, Engine, no_trace};
use crate::filter::{KEY_BY_KEY, Locator, key_by_key};
use crate::geometry::Geometry;
use crate::table::Table;
use crate::{Full, Key, Scheme};

/// A window of more buckets gains from a prefetch. That is far fewer than for a filter, because here
/// each key is searched alone.
const CACHED_BUCKETS: u32 = 1 << 13;

/// In a smaller window the kicks of a chunk cross so often that planning them does not pay.
const PLANNED_BUCKETS: u32 = 512;

impl<T: Buckets, S: Scheme, P: HasSpan> Window<T, S, P> {
    pub(super) fn contains_many(&self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.contains(key), true, each);
        }
        let step = |now: &Chunk, next: &Chunk, found: &mut [bool; CHUNK]| {
            for (i, found) in found.iter_mut().enumerate().take(now.len()) {
                self.filter.storage.table().prefetch_both(next.spots.get(i));
                *found = self.holds(now.spots.get(i));
            }
        };
        self.locator().in_chunks(keys, step, true, each)
    }

    fn locator(&self) -> Locator<S, Ageless> {
        Locator { hashing: self.filter.hashing, geometry: self.geometry() }
    }
}

impl<T: BucketsMut, S: Scheme, P: HasSpan> Window<T, S, P> {
    pub(super) fn insert_many(
        &mut self,
        keys: &[impl Key],
        mut each: impl FnMut(usize, Result<bool, Full>),
    ) -> usize {
        if KEY_BY_KEY {
            return key_by_key(keys, |key| self.insert(key, true), Ok(true), each);
        }
        self.locator().in_chunks(
            keys,
            |now, next, results| self.insert_chunk(now, next, results),
            Verdict::New,
            |i, verdict| each(i, verdict.result()),
        )
    }

    /// Goes through the chunk in runs of keys that get the same stamp.
    #[inline(never)]
    fn insert_chunk(&mut self, now: &Chunk, next: &Chunk, results: &mut [Verdict; CHUNK]) {
        let mut start = 0;
        while start < now.len() {
            let end = match self.span.get() {
                Span::Last(span) => now.len().min(start + self.clock.keys_left(span)),
                Span::Within(_) => now.len(),
            };
            let (geometry, stamp, limit) =
                (self.geometry(), self.clock.stamp, self.filter.kick_limit());
            let run = InsertRun { now, next, keys: start..end, geometry, stamp, limit, results };
            let refused = cells::at_length(&mut self.filter.storage, run);
            if matches!(self.span.get(), Span::Last(_)) {
                self.pass((end - start - refused) as u64);
            }
            start = end;
        }
    }
}

/// The result of an insert in one byte, so that those of a chunk are counted in vectors.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Known,
    New,
    Refused,
}

impl Verdict {
    #[inline(always)]
    fn result(self) -> Result<bool, Full> {
        // A key has one entry at most, so it never has too many copies.
        if self == Self::Refused { Err(Full::Crowded) } else { Ok(self == Self::New) }
    }
}

/// Inserts some keys of a chunk, and counts those that are refused.
struct InsertRun<'a> {
    now: &'a Chunk,
    next: &'a Chunk,
    keys: Range<usize>,
    geometry: Ageless,
    stamp: Stamp,
    limit: u16,
    results: &'a mut [Verdict; CHUNK],
}

impl Task for InsertRun<'_> {
    type Output = usize;
    const LEVEL: Level = Level::Avx512;

    /// Keys whose buckets are full wait until the others are placed. No slot comes free meanwhile,
    /// so their repeats wait too, and find them in their turn.
    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> usize {
        let Self { now, next, keys, geometry, stamp, limit, results } = self;
        let mut engine = Engine { table: Aged { cells, stamp }, geometry: &geometry };
        let (is_large, mut waiting, mut refused) = (engine.outgrows(CACHED_BUCKETS), 0, 0);
        #[allow(clippy::needless_range_loop, reason = "it indexes both chunks too")]
        for i in keys.start..keys.end.min(CHUNK) {
            let (table, spot) = (&mut engine.table, now.spots.get(i));
            if is_large {
                table.prefetch_both(next.spots.get(i));
            }
            let Admission { slot, is_new, is_crowded } = table.admission(spot);
            // A crowded key writes back what is there, which is quicker than a branch.
            let (old, new) = (table.cells.entry(slot), table.stamped(spot).fingerprint);
            table.cells.set(slot, select_unpredictable(is_crowded, old, new));
            results[i] = if is_new { Verdict::New } else { Verdict::Known };
            waiting |= u64::from(is_crowded) << i;
        }
        let is_planned = geometry.buckets() >= PLANNED_BUCKETS;
        let routes = engine.plan(&now.spots, if is_planned { waiting } else { 0 }, limit);
        for i in set_bits(waiting) {
            let spot = engine.table.stamped(now.spots.get(i));
            if engine.table.holds(spot) {
                results[i] = Verdict::Known;
            } else if engine.kick(spot, routes[i], limit, no_trace).is_err() {
                (results[i], refused) = (Verdict::Refused, refused + 1);
            }
        }
        refused
    }
}
