//! The operations on one chunk of keys, while the buckets of the next are on their way.

use super::{Engine, KICK_LEVEL, Route, no_trace};
use crate::Full;
use crate::arch::{CAN_PREFETCH, Level, set_bits};
use crate::geometry::{Geometry, Spots};
use crate::table::{Job, JobMut, Table, TableMut, Verb};

/// Keys in a chunk. This decides where a batch insert places them, so it is the same everywhere.
pub const CHUNK: usize = 64;

/// A table of this many buckets stays in the nearest caches, where a prefetch only costs time.
pub const CACHED_BUCKETS: u32 = 1 << 19;

/// The spots of up to [`CHUNK`] keys. Those past the length are some others in the table.
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    pub spots: Spots<CHUNK>,
    pub len: usize,
}

impl Chunk {
    pub const EMPTY: Self = Self { spots: Spots::ZERO, len: 0 };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(CHUNK)
    }
}

impl<T: Table, G: Geometry> Engine<'_, T, G> {
    #[inline(always)]
    pub fn outgrows(&self, buckets: u32) -> bool {
        CAN_PREFETCH && self.geometry.buckets() > buckets
    }

    #[inline(always)]
    fn prefetch(&self, chunk: &Chunk) {
        if self.outgrows(CACHED_BUCKETS) {
            for i in 0..chunk.len() {
                self.table.prefetch_both(chunk.spots.get(i));
            }
        }
    }
}

/// What a step of a batch works on. Each leaves one result for each key of `now`.
pub struct Batch<'a, G, R> {
    pub geometry: &'a G,
    pub now: &'a Chunk,
    pub next: &'a Chunk,
    pub results: &'a mut [R; CHUNK],
}

pub struct ContainsChunk<'a, G>(pub Batch<'a, G, bool>);

impl<G: Geometry> Job for ContainsChunk<'_, G> {
    type Output = ();

    #[inline(always)]
    fn run(self, table: impl Table) {
        let Batch { geometry, now, next, results } = self.0;
        let engine = Engine { table, geometry };
        engine.prefetch(next);
        engine.table.holds_many(&now.spots, now.len(), results);
    }
}

pub struct RemoveChunk<'a, G>(pub Batch<'a, G, bool>);

impl<G: Geometry> JobMut for RemoveChunk<'_, G> {
    type Output = ();

    #[inline(always)]
    fn run(self, table: impl TableMut) {
        let Batch { geometry, now, next, results } = self.0;
        let mut engine = Engine { table, geometry };
        engine.prefetch(next);
        engine.table.change_many(Verb::Take, &now.spots, now.len(), results);
    }
}

/// The first step of an insert, with the kick limit. Returns the keys whose buckets are full, which
/// wait for [`KickChunk`], and leaves their routes.
pub struct PlaceChunk<'a, G>(pub Batch<'a, G, Route>, pub u16);

impl<G: Geometry> JobMut for PlaceChunk<'_, G> {
    type Output = u64;

    #[inline(always)]
    fn run(self, table: impl TableMut) -> u64 {
        let Self(Batch { geometry, now, next, results: routes }, limit) = self;
        let (mut engine, mut is_placed) =
            (Engine { table, geometry: &{ *geometry } }, [true; CHUNK]);
        engine.prefetch(next);
        if geometry.balances() {
            engine.table.change_many(Verb::Put, &now.spots, now.len(), &mut is_placed);
        } else {
            for (i, is_placed) in is_placed.iter_mut().enumerate().take(now.len()) {
                *is_placed = engine.place(now.spots.get(i));
            }
        }
        let mut waiting = 0;
        for (i, is_placed) in is_placed.into_iter().enumerate() {
            waiting |= u64::from(!is_placed & (i < now.len)) << i;
        }
        if waiting != 0 {
            *routes = engine.plan(&now.spots, waiting, limit);
        }
        waiting
    }
}

/// Makes room for the `waiting` keys. Inserts free no slot, so their buckets are still full.
pub struct KickChunk<'a, G> {
    pub geometry: &'a G,
    pub spots: &'a Spots<CHUNK>,
    pub waiting: u64,
    pub routes: &'a [Route; CHUNK],
    pub limit: u16,
    pub results: &'a mut [Result<(), Full>; CHUNK],
}

impl<G: Geometry> JobMut for KickChunk<'_, G> {
    type Output = ();
    const LEVEL: Level = KICK_LEVEL;

    #[inline(always)]
    fn run(self, table: impl TableMut) {
        let Self { geometry, spots, waiting, routes, limit, results } = self;
        let mut engine = Engine { table, geometry: &{ *geometry } };
        for i in set_bits(waiting) {
            results[i] = engine.kick(spots.get(i), routes[i], limit, no_trace);
        }
    }
}
