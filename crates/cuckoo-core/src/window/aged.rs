//! A window's table and geometry as the engine sees them. It takes entries for fingerprints, so a
//! key that is kicked keeps its stamp.

use super::cells::{Cells, CellsMut, Survey, Task};
use super::entry::{Entry, STAMP_BITS, STAMP_MASK, Stamp, is_live};
use crate::arch::Level;
use crate::compat::select_unpredictable;
use crate::engine::{Engine, KICK_LEVEL, Route, no_trace};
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

/// Where a key can go without any kick.
pub struct Admission {
    /// That of its entry, or else a free one. If it is crowded, some slot of its buckets.
    pub slot: Slot,
    pub is_new: bool,
    /// It is new, and its buckets are full.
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

    /// There is no branch on whether the key is new, which can be a coin toss.
    #[inline(always)]
    pub fn admission(&self, spot: Spot) -> Admission {
        let Survey { found, free } = self.survey(spot.buckets(), spot.fingerprint);
        let is_new = found.is_empty();
        let choices = select_unpredictable(is_new, free, found);
        Admission {
            slot: in_emptier(spot.buckets(), choices),
            is_new,
            is_crowded: choices.is_empty(),
        }
    }

    /// The spot with this period's stamp on its entry.
    #[inline(always)]
    pub fn stamped(&self, spot: Spot) -> Spot {
        Spot { fingerprint: spot.fingerprint | self.stamp.get(), ..spot }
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

    /// A kick reads only full buckets, where all are live.
    #[inline(always)]
    fn bucket(&self, bucket: u32) -> [Entry; SLOTS] {
        self.cells.bucket(bucket)
    }

    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], roomy: &mut [bool; N]) {
        self.cells.have_room(buckets, self.stamp.expired(), roomy)
    }

    /// An entry matches whatever its stamp.
    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Entry) -> Slots {
        let Survey { found, free } = self.survey(buckets, wanted & !STAMP_MASK);
        if wanted == EMPTY { free } else { found }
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

/// Renews a key's entry or gives it a free slot, and says whether it is new. `None` if it is
/// crowded.
pub struct Admit {
    pub spot: Spot,
    pub stamp: Stamp,
    pub renews: bool,
}

impl Task for Admit {
    type Output = Option<bool>;

    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> Option<bool> {
        let mut table = Aged { cells, stamp: self.stamp };
        let Admission { slot, is_new, is_crowded: false } = table.admission(self.spot) else {
            return None;
        };
        if is_new || self.renews {
            table.cells.set(slot, table.stamped(self.spot).fingerprint);
        }
        Some(is_new)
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
    const LEVEL: Level = KICK_LEVEL;

    #[inline(always)]
    fn run(self, cells: impl CellsMut) -> Self::Output {
        let Self { geometry, spot, stamp, limit } = self;
        let table = Aged { cells, stamp };
        let spot = table.stamped(spot);
        Engine { table, geometry: &geometry }.kick(spot, Route::NONE, limit, no_trace)
    }
}
