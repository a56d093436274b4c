//! Fills a new table from all of its keys at once.
//!
//! An insert must finish one kick before the next, so that it can roll back, and in a large table
//! each kick waits for memory. A new table is thrown away if it fails. So here many evicted
//! fingerprints are in hand at once, and each waits its turn while its next bucket is fetched.

use core::hint::select_unpredictable;
use core::ops::DerefMut;

use heapless::Deque;

use crate::bucket::{EMPTY, Fingerprint};
use crate::dispatch::with_vector_engine;
use crate::engine::{Engine, random_slot};
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Locator, Rules};
use crate::{
    Allocate, Error, Filter, Full, Image, Key, Layout, MAX_KICKS, Params, SLOTS, Scheme, Spot,
    Storage, StorageMut,
};

/// Fingerprints in hand: enough that a bucket has arrived when its turn comes.
const HANDS: usize = 32;

impl<B: Allocate, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// A new filter with a copy of each key. For millions of [`Hashed`](crate::Hashed) keys in
    /// ascending order, this is about twice as fast as inserting them.
    ///
    /// # Errors
    ///
    /// [`Full::Crowded`] if the keys do not fit, and as for [`allocate`](Self::allocate).
    #[doc(hidden)]
    pub fn from_keys(params: Params, keys: impl Iterator<Item: Key>) -> Result<Self, Error> {
        let mut filter = Self::allocate(params)?;
        let bytes = params.buckets.div_ceil(8);
        let mut full = B::zeroed(bytes).ok_or(Error::OutOfMemory(bytes))?;
        let (full, locator, table) = (full.as_mut(), filter.locator(), &mut filter);
        filter.len = with_vector_engine!(table.reach_mut, |engine| {
            Filling { engine, full, hands: Deque::new() }.fill(&locator, keys)
        })?;
        Ok(filter)
    }
}

/// A fingerprint on its way to a bucket.
struct Hand {
    fingerprint: Fingerprint,
    bucket: u32,
    kicks: u16,
}

struct Filling<'a, M, C, R> {
    engine: Engine<M, C, R>,
    /// A bit for each bucket. Unlike the table, these fit a cache.
    full: &'a mut [u8],
    hands: Deque<Hand, HANDS>,
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Filling<'_, M, C, R> {
    /// Stores the keys, and counts them.
    #[inline(always)]
    fn fill(
        mut self,
        locator: &Locator<impl Scheme>,
        keys: impl Iterator<Item: Key>,
    ) -> Result<usize, Full> {
        let mut len = 0;
        for key in keys {
            // Ascending keys walk through their first buckets in order, which costs no wait.
            let Spot { fingerprint, first, second } = locator.locate(key);
            if !self.put(first, fingerprint) {
                self.take(Hand { fingerprint, bucket: second, kicks: 0 });
                self.advance_while(HANDS)?;
            }
            len += 1;
        }
        self.advance_while(1).map(|()| len)
    }

    /// Stores or kicks in the oldest fingerprint, while at least this many are in hand.
    #[inline(always)]
    fn advance_while(&mut self, in_hand: usize) -> Result<(), Full> {
        while self.hands.len() >= in_hand
            && let Some(Hand { fingerprint, bucket, kicks }) = self.hands.pop_front()
        {
            if self.put(bucket, fingerprint) {
                continue;
            }
            if kicks == MAX_KICKS {
                return Err(Full::Crowded);
            }
            let residents = self.engine.bucket(bucket);
            let mut victim = random_slot(bucket, fingerprint, kicks);
            for slot in 0..SLOTS as u8 {
                let refuge = self.engine.alternate(bucket, residents.get(slot));
                victim = select_unpredictable(self.is_full(refuge), victim, slot);
            }
            let fingerprint =
                self.engine.swap(bucket, victim, residents.get(victim), fingerprint).evicted;
            let bucket = self.engine.alternate(bucket, fingerprint);
            self.take(Hand { fingerprint, bucket, kicks: kicks + 1 });
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, hand: Hand) {
        self.engine.memory.prefetch(self.engine.codec, hand.bucket);
        // Cannot fail: a full deque is advanced until it has room.
        let _ = self.hands.push_back(hand);
    }

    /// Stores the fingerprint if the bucket has a free slot. Slots fill from the lowest.
    #[inline(always)]
    fn put(&mut self, bucket: u32, fingerprint: Fingerprint) -> bool {
        if self.is_full(bucket) {
            return false;
        }
        let is_last = self.engine.bucket(bucket).get(SLOTS as u8 - 2) != EMPTY;
        if let Some(bits) = self.full.get_mut(bucket as usize / 8) {
            *bits |= u8::from(is_last) << (bucket % 8);
        }
        self.engine.put(bucket, fingerprint)
    }

    #[inline(always)]
    fn is_full(&self, bucket: u32) -> bool {
        self.full.get(bucket as usize / 8).is_none_or(|bits| bits >> (bucket % 8) & 1 != 0)
    }
}
