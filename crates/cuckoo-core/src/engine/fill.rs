//! Fills a new table from all of its keys at once.
//!
//! An insert must finish one kick before the next, so that it can roll back, and in a large table
//! each kick waits for memory. A new table is thrown away if it fails. So here many evicted
//! fingerprints are in hand at once, and each waits its turn while its next bucket is fetched.

use heapless::Deque;

use super::{Engine, MAX_KICKS};
use crate::geometry::{EMPTY, Fingerprint, Geometry, Spot};
use crate::table::{JobMut, Slot, Slots, TableMut};
use crate::{Full, SLOTS};

/// Fingerprints in hand: enough that a bucket has arrived when its turn comes.
const HANDS: usize = 32;

/// Stores the keys with these hashes in an empty table, and counts them.
pub struct Fill<'a, G, H> {
    pub geometry: &'a G,
    pub hashes: H,
    /// A zero bit for each bucket.
    pub full: &'a mut [u8],
}

impl<G: Geometry, H: Iterator<Item = u64>> JobMut for Fill<'_, G, H> {
    type Output = Result<usize, Full>;

    #[inline(always)]
    fn run(self, table: impl TableMut) -> Self::Output {
        let engine = Engine { table, geometry: &{ *self.geometry } };
        let mut filling = Filling { engine, full: self.full, hands: Deque::new() };
        let mut len = 0;
        for hash in self.hashes {
            // Ascending keys walk through their first buckets in order, which costs no wait.
            let Spot { fingerprint, first, second } = filling.engine.geometry.locate(hash);
            if !filling.put(first, fingerprint) {
                filling.take(Hand { fingerprint, bucket: second, kicks: 0 });
                filling.advance_while(HANDS)?;
            }
            len += 1;
        }
        filling.advance_while(1).map(|()| len)
    }
}

/// A fingerprint on its way to a bucket.
struct Hand {
    fingerprint: Fingerprint,
    bucket: u32,
    kicks: u16,
}

struct Filling<'a, T, G> {
    engine: Engine<'a, T, G>,
    /// A bit for each bucket. Unlike the table, these fit a cache.
    full: &'a mut [u8],
    hands: Deque<Hand, HANDS>,
}

impl<T: TableMut, G: Geometry> Filling<'_, T, G> {
    /// Stores or kicks in the oldest fingerprint, while at least this many are in hand.
    #[inline(always)]
    fn advance_while(&mut self, in_hand: usize) -> Result<(), Full> {
        while self.hands.len() >= in_hand {
            let Some(Hand { fingerprint, bucket, kicks }) = self.hands.pop_front() else { break };
            if self.put(bucket, fingerprint) {
                continue;
            }
            if kicks == MAX_KICKS {
                return Err(Full::Crowded);
            }
            let slot = self.engine.victim_among(
                [bucket; 2],
                fingerprint,
                kicks,
                #[inline(always)]
                |buckets| self.leavers(buckets),
            );
            let victim = self.engine.table.resident(slot);
            self.engine.table.swap(slot, victim, fingerprint);
            let bucket = self.engine.geometry.refuge(bucket, victim);
            self.take(Hand { fingerprint: victim, bucket, kicks: kicks + 1 });
        }
        Ok(())
    }

    #[inline(always)]
    fn leavers(&self, buckets: [u32; 2]) -> Slots {
        let refuges = self.engine.geometry.refuges(buckets, self.engine.table.residents(buckets));
        let mut leavers = 0;
        for (index, &refuge) in refuges[..SLOTS].iter().enumerate() {
            leavers |= u32::from(!self.is_full(refuge)) << index;
        }
        Slots(leavers)
    }

    #[inline(always)]
    fn take(&mut self, hand: Hand) {
        self.engine.table.prefetch(hand.bucket);
        // Cannot fail: a full deque is advanced until it has room.
        let _ = self.hands.push_back(hand);
    }

    /// Stores the fingerprint if the bucket has a free slot. Slots fill from the lowest.
    #[inline(always)]
    fn put(&mut self, bucket: u32, fingerprint: Fingerprint) -> bool {
        if self.is_full(bucket) {
            return false;
        }
        let is_last = self.engine.table.resident(Slot { bucket, index: SLOTS as u8 - 2 }) != EMPTY;
        if let Some(bits) = self.full.get_mut(bucket as usize / 8) {
            *bits |= u8::from(is_last) << (bucket % 8);
        }
        self.engine.table.put(Spot::only(bucket, fingerprint))
    }

    #[inline(always)]
    fn is_full(&self, bucket: u32) -> bool {
        self.full.get(bucket as usize / 8).is_none_or(|bits| bits >> (bucket % 8) & 1 != 0)
    }
}
