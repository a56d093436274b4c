//! A window's table and geometry as the engine sees them. It takes entries for fingerprints, so a
//! key that is kicked keeps its stamp.

use core::hint::select_unpredictable;

use super::cells::{Cells, CellsMut, Survey, Task};
use super::entry::{Entry, STAMP_BITS, STAMP_MASK, Stamp, is_live};
use crate::engine::{Engine, no_trace};
use crate::geometry::{EMPTY, Geometry, Spot, Standard};
use crate::table::{Job, JobMut, Slot, Slots, Table, TableMut};
use crate::{Full, Params, Placement, SLOTS};

/// The standard geometry, which takes no notice of stamps.
#[derive(Clone, Copy)]
pub struct Ageless(Standard);

impl Geometry for Ageless {
    #[inline(always)]
    fn new(params: &Params) -> Self {
        Self(Standard::new(&Params { bits: params.bits - STAMP_BITS, ..*params }))
    }

    #[inline(always)]
    fn placement(&self) -> Placement {
        self.0.placement()
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.0.buckets()
    }

    #[inline(always)]
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Entry, u32) {
        let (fingerprint, first) = self.0.start::<IN_VECTOR>(hash);
        (fingerprint << STAMP_BITS, first)
    }

    #[inline(always)]
    fn refuge(&self, bucket: u32, entry: Entry) -> u32 {
        self.0.refuge(bucket, entry >> STAMP_BITS)
    }
}

/// A table in which an expired slot is a free one. Only full buckets are kicked from, so an expired
/// entry never moves to where the sweep has already been.
pub struct Aged<C> {
    pub cells: C,
    /// That of this period.
    pub stamp: Stamp,
}

/// What became of a key without any kick.
pub struct Admission {
    pub is_new: bool,
    /// It is new and its buckets are full, so nothing has changed.
    pub is_crowded: bool,
}

impl<C: Cells> Aged<C> {
    #[inline(always)]
    fn survey(&self, buckets: [u32; 2], unstamped: Entry) -> Survey {
        self.cells.survey(buckets, unstamped, self.stamp.expired())
    }

    #[inline(always)]
    fn free(&self, buckets: [u32; 2]) -> Slots {
        self.survey(buckets, EMPTY).free
    }

    #[inline(always)]
    fn if_live(&self, entry: Entry) -> Entry {
        if is_live(entry, self.stamp.expired()) { entry } else { EMPTY }
    }
}

impl<C: CellsMut> Aged<C> {
    /// Renews the key's entry or gives it a free slot, with no branch on which.
    #[inline(always)]
    pub fn admit(&mut self, spot: Spot, renews: bool) -> Admission {
        let Survey { found, free } = self.survey(spot.buckets(), spot.fingerprint);
        let is_new = found.is_empty();
        let choices = select_unpredictable(is_new, free, found);
        let (slot, is_crowded) = (in_emptier(spot.buckets(), choices), choices.is_empty());
        if is_new || renews {
            let (old, new) = (self.cells.entry(slot), spot.fingerprint | self.stamp.get());
            self.cells.set(slot, select_unpredictable(is_crowded, old, new));
        }
        Admission { is_new, is_crowded }
    }
}

/// One of `slots`, in the bucket that has more of them. Slots expire in any order, so the lowest
/// free one would say little about which that is.
#[inline(always)]
fn in_emptier(buckets: [u32; 2], slots: Slots) -> Slot {
    const CHOICES: &[u8; 256] = &{
        let (mut choices, mut set) = ([0; 256], 1u32);
        while set < 256 {
            let (first, second) = (set & 0x0f, set & 0xf0);
            let emptier = if first.count_ones() >= second.count_ones() { first } else { second };
            choices[set as usize] = emptier.trailing_zeros() as u8;
            set += 1;
        }
        choices
    };
    Slot::nth(buckets, CHOICES[slots.0 as usize % 256].into())
}

impl<C: Cells> Table for Aged<C> {
    #[inline(always)]
    fn resident(&self, slot: Slot) -> Entry {
        self.if_live(self.cells.entry(slot))
    }

    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Entry; 2 * SLOTS] {
        let mut entries = self.cells.entries(buckets);
        for entry in &mut entries {
            *entry = self.if_live(*entry);
        }
        entries
    }

    /// An entry matches whatever its stamp.
    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Entry) -> Slots {
        let Survey { found, free } = self.survey(buckets, wanted & !STAMP_MASK);
        if wanted == EMPTY { free } else { found }
    }

    /// A bucket mostly has a leaver, so this stops at the first refuges that show one.
    #[inline(always)]
    fn leavers(&self, buckets: [u32; 2], geometry: &impl Geometry) -> Slots {
        let slots = if buckets[0] == buckets[1] { SLOTS } else { 2 * SLOTS };
        if !crate::arch::HAS_WIDE_WORDS {
            let has_room = |&n: &u32| {
                let slot = Slot::nth(buckets, n);
                !self.free([geometry.refuge(slot.bucket, self.cells.entry(slot)); 2]).is_empty()
            };
            return (0..slots as u32).find(has_room).map_or(Slots::NONE, |n| Slots(1 << n));
        }
        let refuges = geometry.refuges(buckets, self.cells.entries(buckets));
        for n in (0..slots).step_by(SLOTS) {
            let free = self.free([refuges[n], refuges[n + 1]]).0
                | self.free([refuges[n + 2], refuges[n + 3]]).0 << (2 * SLOTS);
            if free != 0 {
                return Slots(1 << (n + free.trailing_zeros() as usize / SLOTS));
            }
        }
        Slots::NONE
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        self.cells.prefetch(bucket);
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

impl<C: CellsMut> TableMut for Aged<C> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, _: Entry, new: Entry) -> u8 {
        self.cells.set(slot, new);
        slot.index
    }

    #[inline(always)]
    fn put(&mut self, spot: Spot) -> bool {
        let free = self.free(spot.buckets());
        if !free.is_empty() {
            self.cells.set(in_emptier(spot.buckets(), free), spot.fingerprint);
        }
        !free.is_empty()
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        job.run(self)
    }
}

/// [`Aged::admit`] as a task.
pub struct Admit {
    pub spot: Spot,
    pub stamp: Stamp,
    pub renews: bool,
}

impl Task for Admit {
    type Output = Admission;

    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> Admission {
        Aged { cells, stamp: self.stamp }.admit(self.spot, self.renews)
    }
}

/// The engine's kick loop, for a new key whose buckets are full.
pub struct MakeRoom {
    pub geometry: Ageless,
    pub spot: Spot,
    pub stamp: Stamp,
    pub limit: u16,
}

impl Task for MakeRoom {
    type Output = Result<(), Full>;

    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> Self::Output {
        let Self { geometry, spot, stamp, limit } = self;
        let spot = Spot { fingerprint: spot.fingerprint | stamp.get(), ..spot };
        Engine { table: Aged { cells, stamp }, geometry: &geometry }.kick(spot, limit, no_trace)
    }
}
