//! The operations on one chunk of keys, while the buckets of the next are on their way.

use super::{Engine, MAX_KICKS, no_trace};
use crate::Full;
use crate::arch::{CAN_PREFETCH, set_bits};
use crate::geometry::{Geometry, Spot, Spots};
use crate::table::{Job, JobMut, Table, TableMut, Verb};

/// Keys in a chunk. This decides where a batch insert places them, so it is the same everywhere.
pub const CHUNK: usize = 64;

/// A table of this many buckets stays in the nearest caches, where a prefetch only costs time.
const CACHED_BUCKETS: u32 = 1 << 19;

/// One of this many stays in the last cache, where a wait is shorter than a rehearsal.
const NEAR_BUCKETS: u32 = 1 << 21;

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
                self.table.prefetch(chunk.spots.firsts[i]);
                self.table.prefetch(chunk.spots.seconds[i]);
            }
        }
    }

    /// Fetches the buckets that the kicks of the `waiting` keys will look at. A chain of kicks
    /// waits for memory at each step, so this walks all chains side by side, changing nothing.
    #[inline(always)]
    pub fn rehearse(&self, mut chains: Spots<CHUNK>, mut waiting: u64) {
        for count in 0..MAX_KICKS {
            for i in set_bits(waiting) {
                let buckets = chains.get(i).buckets();
                for refuge in self.geometry.refuges(buckets, self.table.residents(buckets)) {
                    self.table.prefetch(refuge);
                }
            }
            if !self.outgrows(NEAR_BUCKETS) || waiting.count_ones() < 2 {
                return;
            }
            for i in set_bits(waiting) {
                let kick = self.next_kick(chains.get(i).buckets(), chains.fingerprints[i], count);
                chains.set(i, Spot::only(kick.refuge, kick.victim));
                waiting ^= u64::from(!kick.vacancies.is_empty()) << i;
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

/// With the kick limit.
pub struct InsertChunk<'a, G>(pub Batch<'a, G, Result<(), Full>>, pub u16);

impl<G: Geometry> JobMut for InsertChunk<'_, G> {
    type Output = ();

    /// Keys whose buckets are full wait until the others are placed, and by then the buckets that
    /// their kicks look at have arrived.
    #[inline(always)]
    fn run(self, table: impl TableMut) {
        let Self(Batch { geometry, now, next, results }, limit) = self;
        let mut engine = Engine { table, geometry: &{ *geometry } };
        let mut is_placed = [true; CHUNK];
        engine.prefetch(next);
        if geometry.balances() {
            engine.table.change_many(Verb::Put, &now.spots, now.len(), &mut is_placed);
        } else {
            (0..now.len()).for_each(|i| is_placed[i] = engine.place(now.spots.get(i)));
        }
        let mut waiting = 0;
        for (i, is_placed) in is_placed.into_iter().enumerate() {
            waiting |= u64::from(!is_placed & (i < now.len)) << i;
        }
        *results = [Ok(()); CHUNK];
        if engine.outgrows(CACHED_BUCKETS) && waiting != 0 {
            engine.rehearse(now.spots, waiting);
        }
        for i in set_bits(waiting) {
            // Inserts free no slot, so the key's buckets are still full.
            results[i] = engine.kick(now.spots.get(i), limit, no_trace);
        }
    }
}
