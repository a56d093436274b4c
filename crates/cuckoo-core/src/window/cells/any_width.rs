//! Slots of any width, by way of the plain filter's table.

use core::ops::Range;

use super::{Cells, CellsMut, Survey, Task};
use crate::geometry::EMPTY;
use crate::table::{JobMut, Slot, Table, TableMut};
use crate::window::clock::Sweep;
use crate::window::entry::{Entry, STAMP_MASK, Stamp};
use crate::{SLOTS, arch};

/// A plain table as cells, or a task as a job on such a table.
pub struct AnyWidth<T>(pub T);

impl<K: Task> JobMut for AnyWidth<K> {
    type Output = K::Output;
    const LEVEL: arch::Level = K::LEVEL;

    #[inline(always)]
    fn run(self, table: impl TableMut) -> K::Output {
        self.0.run(AnyWidth(table))
    }
}

impl<T: Table> AnyWidth<T> {
    /// The entries whose bits under `mask` are `wanted`.
    #[inline(always)]
    fn equal(&self, mut entries: [Entry; 2 * SLOTS], mask: Entry, wanted: Entry) -> u32 {
        for entry in &mut entries {
            *entry &= mask;
        }
        self.0.cpu().equal(entries, wanted)
    }
}

impl<T: Table> Cells for AnyWidth<T> {
    #[inline(always)]
    fn entry(&self, slot: Slot) -> Entry {
        self.0.resident(slot)
    }

    #[inline(always)]
    fn entries(&self, buckets: [u32; 2]) -> [Entry; 2 * SLOTS] {
        self.0.residents(buckets)
    }

    #[inline(always)]
    fn survey(&self, buckets: [u32; 2], unstamped: Entry, expired: Stamp) -> Survey {
        let entries = self.entries(buckets);
        Survey::by(
            unstamped,
            expired,
            #[inline(always)]
            |mask, wanted| self.equal(entries, mask, wanted),
        )
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        self.0.prefetch(bucket);
    }
}

impl<T: TableMut> CellsMut for AnyWidth<T> {
    #[inline(always)]
    fn set(&mut self, slot: Slot, entry: Entry) {
        self.0.swap(slot, self.0.resident(slot), entry);
    }

    /// Few slots need a write, so this finds them for many buckets at once, without a branch.
    #[inline(always)]
    fn sweep(&mut self, sweep: Sweep) {
        const AT_ONCE: u32 = u64::BITS / SLOTS as u32;
        let Range { start, end } = sweep.buckets;
        for first in (start..end).step_by(AT_ONCE as usize) {
            let (len, mut dead) = ((end - first).min(AT_ONCE), 0);
            for n in (0..len).step_by(2) {
                let entries = self.entries([first + n, first + (n + 1).min(len - 1)]);
                let mut stamped = 0;
                for periods in 0..sweep.stamps {
                    stamped |= self.equal(entries, STAMP_MASK, sweep.first.after(periods).get());
                }
                dead |= u64::from(stamped & !self.equal(entries, Entry::MAX, EMPTY))
                    << (n * SLOTS as u32);
            }
            for n in arch::set_bits(dead & u64::MAX >> (u64::BITS - len * SLOTS as u32)) {
                self.set(
                    Slot { bucket: first + (n / SLOTS) as u32, index: (n % SLOTS) as u8 },
                    EMPTY,
                );
            }
        }
    }
}
