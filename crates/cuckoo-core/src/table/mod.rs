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
mod side_by_side;
mod slots;
mod slotwise;

pub use atomic::{Atomic, lane_bits};
pub use bytes::{Bytes, in_image, in_image_mut};
pub use layout::{
    AnyLayout, Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32, Layout,
};
pub use packing::{Packing, copy_prefix};
pub use slots::{Kick, Slot, Slots, Verb};

use core::num::NonZeroU32;

use crate::SLOTS;
use crate::arch::{self, Cpu, Level};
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

    /// The instructions that the running code may use.
    #[inline(always)]
    fn cpu(&self) -> Cpu {
        Cpu::BASELINE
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

    /// The first resident of two full buckets, or of one that is given twice, that has room in its
    /// refuge. A kick asks twice, so firmware has this as a call.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn last_kick(&self, buckets: [u32; 2], geometry: &impl Geometry) -> Option<Kick> {
        let is_one = buckets[0] == buckets[1];
        if !arch::HAS_WIDE_WORDS || !Level::Portable.is_allowed() {
            return (0..if is_one { 4 } else { 8 }).find_map(|n| {
                let slot = Slot::nth(buckets, n);
                let kick = Kick::new(slot, self.resident(slot), geometry);
                let vacancies = self.matches([kick.refuge; 2], EMPTY);
                (!vacancies.is_empty()).then_some(Kick { vacancies, ..kick })
            });
        }
        // No early exit, so that the loads overlap.
        let residents = self.residents(buckets);
        let refuges @ [a, b, c, d, e, f, g, h] = geometry.refuges(buckets, residents);
        let mut free = self.matches([a, b], EMPTY).0 | self.matches([c, d], EMPTY).0 << 8;
        if !is_one {
            free |= self.matches([e, f], EMPTY).0 << 16 | self.matches([g, h], EMPTY).0 << 24;
        }
        let n = NonZeroU32::new(free)?.trailing_zeros() / 4;
        let (slot, vacancies) = (Slot::nth(buckets, n), Slots(free >> (4 * n) & 0xf));
        Some(Kick { slot, victim: residents[n as usize], refuge: refuges[n as usize], vacancies })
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
        let ([old, new], buckets) = (verb.old_and_new(spot.fingerprint), spot.buckets());
        verb.pick(self.matches(buckets, old), buckets)
            .map(|slot| self.swap(slot, old, new))
            .is_some()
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
