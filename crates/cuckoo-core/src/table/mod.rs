//! The slots of a filter, and every trick that makes them quick to search.
//!
//! | form | its slots are |
//! | --- | --- |
//! | `Slotwise` | bytes, read one slot at a time |
//! | `Packed` | the same bytes, searched in `words`, in a vector, or `side_by_side` for many keys |
//! | `Compact` | either of those, sorted to save a bit each |
//! | `Atomic` | words that readers load while a writer changes them |
//!
//! [`Bytes`] picks among the first three, by the layout and the CPU.

mod atomic;
mod bytes;
mod compact;
mod layout;
mod packed;
mod packing;
mod side_by_side;
mod slots;
mod slotwise;
mod words;

pub use atomic::{Atomic, lane_bits};
pub use bytes::{Bytes, in_image, in_image_mut};
pub use layout::{
    AnyLayout, Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32, Layout,
};
pub use packing::Packing;
pub use slots::{Slot, Slots, Verb};

use slots::lowest_bit;

use crate::SLOTS;
use crate::arch::{Cpu, Level};
use crate::geometry::{EMPTY, Fingerprint, Spot, Spots};

/// A table, borrowed for the length of an operation. Nothing here may panic, so a bucket that does
/// not exist reads as empty and takes no change.
///
/// The provided methods go slot by slot, and a form overrides those that it does faster.
pub trait Table: Sized {
    fn resident(&self, slot: Slot) -> Fingerprint;

    /// Starts to load a bucket into the cache.
    fn prefetch(&self, bucket: u32);

    /// Runs a job on this table, in a function of its own that suits the CPU.
    fn run<J: Job>(self, job: J) -> J::Output;

    /// The instructions that the running code may use.
    #[inline(always)]
    fn cpu(&self) -> Cpu {
        Cpu::BASELINE
    }

    #[inline(always)]
    fn prefetch_both(&self, spot: Spot) {
        self.prefetch(spot.first);
        self.prefetch(spot.second);
    }

    /// All eight residents of two buckets.
    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        core::array::from_fn(|n| self.resident(Slot::nth(buckets, n as u32)))
    }

    /// The residents of one bucket.
    #[inline(always)]
    fn bucket(&self, bucket: u32) -> [Fingerprint; SLOTS] {
        let [a, b, c, d, ..] = self.residents([bucket; 2]);
        [a, b, c, d]
    }

    /// The slots of two buckets that hold `wanted`.
    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        Slots::filter(buckets, |slot| self.resident(slot) == wanted)
    }

    /// Whether one of the key's buckets holds its fingerprint.
    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        !self.matches(spot.buckets(), spot.fingerprint).is_empty()
    }

    /// [`holds`](Self::holds) for the first `len` of `spots`, and perhaps for more.
    #[inline(always)]
    fn holds_many<const N: usize>(&self, spots: &Spots<N>, len: usize, found: &mut [bool; N]) {
        spots.answer(
            len,
            found,
            #[inline(always)]
            |spot| self.holds(spot),
        );
    }

    /// The number of the first free slot among those of up to eight buckets.
    #[inline(always)]
    fn vacancy<const N: usize>(&self, buckets: [u32; N]) -> Option<u32> {
        let mut free = 0;
        for n in (0..N).step_by(2) {
            free |= self.matches([buckets[n], buckets[(n + 1).min(N - 1)]], EMPTY).0 << (SLOTS * n);
        }
        (free != 0).then(|| lowest_bit(free))
    }

    /// Notes which of many buckets have a free slot.
    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], roomy: &mut [bool; N]) {
        for (roomy, &bucket) in roomy.iter_mut().zip(buckets) {
            *roomy = self.vacancy([bucket]).is_some();
        }
    }

    /// Whether the bits of a bucket from outside are ones that this form would write.
    #[inline(always)]
    fn is_well_formed(&self, _bucket: u32) -> bool {
        true
    }
}

/// A [`Table`] that can be changed.
pub trait TableMut: Table {
    /// Replaces `old`, which is in `slot`, with `new`. Returns the index at which `new` lands,
    /// which differs if the bucket is kept sorted.
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8;

    /// Like [`Table::run`], for a job that changes the table.
    fn run_mut<J: JobMut>(self, job: J) -> J::Output;

    /// Replaces all residents of a bucket.
    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: [Fingerprint; SLOTS], new: [Fingerprint; SLOTS]) {
        for (index, (old, new)) in (0..).zip(old.into_iter().zip(new)) {
            self.swap(Slot { bucket, index }, old, new);
        }
    }

    /// Does as the verb says, if one of the key's slots suits it.
    #[inline(always)]
    fn change(&mut self, verb: Verb, spot: Spot) -> bool {
        search_and_swap(self, verb, spot)
    }

    #[inline(always)]
    fn put(&mut self, spot: Spot) -> bool {
        self.change(Verb::Put, spot)
    }

    #[inline(always)]
    fn take(&mut self, spot: Spot) -> bool {
        self.change(Verb::Take, spot)
    }

    /// [`put`](Self::put) or [`take`](Self::take) for the first `len` of `spots`, in turn.
    #[inline(always)]
    fn change_many<const N: usize>(
        &mut self,
        verb: Verb,
        spots: &Spots<N>,
        len: usize,
        done: &mut [bool; N],
    ) {
        spots.answer(
            len,
            done,
            #[inline(always)]
            |spot| if verb == Verb::Put { self.put(spot) } else { self.take(spot) },
        );
    }

    /// Copies a resident to a free slot of its refuge. The original is about to be swapped out.
    #[inline(always)]
    fn shelter(&mut self, vacancy: Slot, resident: Fingerprint) {
        self.swap(vacancy, EMPTY, resident);
    }
}

/// The plain way to [`change`](TableMut::change) a table.
#[inline(always)]
fn search_and_swap(table: &mut impl TableMut, verb: Verb, spot: Spot) -> bool {
    let ([old, new], buckets) = (verb.old_and_new(spot.fingerprint), spot.buckets());
    verb.pick(table.matches(buckets, old), buckets).map(|slot| table.swap(slot, old, new)).is_some()
}

/// Work that is long enough to be compiled for each form of table and each level of CPU. This is a
/// trait because a closure cannot be generic.
pub trait Job {
    type Output;

    fn run(self, table: impl Table) -> Self::Output;
}

/// A [`Job`] that changes the table.
pub trait JobMut {
    type Output;

    /// The highest level that it gains from. The widest vectors slow some CPUs down for a while,
    /// and each level is another copy of the job.
    const LEVEL: Level = Level::Avx512;

    fn run(self, table: impl TableMut) -> Self::Output;
}
