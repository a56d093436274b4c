//! The engine's operations on one chunk, while the buckets of the next are on their way.

use core::ops::{Deref, DerefMut};

use super::chunk::{CHUNK, Chunk};
use crate::engine::Engine;
use crate::filter::no_trace;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::Rules;
use crate::{Full, Spot};

impl<M: Deref<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    #[inline(always)]
    pub fn contains_chunk(&self, now: &Chunk, next: &Chunk, found: &mut [bool; CHUNK]) {
        for (i, found) in found.iter_mut().enumerate().take(now.len()) {
            self.prefetch(next.spot(i));
            *found = self.contains(now.spot(i));
        }
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        self.memory.prefetch(self.codec, spot.first);
        self.memory.prefetch(self.codec, spot.second);
    }
}

impl<M: DerefMut<Target: Memory>, C: Codec, R: Rules> Engine<M, C, R> {
    #[inline(always)]
    pub fn remove_chunk(&mut self, now: &Chunk, next: &Chunk, removed: &mut [bool; CHUNK]) {
        for (i, removed) in removed.iter_mut().enumerate().take(now.len()) {
            self.prefetch(next.spot(i));
            *removed = self.remove(now.spot(i));
        }
    }

    /// Keys whose buckets are full wait until the others are placed. By then the buckets that
    /// their kicks look at have arrived.
    #[inline(always)]
    pub fn insert_chunk(
        &mut self,
        now: &Chunk,
        next: &Chunk,
        kick_limit: u16,
        results: &mut [Result<(), Full>; CHUNK],
    ) {
        let mut waiting = 0u64;
        for i in 0..now.len() {
            self.prefetch(next.spot(i));
            let spot = now.spot(i);
            if !self.place(spot) {
                waiting |= 1 << i;
                for resident in self.bucket(spot.first).fingerprints() {
                    self.memory.prefetch(self.codec, self.alternate(spot.first, resident));
                }
            }
        }
        results.fill(Ok(()));
        while waiting != 0 {
            let i = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            // Inserts free no slot, so the key's buckets are still full.
            let Self { codec, rules, buckets, .. } = *self;
            let engine = Engine { memory: &mut *self.memory, codec, rules, buckets };
            results[i] = engine.kick(now.spot(i), kick_limit, no_trace);
        }
    }
}
