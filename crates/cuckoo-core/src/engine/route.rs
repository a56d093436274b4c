//! Plans the kicks of many keys at once. A chain of kicks waits for memory and for a branch at each
//! step, so a batch first walks all its chains side by side, changing nothing.

use super::batch::CACHED_BUCKETS;
use super::victim::random_victim;
use super::{CHUNK, Engine, MAX_KICKS};
use crate::SLOTS;
use crate::arch::{Aligned, set_bits};
use crate::compat::{chunks, chunks_mut, select_unpredictable};
use crate::geometry::{Geometry, Spots};
use crate::table::{Slot, Table};

/// A route takes at most one in so many of the kicks that an insert may make, so that little is
/// lost if it leads nowhere.
const SHARE: u16 = 32;

/// The refuges that a step of a chain looks at: those of two buckets' residents.
const REFUGES: usize = 2 * SLOTS;

/// The chains whose refuges are searched together.
const GROUP: usize = 4;

/// The slots that a key's first kicks are to evict. It is only advice: other keys may change the
/// table first, and where a route ends without a vacancy the usual kicks go on.
#[derive(Clone, Copy)]
pub struct Route {
    /// Two bits for each choice, the last lowest: one of the key's buckets, and then the slots.
    choices: u32,
    kicks: u32,
}

impl Route {
    pub const NONE: Self = Self { choices: 0, kicks: 0 };

    /// The slot of kick number `count`. After the first kick, the two `buckets` are one.
    #[inline(always)]
    pub fn slot(self, buckets: [u32; 2], count: u16) -> Option<Slot> {
        let later = self.kicks.checked_sub(u32::from(count) + 1)?;
        Some(Slot::nth(buckets, (self.choices >> (2 * later)) % REFUGES as u32))
    }

    /// Adds slot `n` of two buckets: the one that the last choice leads to, and the one that it
    /// would with its low bit flipped.
    #[inline(always)]
    fn then(self, n: u32) -> Self {
        const { assert!(2 * (MAX_KICKS / SHARE + 1) <= u32::BITS as u16) };
        Self { choices: self.choices << 2 ^ n, kicks: self.kicks + 1 }
    }
}

impl<T: Table, G: Geometry> Engine<'_, T, G> {
    /// Finds routes for the `waiting` keys, whose buckets are full. Each step of a round has a loop
    /// of its own, in which no chain waits for another.
    #[inline(always)]
    pub fn plan(&self, spots: &Spots<CHUNK>, mut waiting: u64, limit: u16) -> [Route; CHUNK] {
        let mut routes = [Route::NONE; CHUNK];
        if waiting == 0 || !self.geometry.balances() {
            return routes;
        }
        let (mut firsts, mut seconds) = (spots.firsts, spots.seconds);
        // For the chains that are still going, without gaps.
        let Aligned(refuges) = &mut Aligned([[0; REFUGES]; CHUNK]);
        let Aligned(roomy) = &mut Aligned([[false; REFUGES]; CHUNK]);

        for count in 0..limit / SHARE {
            for (i, refuges) in set_bits(waiting).zip(refuges.iter_mut()) {
                let buckets = [firsts[i], seconds[i]];
                *refuges = self.geometry.refuges(buckets, self.table.residents(buckets));
            }
            self.search_refuges(refuges, waiting.count_ones() as usize, roomy);
            for (chain, i) in set_bits(waiting).enumerate() {
                let (refuges, roomy) = (&refuges[chain % CHUNK], roomy[chain % CHUNK]);
                let leavers = u64::from_le_bytes(roomy.map(u8::from));
                let victim = random_victim(firsts[i], spots.fingerprints[i], count);
                let n =
                    select_unpredictable(leavers != 0, leavers.trailing_zeros() / 8, victim.into());
                routes[i] = routes[i].then(n);
                let victim = usize::from(victim) % SLOTS;
                (firsts[i], seconds[i]) = (refuges[victim], refuges[victim ^ 1]);
                waiting ^= u64::from(leavers != 0) << i;
            }
            if waiting == 0 {
                break;
            }
        }
        routes
    }

    /// Notes which refuges of the first `chains` have room.
    #[inline(always)]
    fn search_refuges(
        &self,
        refuges: &[[u32; REFUGES]; CHUNK],
        chains: usize,
        roomy: &mut [[bool; REFUGES]; CHUNK],
    ) {
        let (refuges, roomy) = (refuges.as_flattened(), roomy.as_flattened_mut());
        if self.outgrows(CACHED_BUCKETS) {
            refuges.iter().take(chains * REFUGES).for_each(|&refuge| self.table.prefetch(refuge));
        }
        let groups = chunks(refuges).iter().zip(chunks_mut(roomy));
        for (refuges, roomy) in groups.take(chains.div_ceil(GROUP)) {
            self.table.have_room::<{ GROUP * REFUGES }>(refuges, roomy);
        }
    }
}
