//! Reads, searches and writes the entries of a table.
//!
//! Slots of 16 bits are the usual case, and are searched where they lie. Any other width goes
//! through the plain filter's table.

mod any_width;
mod lanes;

use any_width::AnyWidth;
use lanes::Lanes;

use super::clock::Sweep;
use super::entry::{Entry, STAMP_MASK, Stamp};
use crate::arch::Level;
use crate::filter::{Storage, StorageMut};
use crate::geometry::{EMPTY, Spot};
use crate::table::{Slot, Slots, TableMut};
use crate::{SLOTS, arch};

/// Storage that a window can use.
pub trait Buckets: Storage + AsRef<[u8]> {}
impl<T: Storage + AsRef<[u8]>> Buckets for T {}

/// [`Buckets`] that can be changed.
pub trait BucketsMut: Buckets + StorageMut + AsMut<[u8]> {}
impl<T: Buckets + StorageMut + AsMut<[u8]>> BucketsMut for T {}

/// What two buckets have for a fingerprint.
pub struct Survey {
    /// The live entry with that fingerprint. There is at most one.
    pub found: Slots,
    /// The slots that are empty or expired.
    pub free: Slots,
}

impl Survey {
    /// `equal` gives the slots whose bits under a mask have a value.
    #[inline(always)]
    fn by(unstamped: Entry, expired: Stamp, equal: impl Fn(Entry, Entry) -> u32) -> Self {
        let expired = equal(STAMP_MASK, expired.get());
        let found = Slots(equal(!STAMP_MASK, unstamped) & !expired);
        Self { found, free: Slots(equal(Entry::MAX, EMPTY) | expired) }
    }
}

/// Entries as they are stored, live or not. A bucket that does not exist takes no change.
pub trait Cells {
    fn entry(&self, slot: Slot) -> Entry;
    fn entries(&self, buckets: [u32; 2]) -> [Entry; 2 * SLOTS];
    fn survey(&self, buckets: [u32; 2], unstamped: Entry, expired: Stamp) -> Survey;
    fn prefetch(&self, bucket: u32);

    #[inline(always)]
    fn bucket(&self, bucket: u32) -> [Entry; SLOTS] {
        let [a, b, c, d, ..] = self.entries([bucket; 2]);
        [a, b, c, d]
    }

    /// Notes which of many buckets have a slot that is empty or expired.
    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], expired: Stamp, roomy: &mut [bool; N]) {
        for (roomy, &bucket) in roomy.iter_mut().zip(buckets) {
            *roomy = !self.survey([bucket; 2], EMPTY, expired).free.is_empty();
        }
    }
}

/// [`Cells`] that can be changed.
pub trait CellsMut: Cells {
    fn set(&mut self, slot: Slot, entry: Entry);
    fn sweep(&mut self, sweep: Sweep);
}

/// Work on either form of cells. This is a trait because a closure cannot be generic.
pub trait Task {
    type Output;

    /// As for a [`JobMut`](crate::table::JobMut).
    const LEVEL: Level = Level::Avx2;

    fn run(self, cells: impl CellsMut) -> Self::Output;
}

impl Task for Sweep {
    type Output = ();

    #[inline(always)]
    fn run(self, mut cells: impl CellsMut) {
        cells.sweep(self);
    }
}

#[inline(always)]
pub fn survey(storage: &impl Buckets, spot: Spot, expired: Stamp) -> Survey {
    if has_lanes(storage) {
        Lanes(storage.as_ref()).survey(spot.buckets(), spot.fingerprint, expired)
    } else {
        AnyWidth(storage.table()).survey(spot.buckets(), spot.fingerprint, expired)
    }
}

/// Runs a task that is short enough to inline.
#[inline(always)]
pub fn briefly<K: Task>(storage: &mut impl BucketsMut, task: K) -> K::Output {
    if has_lanes(storage) {
        task.run(Lanes(storage.as_mut()))
    } else {
        storage.open().0.run_mut(AnyWidth(task))
    }
}

/// Runs a task in a function of its own that suits the CPU.
#[inline(always)]
pub fn at_length<K: Task>(storage: &mut impl BucketsMut, task: K) -> K::Output {
    if !has_lanes(storage) {
        return storage.open().0.run_mut(AnyWidth(task));
    }
    let lanes = Lanes(storage.as_mut());
    arch::at_level!(
        K::LEVEL,
        #[inline(always)]
        move |_| task.run(lanes)
    )
}

/// Whether the slots have 16 bits.
#[inline(always)]
pub fn has_lanes(storage: &impl Storage) -> bool {
    storage.layout().0 == 16
}
