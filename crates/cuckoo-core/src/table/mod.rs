//! The slots of a filter, and every trick that makes them quick to search.
//!
//! | form | its slots are |
//! | --- | --- |
//! | `Slotwise` | bytes, read one slot at a time |
//! | `Packed` | the same bytes, searched two buckets at a time |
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
mod slots;
mod slotwise;

pub use atomic::{Atomic, lane_bits};
pub use bytes::{Bytes, in_image, in_image_mut};
pub use layout::{
    AnyLayout, Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32, Layout,
};
pub use packing::copy_prefix;
pub use slots::{Slot, Slots};

use crate::SLOTS;
use crate::geometry::{EMPTY, Fingerprint, Geometry, Spot, Spots};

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
        for (i, found) in found.iter_mut().enumerate().take(len) {
            *found = self.holds(spots.get(i));
        }
    }

    /// The slots of two full buckets whose residents have room in their refuges. If the two are one
    /// bucket, it may leave out the second four.
    #[inline(always)]
    fn leavers(&self, buckets: [u32; 2], geometry: &impl Geometry) -> Slots {
        Slots::filter(buckets, |slot| {
            let refuge = geometry.refuge(slot.bucket, self.resident(slot));
            !self.matches([refuge; 2], EMPTY).is_empty()
        })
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

    /// Replaces `old` with `new`, in the slot that `pick` takes from those that hold it.
    #[inline(always)]
    fn exchange(
        &mut self,
        buckets: [u32; 2],
        [old, new]: [Fingerprint; 2],
        pick: impl Fn(Slots, [u32; 2]) -> Option<Slot>,
    ) -> bool {
        let Some(slot) = pick(self.matches(buckets, old), buckets) else { return false };
        self.swap(slot, old, new);
        true
    }

    /// Stores the fingerprint if one of its buckets has a free slot. Slots fill from the lowest,
    /// so the bucket with the lower free slot is the emptier.
    #[inline(always)]
    fn put(&mut self, spot: Spot) -> bool {
        self.exchange(spot.buckets(), [EMPTY, spot.fingerprint], Slots::lowest)
    }

    /// Clears one slot that holds the fingerprint, of the first bucket if that has one.
    #[inline(always)]
    fn take(&mut self, spot: Spot) -> bool {
        self.exchange(spot.buckets(), [spot.fingerprint, EMPTY], Slots::first)
    }

    /// Copies a resident to its refuge, if that has room. The original is about to be swapped out.
    #[inline(always)]
    fn shelter(&mut self, refuge: u32, resident: Fingerprint) -> bool {
        self.put(Spot::only(refuge, resident))
    }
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

    /// Whether it is long enough for the widest vectors, which slow some CPUs down for a while.
    const IS_LONG: bool = true;

    fn run(self, table: impl TableMut) -> Self::Output;
}
