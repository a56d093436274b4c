//! A table of atomics, which tells its readers about every move.

use core::sync::atomic::Ordering::Relaxed;

use super::sync::AtomicU32;
use super::transit::Transit;
use crate::bucket::Fingerprint;
use crate::layout::{Codec, Stored};
use crate::memory::Memory;
use crate::word::Word;
use crate::{Spot, Storage, StorageMut, cpu};

/// A table of 32-bit words, the widest that every target loads atomically. No slot spans two.
#[derive(Debug)]
pub struct Atomics<'a> {
    words: &'a [AtomicU32],
    transit: &'a Transit,
    buckets: u32,
    /// The hand that the last kick used.
    hand: bool,
}

impl<'a> Atomics<'a> {
    #[inline(always)]
    pub fn new(words: &'a [AtomicU32], transit: &'a Transit, buckets: u32) -> Self {
        Self { words, transit, buckets, hand: false }
    }

    /// The words of a bucket, each with the position of its lowest bit.
    #[inline(always)]
    fn words_of<C: Codec>(&self, bucket: u32) -> Option<impl Iterator<Item = (&AtomicU32, u32)>> {
        let start = bucket as usize * (C::WINDOW / 4);
        Some(self.words.get(start..start + C::WINDOW / 4)?.iter().zip([0, 32, 64, 96]))
    }
}

impl Memory for Atomics<'_> {
    const IS_SHARED: bool = true;

    #[inline(always)]
    fn load<C: Codec>(&self, _: C, bucket: u32) -> Option<Stored<C>> {
        Some(self.words_of::<C>(bucket)?.fold(Word::ZERO, |all, (word, shift)| {
            all | Stored::<C>::from(word.load(Relaxed)) << shift
        }))
    }

    #[inline(always)]
    fn flip<C: Codec>(&mut self, _: C, bucket: u32, flips: Stored<C>) {
        let Some(words) = self.words_of::<C>(bucket) else { return };
        for (word, shift) in words {
            word.store(word.load(Relaxed) ^ (flips >> shift).low_u32(), Relaxed);
        }
    }

    #[inline(always)]
    fn flip_slot<C: Codec>(&mut self, _: C, bucket: u32, start: u32, change: u32) {
        if let Some(word) = self.words.get(bucket as usize * (C::WINDOW / 4) + start as usize / 32)
        {
            word.store(word.load(Relaxed) ^ change << (start % 32), Relaxed);
        }
    }

    #[inline(always)]
    fn prefetch<C: Codec>(&self, _: C, bucket: u32) {
        cpu::prefetch(self.words.as_ptr().wrapping_add(bucket as usize * (C::WINDOW / 4)));
    }

    fn export<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let mut piece = [[0; 4]; 64];
        for words in self.words.chunks(piece.len()) {
            for (bytes, word) in piece.iter_mut().zip(words) {
                *bytes = word.load(Relaxed).to_le_bytes();
            }
            sink(piece.get(..words.len()).unwrap_or_default().as_flattened())?;
        }
        Ok(())
    }

    fn import(&mut self, table: &[u8]) {
        for (word, &bytes) in self.words.iter().zip(table.as_chunks().0) {
            word.store(u32::from_le_bytes(bytes), Relaxed);
        }
    }

    fn clear(&mut self) {
        self.words.iter().for_each(|word| word.store(0, Relaxed));
    }

    #[inline(always)]
    fn look_up(&self, spot: Spot, probe: impl Fn() -> bool) -> bool {
        self.transit.look_up(spot, probe)
    }

    #[inline(always)]
    fn hold(&mut self, fingerprint: Fingerprint, bucket: u32) {
        self.hand = !self.hand;
        self.transit.hold(self.hand, fingerprint, bucket);
    }

    #[inline(always)]
    fn release(&mut self) {
        self.transit.release();
    }

    #[inline(always)]
    fn moving(&mut self, fingerprint: Fingerprint) {
        self.transit.moving(fingerprint);
    }
}

impl Storage for Atomics<'_> {
    type Memory = Self;

    #[inline(always)]
    fn memory(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.buckets
    }
}

impl StorageMut for Atomics<'_> {
    #[inline(always)]
    fn memory_mut(&mut self) -> &mut Self {
        self
    }
}
