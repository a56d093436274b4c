//! Moves all hands a step at a time, until each has found a free slot.
//!
//! One of a key's buckets is even and the other odd. So a round moves only the hands that go to
//! even buckets, or only those that go to odd ones. Their victims' refuges are then all on the side
//! that does not change, and no region depends on what another does meanwhile.

use alloc::vec::Vec;
use core::mem;

use super::hands::{Hand, Piles, Regions, SEAMS};
use super::region::Region;
use super::{Shape, filled, reserve};
use crate::geometry::Geometry;
use crate::{Error, Full, MAX_KICKS, SLOTS};

/// Hands from the sweep are sorted into piles this many at a time, while they are in the cache.
const BATCH: usize = 1 << 14;

/// Fewer hands than this are done before threads would have started.
const MIN_SPREAD: usize = 1 << 13;

/// Late kicks look further ahead than a region can see.
const MAX_SPREAD_KICK: u16 = 100;

/// Whether each bucket is full: a bit for the even ones, and one for the odd. Unlike the table,
/// these fit a cache.
pub struct FullBits([Vec<u64>; 2]);

impl FullBits {
    /// The buckets that a word covers, on both sides.
    const SPAN: usize = 128;

    /// Sets whole words, from the slots in use of the buckets from `start` on.
    pub fn set_from(&mut self, start: u32, counts: &[u8]) {
        for (parity, side) in self.0.iter_mut().enumerate() {
            let words = side.iter_mut().skip(start as usize / Self::SPAN);
            for (word, counts) in words.zip(counts.chunks_exact(Self::SPAN)) {
                let bit = |n: usize| u64::from(usize::from(counts[2 * n + parity]) == SLOTS) << n;
                *word = (0..Self::SPAN / 2).map(bit).fold(0, |word, bit| word | bit);
            }
        }
    }
}

pub struct Rounds {
    shape: Shape,
    regions: Regions,
    full: FullBits,
    /// The hands that go to even buckets, and those that go to odd ones.
    sides: [Side; 2],
}

#[derive(Default)]
struct Side {
    piled: Vec<Piles>,
    loose: Vec<Hand>,
    len: usize,
}

impl Side {
    fn add(&mut self, piles: Piles) -> Result<(), Error> {
        reserve(&mut self.piled, 1)?;
        self.len += piles.all().len();
        self.piled.push(piles);
        Ok(())
    }

    fn pile_up(&mut self, regions: Regions) -> Result<(), Error> {
        self.add(Piles::of(&self.loose, regions)?)?;
        self.loose.clear();
        Ok(())
    }
}

impl Rounds {
    pub fn new(shape: Shape) -> Result<Self, Error> {
        let buckets = shape.geometry.buckets();
        let side = || filled(0, (buckets as usize).div_ceil(FullBits::SPAN));
        let full = FullBits([side()?, side()?]);
        Ok(Self { shape, regions: Regions::of(buckets), full, sides: Default::default() })
    }

    pub fn full_mut(&mut self) -> &mut FullBits {
        &mut self.full
    }

    pub fn in_hand(&self) -> usize {
        self.sides.iter().map(|side| side.len + side.loose.len()).sum()
    }

    /// Keeps hands for the next rounds.
    pub fn take(&mut self, hands: &[Hand]) -> Result<(), Error> {
        for (parity, side) in (0..).zip(&mut self.sides) {
            let mut len = side.loose.len();
            reserve(&mut side.loose, hands.len())?;
            side.loose.extend_from_slice(hands);
            for &hand in hands {
                side.loose[len] = hand;
                len += usize::from(hand.bucket % 2 == parity);
            }
            side.loose.truncate(len);
            if len >= BATCH {
                side.pile_up(self.regions)?;
            }
        }
        Ok(())
    }

    /// Puts every hand in the table.
    pub fn settle(&mut self, image: &mut [u8]) -> Result<(), Error> {
        self.sides.iter_mut().try_for_each(|side| side.pile_up(self.regions))?;
        for kick in 0..=MAX_KICKS {
            if self.in_hand() == 0 {
                break;
            }
            self.round(image, kick)?;
        }
        if self.in_hand() == 0 { Ok(()) } else { Err(Full::Crowded.into()) }
    }

    fn round(&mut self, image: &mut [u8], kick: u16) -> Result<(), Error> {
        let (shape, regions, parity) = (&self.shape, self.regions, usize::from(kick % 2));
        let Side { piled, len, .. } = mem::take(&mut self.sides[parity]);
        let [even, odd] = &mut self.full.0;
        let (ours, theirs) = if parity == 0 { (even, &*odd) } else { (odd, &*even) };
        let next = &mut self.sides[1 - parity];

        let is_spread = len >= MIN_SPREAD && kick < MAX_SPREAD_KICK;
        if is_spread {
            let size = regions.size();
            let bytes = image.chunks_mut(size / 2 * shape.pair_len);
            let parts = bytes.zip(ours.chunks_mut(size / FullBits::SPAN)).enumerate();
            let victims = on_every_core(parts, |(number, (image, full))| {
                let region =
                    Region { start: (number * size) as u32, image, full, full_refuges: theirs };
                let hands = piled.iter().map(|piles| piles.pile(number));
                Piles::of(&region.step(shape, hands, kick)?, regions)
            });
            victims.into_iter().try_for_each(|piles| next.add(piles?))?;
        }
        let whole = Region { start: 0, image, full: ours, full_refuges: theirs };
        let rest =
            piled.iter().map(|piles| if is_spread { piles.pile(SEAMS) } else { piles.all() });
        next.add(Piles::of(&whole.step(shape, rest, kick)?, regions)?)
    }
}

/// What `work` makes of each part, in their order.
#[cfg(feature = "std")]
fn on_every_core<P: Send, R: Send>(
    parts: impl Iterator<Item = P> + Send,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    use std::sync::{Mutex, PoisonError};
    use std::thread;

    /// More would spend longer starting than working.
    const MAX_THREADS: usize = 8;

    let (queue, results) = (Mutex::new(parts.enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        for (index, part) in core::iter::from_fn(next) {
            let result = work(part);
            results.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(not(feature = "std"))]
fn on_every_core<P, R>(parts: impl Iterator<Item = P>, work: impl Fn(P) -> R) -> Vec<R> {
    parts.map(work).collect()
}
