//! The algorithm: insertion, the kick loop and its rollback. A lookup and a removal are one step
//! each, [`holds`](crate::table::Table::holds) and [`TableMut::take`].

mod batch;
#[cfg(feature = "alloc")]
mod fill;
#[cfg(feature = "alloc")]
mod recast;
mod route;
mod victim;

pub use batch::{Batch, CHUNK, Chunk, ContainsChunk, KickChunk, PlaceChunk, RemoveChunk};
pub use route::Route;
#[cfg(feature = "alloc")]
pub use {fill::Fill, recast::*};

use crate::Full;
use crate::arch::{HAS_WIDE_WORDS, Level};
use crate::geometry::{Fingerprint, Geometry, Spot};
use crate::table::{JobMut, Slot, TableMut};
use victim::Kick;

/// The most kicks that an insert makes before it rolls back.
pub const MAX_KICKS: u16 = 500;

/// Each kick waits for the one before, and vectors take longer to answer than general registers.
pub const KICK_LEVEL: Level = Level::Portable;

/// The slot of each kick. Its bucket follows from the fingerprint in hand.
type UndoStack = heapless::Vec<u8, { MAX_KICKS as usize }>;

/// One move of an insert, as [`insert_traced`](crate::CuckooFilter::insert_traced) reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step {
    /// Whether this move undoes a kick.
    pub undo: bool,
    /// The bucket that changed.
    pub bucket: u32,
    /// The slot within it.
    pub slot: u8,
    /// The fingerprint that went in.
    pub placed: u32,
    /// The fingerprint that came out.
    pub evicted: u32,
}

/// A function and not a closure, which would give each caller a kick loop of its own.
#[inline(always)]
pub fn no_trace(_: Step) {}

/// A table and its geometry, for the length of an operation.
pub struct Engine<'a, T, G> {
    pub table: T,
    pub geometry: &'a G,
}

impl<T: TableMut, G: Geometry> Engine<'_, T, G> {
    /// Stores a key, or leaves every byte as it was. The limit is at most [`MAX_KICKS`].
    ///
    /// Firmware has one copy of this for all its filters of one layout. Everywhere else it is
    /// inlined, and the size can be a constant.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn insert(mut self, spot: Spot, limit: u16, trace: impl FnMut(Step)) -> Result<(), Full> {
        if self.place(spot) {
            return Ok(());
        }
        self.table.run_mut(MakeRoom { geometry: self.geometry, spot, limit, trace })
    }

    /// Stores the fingerprint if one of its buckets has a free slot.
    #[inline(always)]
    fn place(&mut self, spot: Spot) -> bool {
        if self.geometry.balances() {
            return self.table.put(spot);
        }
        spot.buckets()
            .into_iter()
            .any(|bucket| self.table.put(Spot::only(bucket, spot.fingerprint)))
    }

    /// Makes room for a key whose buckets are full, or leaves every byte as it was.
    #[inline(always)]
    pub fn kick(
        &mut self,
        spot: Spot,
        route: Route,
        limit: u16,
        mut trace: impl FnMut(Step),
    ) -> Result<(), Full> {
        let (mut buckets, mut hand) = (spot.buckets(), spot.fingerprint);
        if self.holds_only(spot) {
            return Err(Full::TooManyCopies);
        }
        let mut undo = UndoStack::new();

        while undo.len() < usize::from(limit).min(undo.capacity()) {
            let count = undo.len() as u16;
            let Kick { slot, victim, refuge, vacancy } =
                self.next_kick(buckets, hand, count, route);
            if let Some(index) = vacancy {
                self.table.shelter(Slot { bucket: refuge, index }, victim);
            }
            let step = self.swap(slot, victim, hand);
            trace(step);
            if vacancy.is_some() {
                return Ok(());
            }
            // Cannot fail, by the condition of the loop.
            let _ = undo.push(step.slot);
            (buckets, hand) = ([refuge; 2], victim);
        }

        let [mut bucket, _] = buckets;
        while let Some(index) = undo.pop() {
            bucket = self.geometry.refuge(bucket, hand);
            let intruder = self.table.resident(Slot { bucket, index });
            trace(Step { undo: true, ..self.swap(Slot { bucket, index }, intruder, hand) });
            hand = intruder;
        }
        Err(Full::Crowded)
    }

    /// Whether every slot of the key's buckets holds its fingerprint, so that no kick can help.
    #[inline(always)]
    fn holds_only(&self, spot: Spot) -> bool {
        let buckets = spot.buckets();
        // One slot nearly always settles it, but that takes more code.
        (!HAS_WIDE_WORDS || self.table.resident(Slot::nth(buckets, 0)) == spot.fingerprint)
            && self.table.matches(buckets, spot.fingerprint).is_all(buckets)
    }

    #[inline(always)]
    fn swap(&mut self, slot: Slot, evicted: Fingerprint, placed: Fingerprint) -> Step {
        let landed = self.table.swap(slot, evicted, placed);
        Step { undo: false, bucket: slot.bucket, slot: landed, placed, evicted }
    }
}

/// The kick loop as a job, so that only the inserts that kick pay for the undo stack.
struct MakeRoom<'a, G, F> {
    geometry: &'a G,
    spot: Spot,
    limit: u16,
    trace: F,
}

impl<G: Geometry, F: FnMut(Step)> JobMut for MakeRoom<'_, G, F> {
    type Output = Result<(), Full>;
    const LEVEL: Level = KICK_LEVEL;

    #[inline(always)]
    fn run(self, table: impl TableMut) -> Self::Output {
        Engine { table, geometry: self.geometry }.kick(
            self.spot,
            Route::NONE,
            self.limit,
            self.trace,
        )
    }
}
