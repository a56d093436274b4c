//! A table of atomics, and the protocol that lets readers run beside its writer.
//!
//! The writer keeps two rules:
//!
//! 1. A stored fingerprint is always somewhere that readers look. Before a kick overwrites one,
//!    it is copied to a hand, and stays there until it is in a bucket again.
//! 2. Between making a copy and overwriting the original, the writer advances a counter.
//!
//! A reader can miss a key only by looking at the copy's place too early and at the original's
//! too late. Then the counter has moved, and it looks again. A reader that has interrupted the
//! writer sees a state that is complete and does not move, so it never looks twice.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicU32, AtomicUsize, const_unless_loom, fence, retrying};
use crate::bucket::{EMPTY, Fingerprint};
use crate::layout::{Codec, Stored};
use crate::memory::Memory;
use crate::word::Word;
use crate::{Spot, Storage, StorageMut, cpu};

/// What readers consult besides the table.
#[derive(Debug)]
pub struct Transit {
    moves: AtomicUsize,
    /// A kick takes the next fingerprint out as it puts the last one in, so two are in transit.
    hands: [Hand; 2],
}

#[derive(Debug)]
struct Hand {
    fingerprint: AtomicU32,
    bucket: AtomicU32,
}

impl Transit {
    const_unless_loom! {
        pub fn new() -> Self {
            let hands = [
                Hand { fingerprint: AtomicU32::new(EMPTY), bucket: AtomicU32::new(0) },
                Hand { fingerprint: AtomicU32::new(EMPTY), bucket: AtomicU32::new(0) },
            ];
            Self { moves: AtomicUsize::new(0), hands }
        }
    }

    /// Whoever sees the new count sees every earlier store, and whoever sees a later store sees
    /// the new count.
    #[inline(always)]
    fn advance(&self) {
        self.moves.store(self.moves.load(Relaxed).wrapping_add(1), Release);
        fence(Release);
    }
}

impl Hand {
    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        self.fingerprint.load(Relaxed) == spot.fingerprint && {
            let bucket = self.bucket.load(Relaxed);
            bucket == spot.first || bucket == spot.second
        }
    }
}

/// A table of 32-bit words, the widest that every target loads atomically. No slot spans two.
#[derive(Debug)]
pub struct Atomics<'a> {
    words: &'a [AtomicU32],
    transit: &'a Transit,
    buckets: u32,
    /// The hand that the last kick used, while the hands are in use.
    turn: Option<bool>,
}

impl<'a> Atomics<'a> {
    #[inline(always)]
    pub fn new(words: &'a [AtomicU32], transit: &'a Transit, buckets: u32) -> Self {
        Self { words, transit, buckets, turn: None }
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
        let Transit { moves, hands: [left, right] } = self.transit;
        loop {
            let before = moves.load(Acquire);
            let found = probe() | left.holds(spot) | right.holds(spot);
            fence(Acquire);
            if moves.load(Relaxed) == before {
                return found;
            }
            retrying();
            if found {
                return true;
            }
        }
    }

    #[inline(always)]
    fn hold(&mut self, fingerprint: Fingerprint, bucket: u32) {
        let turn = self.turn.insert(self.turn == Some(false));
        let hand = &self.transit.hands[usize::from(*turn)];
        // The last kick put what this hand holds back into the table.
        self.transit.advance();
        hand.fingerprint.store(fingerprint, Relaxed);
        hand.bucket.store(bucket, Relaxed);
        self.transit.advance();
    }

    #[inline(always)]
    fn release(&mut self) {
        if self.turn.take().is_some() {
            self.transit.advance();
            self.transit.hands.iter().for_each(|hand| hand.fingerprint.store(EMPTY, Relaxed));
        }
    }

    #[inline(always)]
    fn moving(&mut self) {
        self.transit.advance();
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
