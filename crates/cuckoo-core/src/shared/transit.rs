//! The protocol that lets readers run beside the writer, which keeps two rules:
//!
//! 1. A stored fingerprint is always somewhere that readers look. Before a kick overwrites one,
//!    it is copied to a hand, and stays there until it is in a bucket again.
//! 2. Between making a copy and overwriting the original, the writer advances that fingerprint's
//!    counter.
//!
//! A reader can miss a key only by looking at the copy's place too early and at the original's
//! too late. Then the counter has moved, and it looks again. A reader that has interrupted the
//! writer sees a state that is complete and does not move, so it never looks twice.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicU32, AtomicUsize, const_unless_loom, fence, repeat, retrying};
use crate::compat::cold_path;
use crate::geometry::{EMPTY, Fingerprint, Spot};

/// Each store takes its cache line away from the readers. So where there are caches, fingerprints
/// are spread over several counters, each on a line of its own.
const HAS_CACHES: bool = cfg!(target_pointer_width = "64");
const COUNTERS: usize = if HAS_CACHES { 16 } else { 1 };
const GAP: usize = if HAS_CACHES { 7 } else { 0 };

/// What a counter advances by. The bits below say how many of its fingerprints are in hand.
const MOVE: usize = 4;

/// What readers consult besides the table.
#[derive(Debug)]
#[repr(C)]
pub struct Transit {
    /// A kick takes the next fingerprint out as it puts the last one in, so two are in transit.
    hands: [Hand; 2],
    gap: [usize; GAP],
    counters: [Counter; COUNTERS],
}

#[derive(Debug)]
struct Hand {
    fingerprint: AtomicU32,
    bucket: AtomicU32,
}

#[derive(Debug)]
#[repr(C)]
struct Counter(AtomicUsize, [usize; GAP]);

impl Transit {
    const_unless_loom! {
        pub fn new() -> Self {
            Self {
                hands: repeat!(Hand { fingerprint: AtomicU32::new(EMPTY), bucket: AtomicU32::new(0) }; 2),
                gap: [0; GAP],
                counters: repeat!(Counter(AtomicUsize::new(0), [0; GAP]); COUNTERS),
            }
        }
    }

    /// Answers a lookup, given a `probe` of the key's two buckets.
    #[inline(always)]
    pub fn look_up(&self, spot: Spot, probe: impl Fn() -> bool) -> bool {
        let counter = self.counter(spot.fingerprint);
        loop {
            let before = counter.load(Acquire);
            let mut found = probe();
            if before % MOVE != 0 {
                cold_path();
                found |= self.hands.iter().any(|hand| hand.holds(spot));
            }
            fence(Acquire);
            if counter.load(Relaxed) == before {
                return found;
            }
            retrying();
            if found {
                return true;
            }
        }
    }

    /// `fingerprint` is about to be overwritten, and a copy of it in its other bucket will stay.
    #[inline(always)]
    pub fn moving(&self, fingerprint: Fingerprint) {
        self.advance(fingerprint, MOVE);
    }

    /// Takes `fingerprint` into a hand, whose last one is back in the table.
    #[inline(always)]
    pub fn hold(&self, hand: bool, fingerprint: Fingerprint, bucket: u32) {
        let hand = &self.hands[usize::from(hand)];
        self.open(hand);
        hand.fingerprint.store(fingerprint, Relaxed);
        hand.bucket.store(bucket, Relaxed);
        self.advance(fingerprint, MOVE + 1);
    }

    /// What both hands hold is back in the table.
    #[inline(always)]
    pub fn release(&self) {
        self.hands.iter().for_each(|hand| self.open(hand));
    }

    #[inline(always)]
    fn open(&self, hand: &Hand) {
        let fingerprint = hand.fingerprint.load(Relaxed);
        if fingerprint != EMPTY {
            self.advance(fingerprint, MOVE - 1);
            hand.fingerprint.store(EMPTY, Relaxed);
        }
    }

    /// Whoever sees the new count sees every earlier store, and whoever sees a later store sees
    /// the new count.
    #[inline(always)]
    fn advance(&self, fingerprint: Fingerprint, by: usize) {
        let counter = self.counter(fingerprint);
        counter.store(counter.load(Relaxed).wrapping_add(by), Release);
        fence(Release);
    }

    #[inline(always)]
    #[allow(clippy::modulo_one, reason = "some targets have one counter")]
    fn counter(&self, fingerprint: Fingerprint) -> &AtomicUsize {
        &self.counters[fingerprint as usize % COUNTERS].0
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
