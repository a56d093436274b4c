//! One step for each hand that goes to a region.

use alloc::vec::Vec;
use core::mem;

use super::hands::{Hand, Piles};
use super::region::{FullBits, OneSide, Region, SPAN};
use super::reserve;
use crate::engine::Engine;
use crate::geometry::{EMPTY, Geometry, Standard};
use crate::table::{JobMut, Slot, Slots, TableMut};
use crate::{Error, SLOTS};

/// Hands go through each stage this many at a time, while the next ones' buckets are fetched.
const CHUNK: usize = 64;

impl Region<'_, OneSide<'_>> {
    /// Puts each hand in its bucket, and returns the victims.
    pub fn step<'a>(
        mut self,
        piles: impl Iterator<Item = &'a [Hand]> + Clone,
        kick: u16,
    ) -> Result<Piles, Error> {
        let mut hands = Vec::new();
        reserve(&mut hands, piles.clone().map(<[Hand]>::len).sum())?;
        piles.for_each(|pile| hands.extend_from_slice(pile));
        let (geometry, start) = (self.shape.geometry, self.start);
        let victims = self.run(|OneSide { ours, refuges }| Step {
            geometry,
            start,
            full: ours,
            full_refuges: refuges,
            hands: &mut hands,
            kick,
        });
        Piles::of(&hands[..victims], self.shape)
    }
}

/// Writes the victims over the first hands, and counts them.
struct Step<'a> {
    geometry: Standard,
    start: u32,
    full: &'a mut FullBits,
    full_refuges: &'a FullBits,
    hands: &'a mut [Hand],
    kick: u16,
}

impl JobMut for Step<'_> {
    type Output = usize;

    /// In stages, because a branch that waits for the search for leavers would be costly to miss.
    #[inline(always)]
    fn run(mut self, table: impl TableMut) -> usize {
        let (geometry, hands) = (self.geometry, mem::take(&mut self.hands));
        let mut engine = Engine { table, geometry: &geometry };
        let (mut blocked, mut leavers) = ([Hand::default(); CHUNK], [Slots::NONE; CHUNK]);
        let mut victims = 0;
        for first in (0..hands.len()).step_by(CHUNK) {
            let mut len = 0;
            for i in first..hands.len().min(first + CHUNK) {
                if let Some(ahead) = hands.get(i + CHUNK) {
                    engine.table.prefetch(ahead.bucket - self.start);
                }
                let hand = Hand { bucket: hands[i].bucket - self.start, ..hands[i] };
                blocked[len % CHUNK] = hand;
                len += usize::from(!self.put(&mut engine.table, hand));
            }
            // An odd hand out is paired with one of an earlier chunk, whose result is not used.
            let pairs = blocked.chunks_exact(2).zip(leavers.chunks_exact_mut(2));
            for (pair, leavers) in pairs.take(len.div_ceil(2)) {
                let buckets = [pair[0].bucket, pair[1].bucket];
                leavers.copy_from_slice(&self.leavers(&engine.table, buckets, self.full_refuges));
            }
            for (&hand, &leavers) in blocked.iter().zip(&leavers).take(len) {
                hands[victims] = self.kick(&mut engine, hand, leavers);
                victims += 1;
            }
        }
        victims
    }
}

/// These number a bucket within the region, but for that of the victim.
impl Step<'_> {
    /// Stores the fingerprint if its bucket has a free slot. Slots fill from the lowest.
    #[inline(always)]
    fn put(&mut self, table: &mut impl TableMut, Hand { fingerprint, bucket }: Hand) -> bool {
        if is_set(self.full, bucket) {
            return false;
        }
        let index = table.bucket(bucket).iter().map(|&resident| u8::from(resident != EMPTY)).sum();
        table.swap(Slot { bucket, index }, EMPTY, fingerprint);
        set_if(usize::from(index) == SLOTS - 1, self.full, bucket);
        true
    }

    /// For each of two buckets, the residents whose refuges are not `full`.
    #[inline(always)]
    fn leavers(&self, table: &impl TableMut, buckets: [u32; 2], full: &FullBits) -> [Slots; 2] {
        let in_table = [self.start + buckets[0], self.start + buckets[1]];
        let (refuges, mut set) = (self.geometry.refuges(in_table, table.residents(buckets)), 0);
        for (n, refuge) in refuges.into_iter().enumerate() {
            set |= u32::from(!is_set(full, refuge)) << n;
        }
        [Slots(set & 0xf), Slots(set >> SLOTS)]
    }

    /// Swaps the hand for a victim. If an earlier hand has changed the bucket since its `leavers`
    /// were found, the choice is only a worse one.
    #[inline(always)]
    fn kick(
        &self,
        engine: &mut Engine<impl TableMut, Standard>,
        hand: Hand,
        leavers: Slots,
    ) -> Hand {
        let Hand { fingerprint, bucket } = hand;
        let slot = match leavers.first([bucket; 2]) {
            Some(slot) => slot,
            None => engine.victim(
                bucket,
                fingerprint,
                self.kick,
                // A look further ahead, at a bucket on the other side.
                #[inline(always)]
                |refuge| !self.leavers(&engine.table, [refuge; 2], self.full)[0].is_empty(),
            ),
        };
        let victim = engine.table.resident(slot);
        engine.table.swap(slot, victim, fingerprint);
        Hand { fingerprint: victim, bucket: self.geometry.refuge(self.start + bucket, victim) }
    }
}

#[inline(always)]
fn is_set(side: &FullBits, bucket: u32) -> bool {
    side.get(bucket as usize / SPAN).unwrap_or(&u64::MAX) >> (bucket / 2 % 64) & 1 == 1
}

#[inline(always)]
fn set_if(condition: bool, side: &mut FullBits, bucket: u32) {
    if let Some(word) = side.get_mut(bucket as usize / SPAN) {
        *word |= u64::from(condition) << (bucket / 2 % 64);
    }
}
