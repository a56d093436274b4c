//! The operations on one chunk of keys, while the buckets of the next are on their way.

use super::{Engine, MAX_KICKS, no_trace};
use crate::Full;
use crate::arch::{CAN_PREFETCH, set_bits};
use crate::geometry::{Geometry, Spot, Spots};
use crate::table::{Job, JobMut, Slots, Table, TableMut};

/// Keys in a chunk. This decides where a batch insert places them, so it is the same everywhere.
pub const CHUNK: usize = 64;

/// A table of this many buckets stays in the nearest caches, where a prefetch only costs time.
pub const CACHED_BUCKETS: u32 = 1 << 13;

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
    pub fn prefetch(&self, spot: Spot) {
        self.table.prefetch(spot.first);
        self.table.prefetch(spot.second);
    }

    /// Fetches the buckets that the kicks of the `waiting` keys will look at. A chain of kicks
    /// waits for memory at each step, so this walks all chains side by side, changing nothing.
    #[inline(always)]
    pub fn rehearse(&self, mut chains: Spots<CHUNK>, mut waiting: u64) {
        for kick in 0..MAX_KICKS {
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
                let (buckets, hand) = (chains.get(i).buckets(), chains.fingerprints[i]);
                let is_settled = !self.table.leavers(buckets, self.geometry).is_empty();
                let slot = self.victim_among(buckets, hand, kick, |_| Slots::NONE);
                let victim = self.table.resident(slot);
                chains.set(i, Spot::only(self.geometry.refuge(slot.bucket, victim), victim));
                waiting ^= u64::from(is_settled) << i;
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
        if engine.outgrows(CACHED_BUCKETS) {
            for i in 0..next.len() {
                engine.prefetch(next.spots.get(i));
            }
        }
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
        let is_large = engine.outgrows(CACHED_BUCKETS);
        for (i, removed) in results.iter_mut().enumerate().take(now.len()) {
            if is_large {
                engine.prefetch(next.spots.get(i));
            }
            *removed = engine.table.take(now.spots.get(i));
        }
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
        let (is_large, mut waiting) = (engine.outgrows(CACHED_BUCKETS), 0);
        for i in 0..now.len() {
            if is_large {
                engine.prefetch(next.spots.get(i));
            }
            waiting |= u64::from(!engine.place(now.spots.get(i))) << i;
        }
        *results = [Ok(()); CHUNK];
        if is_large && waiting != 0 {
            engine.rehearse(now.spots, waiting);
        }
        for i in set_bits(waiting) {
            // Inserts free no slot, so the key's buckets are still full.
            results[i] = engine.kick(now.spots.get(i), limit, no_trace);
        }
    }
}
