//! The engine's operations on one chunk, while the buckets of the next are on their way.

use core::ops::{Deref, DerefMut};

use super::chunk::{CHUNK, Chunk, set_bits};
use crate::bucket::Bucket;
use crate::engine::{Engine, MAX_KICKS, random_slot};
use crate::filter::no_trace;
use crate::layout::Codec;
use crate::memory::{Memory, or_empty};
use crate::parts::Parts;
use crate::scheme::Rules;
use crate::word::Word;
use crate::{Full, Spot, cpu};

/// A table of this many buckets stays in the nearest caches, where a prefetch only costs time.
const CACHED_BUCKETS: u32 = 1 << 13;

/// One of this many stays in the last cache, where a wait is shorter than a rehearsal.
const NEAR_BUCKETS: u32 = 1 << 21;

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    #[inline(always)]
    pub fn contains_chunk(self, now: &Chunk, next: &Chunk, found: &mut [bool; CHUNK]) {
        if M::Target::IS_SHARED || C::IS_WIDE {
            return self.for_each(
                now,
                next,
                #[inline(always)]
                |i, spot| found[i] = self.contains(spot),
            );
        }
        // Vector units search buckets faster than they fetch them, so fetch them all first.
        let [mut firsts, mut seconds] = [[C::Parts::default(); CHUNK]; 2];
        self.for_each(
            now,
            next,
            #[inline(always)]
            |i, spot| (firsts[i], seconds[i]) = (self.fetch(spot.first), self.fetch(spot.second)),
        );
        for i in 0..CHUNK {
            let Spot { fingerprint, first, second } = now.spot(i);
            let (first, second) = (self.finish(first, firsts[i]), self.finish(second, seconds[i]));
            found[i] = first.matches(fingerprint) | second.matches(fingerprint) != Word::ZERO;
        }
    }

    #[inline(always)]
    fn fetch(&self, index: u32) -> C::Parts {
        let window = self.memory.bytes().and_then(|table| self.codec.window(table, index));
        let start = self.codec.position(index).1;
        or_empty(window.map(|window| Parts::fetch(Word::read(window), start)))
    }

    #[inline(always)]
    fn finish(&self, index: u32, fetched: C::Parts) -> Bucket<C::Parts> {
        self.codec.decode(fetched.finish(self.codec.position(index).1))
    }

    /// Fetches the buckets that the kicks of the `waiting` keys will look at. A chain of kicks
    /// waits for memory at each step, so this walks all chains side by side, changing nothing.
    #[inline(always)]
    fn rehearse(&self, now: &Chunk, mut waiting: u64) {
        let mut chains = *now;
        for kick in 0..MAX_KICKS {
            for Spot { first: index, .. } in set_bits(waiting).map(|i| chains.spot(i)) {
                for refuge in self.refuges(index) {
                    self.memory.prefetch(self.codec, refuge);
                }
            }
            if self.buckets <= NEAR_BUCKETS || waiting.count_ones() < 2 {
                return;
            }
            for i in set_bits(waiting) {
                let Spot { first: index, fingerprint: hand, .. } = chains.spot(i);
                let victim = self.resident(index, random_slot(index, hand, kick));
                let refuge = self.alternate(index, victim);
                chains.set(i, Spot { fingerprint: victim, first: refuge, second: index });
                waiting ^= u64::from(self.can_leave(index).is_some()) << i;
            }
        }
    }

    #[inline(always)]
    fn for_each(&self, now: &Chunk, next: &Chunk, mut each: impl FnMut(usize, Spot)) {
        for i in 0..now.len() {
            self.prefetch(next.spot(i));
            each(i, now.spot(i));
        }
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        if self.buckets > CACHED_BUCKETS {
            self.memory.prefetch(self.codec, spot.first);
            self.memory.prefetch(self.codec, spot.second);
        }
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    /// Returns how many keys it removed.
    #[inline(always)]
    pub fn remove_chunk(mut self, now: &Chunk, next: &Chunk, removed: &mut [bool; CHUNK]) -> usize {
        for (i, removed) in removed.iter_mut().enumerate().take(now.len()) {
            self.prefetch(next.spot(i));
            *removed = self.remove(now.spot(i));
        }
        super::tally(&removed[..now.len()], true)
    }

    /// Returns how many keys it inserted. Those whose buckets are full wait until the others are
    /// placed, and by then the buckets that their kicks look at have arrived.
    #[inline(always)]
    pub fn insert_chunk(
        mut self,
        now: &Chunk,
        next: &Chunk,
        kick_limit: u16,
        results: &mut [Result<(), Full>; CHUNK],
    ) -> usize {
        let mut waiting = 0;
        for i in 0..now.len() {
            self.prefetch(next.spot(i));
            waiting |= u64::from(!self.place(now.spot(i))) << i;
        }
        if cpu::CAN_PREFETCH && self.buckets > CACHED_BUCKETS {
            self.rehearse(now, waiting);
        }
        *results = [Ok(()); CHUNK];
        for i in set_bits(waiting) {
            // Inserts free no slot, so the key's buckets are still full.
            let Self { codec, rules, buckets, isa, .. } = self;
            let engine = Engine { memory: &mut *self.memory, codec, rules, buckets, isa };
            results[i] = engine.kick(now.spot(i), kick_limit, no_trace);
        }
        super::tally(&results[..now.len()], Ok(()))
    }
}
