//! Reads, searches and writes the entries of a table.
//!
//! Slots of 16 bits are the usual case, and are searched where they lie. Any other width goes
//! through the plain filter's [`Table`].

use core::hint::cold_path;

use super::clock::Sweep;
use super::entry::{Entry, STAMP_MASK, Stamp};
use crate::SLOTS;
use crate::arch::{self, Cpu, Level};
use crate::filter::{Storage, StorageMut};
use crate::geometry::{EMPTY, Spot};
use crate::table::{JobMut, Slot, Slots, Table, TableMut};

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
}

/// [`Cells`] that can be changed.
pub trait CellsMut: Cells {
    fn set(&mut self, slot: Slot, entry: Entry);
    fn sweep(&mut self, sweep: Sweep);
}

/// Work on either form of cells. This is a trait because a closure cannot be generic.
pub trait Task {
    type Output;

    fn run(self, cells: impl CellsMut) -> Self::Output;
}

impl Task for Sweep {
    type Output = ();

    #[inline(always)]
    fn run(self, mut cells: impl CellsMut) {
        cells.sweep(self);
    }
}

impl Sweep {
    /// Only the low bits of the entry count, and 16 of them make for twice the lanes in a vector.
    #[inline(always)]
    fn empties(&self, entry: u16) -> bool {
        entry.wrapping_sub(self.first.get() as u16) & (STAMP_MASK as u16) < self.stamps.into()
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
    arch::with_vectors(
        #[inline(always)]
        move |_| task.run(lanes),
    )
}

/// Whether the slots have 16 bits.
#[inline(always)]
pub fn has_lanes(storage: &impl Storage) -> bool {
    storage.layout().0 == 16
}

/// The bytes of a table of 16-bit slots.
struct Lanes<B>(B);

type Bucket = [u8; 2 * SLOTS];

#[inline(always)]
fn bucket_of(bytes: &[u8], bucket: u32) -> &Bucket {
    bytes.as_chunks().0.get(bucket as usize).unwrap_or_else(|| {
        cold_path();
        &[0; 2 * SLOTS]
    })
}

#[inline(always)]
fn lane(bucket: &Bucket, index: usize) -> Entry {
    u16::from_le_bytes(bucket.as_chunks().0[index % SLOTS]).into()
}

/// Surveys one bucket slot by slot. The free slots are the low byte, and the found one is above.
#[cfg_attr(target_os = "none", inline(never))]
fn survey_slotwise(bytes: &[u8], bucket: u32, unstamped: Entry, expired: Stamp) -> u32 {
    let (bucket, stale, mut slots) = (bucket_of(bytes, bucket), unstamped | expired.get(), 0);
    let mut look_at = |index: usize| {
        let entry = lane(bucket, index);
        if entry == EMPTY || (entry ^ stale) & STAMP_MASK == 0 {
            slots += 1 << index;
        } else if entry ^ stale <= STAMP_MASK {
            slots += 0x100 << index;
        }
    };
    // Firmware is built for size, so a loop would stay one and take twice as long.
    _ = (look_at(0), look_at(1), look_at(2), look_at(3));
    slots
}

impl<B: AsRef<[u8]>> Cells for Lanes<B> {
    #[inline(always)]
    fn entry(&self, slot: Slot) -> Entry {
        lane(bucket_of(self.0.as_ref(), slot.bucket), slot.index.into())
    }

    #[inline(always)]
    fn entries(&self, [first, second]: [u32; 2]) -> [Entry; 2 * SLOTS] {
        let (a, b) = (bucket_of(self.0.as_ref(), first), bucket_of(self.0.as_ref(), second));
        [
            lane(a, 0),
            lane(a, 1),
            lane(a, 2),
            lane(a, 3),
            lane(b, 0),
            lane(b, 1),
            lane(b, 2),
            lane(b, 3),
        ]
    }

    #[inline(always)]
    fn survey(&self, [first, second]: [u32; 2], unstamped: Entry, expired: Stamp) -> Survey {
        let bytes = self.0.as_ref();
        if !Level::Portable.is_allowed() {
            let survey = |bucket| survey_slotwise(bytes, bucket, unstamped, expired);
            let slots = survey(first) | if second == first { 0 } else { survey(second) << SLOTS };
            return Survey { found: Slots(slots >> 8), free: Slots(slots & 0xff) };
        }
        let word = |bucket| u64::from_le_bytes(*bucket_of(bytes, bucket));
        let (first, second) = (word(first), word(second));
        Survey::by(
            unstamped,
            expired,
            #[inline(always)]
            |mask, wanted| {
                let mask = u64::from(mask as u16) * 0x0001_0001_0001_0001;
                Cpu::BASELINE.equal_lanes([[first & mask, 0], [second & mask, 0]], 16, wanted)
            },
        )
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        arch::prefetch(self.0.as_ref().as_ptr().cast::<Bucket>().wrapping_add(bucket as usize));
    }
}

impl CellsMut for Lanes<&mut [u8]> {
    #[inline(always)]
    fn set(&mut self, slot: Slot, entry: Entry) {
        let buckets: &mut [Bucket] = self.0.as_chunks_mut().0;
        let Some(bucket) = buckets.get_mut(slot.bucket as usize) else { return cold_path() };
        bucket.as_chunks_mut().0[usize::from(slot.index) % SLOTS] = (entry as u16).to_le_bytes();
    }

    #[inline(always)]
    fn sweep(&mut self, sweep: Sweep) {
        let buckets: &mut [Bucket] = self.0.as_chunks_mut().0;
        let part = buckets.get_mut(sweep.buckets.start as usize..sweep.buckets.end as usize);
        for lane in part.unwrap_or_default().as_flattened_mut().as_chunks_mut().0 {
            let entry = u16::from_le_bytes(*lane);
            // Storing every lane vectorises, and skipping most is quicker without vectors.
            if arch::HAS_WIDE_WORDS || sweep.empties(entry) {
                *lane = if sweep.empties(entry) { 0 } else { entry }.to_le_bytes();
            }
        }
    }
}

/// A plain table as cells, or a task as a job on such a table.
struct AnyWidth<T>(T);

impl<K: Task> JobMut for AnyWidth<K> {
    type Output = K::Output;
    const IS_LONG: bool = false;

    #[inline(always)]
    fn run(self, table: impl TableMut) -> K::Output {
        self.0.run(AnyWidth(table))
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
            |mask, wanted| {
                let pair = |i: usize| {
                    u64::from(entries[i] & mask) | u64::from(entries[i + 1] & mask) << 32
                };
                Cpu::BASELINE.equal_lanes([[pair(0), pair(2)], [pair(4), pair(6)]], 32, wanted)
            },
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

    #[inline(always)]
    fn sweep(&mut self, sweep: Sweep) {
        for bucket in sweep.buckets.clone() {
            let old = self.0.bucket(bucket);
            let new = old.map(|entry| if sweep.empties(entry as u16) { EMPTY } else { entry });
            self.0.swap_all(bucket, old, new);
        }
    }
}
