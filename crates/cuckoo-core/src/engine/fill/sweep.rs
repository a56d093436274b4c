//! Puts ascending keys in their first buckets.

use alloc::vec::Vec;
use core::{iter, mem};

use super::hands::{Hand, Piles};
use super::region::{BothSides, Region, SEAM, SPAN};
use super::reserve;
use crate::compat::select_unpredictable;
use crate::geometry::{EMPTY, Fingerprint, Geometry};
use crate::table::{JobMut, TableMut};
use crate::{Error, SLOTS};

/// Buckets that are unpacked at once, and stay in the nearest cache.
const BLOCK: usize = 2 * SPAN;

type Bucket = [Fingerprint; SLOTS];

/// Works on one block of a region at a time, unpacked, and never branches on whether a bucket has
/// room. A key that is out of order, or in the seam, goes straight to its other bucket.
pub struct Sweep<'a> {
    region: Region<'a, BothSides<'a>>,
    /// The number of the region's first bucket that is in its seam, or beyond the table.
    end: u32,
    /// The number of the block's first bucket, and how many it has: none before the first key.
    start: u32,
    len: usize,
    /// The block as it is in the table.
    stored: [Bucket; BLOCK],
    /// The block as it is to be, and a spare bucket that takes what does not fit.
    buckets: [Bucket; BLOCK + 1],
    /// The slots in use. The spare bucket is always full.
    counts: [u8; BLOCK + 1],
    /// The last keys that did not fit, with their first buckets.
    overflow: [Hand; BLOCK],
    overflowed: usize,
    /// The earlier ones, by the side of their other buckets.
    hands: [Vec<Hand>; 2],
}

/// Why the sweep takes no more keys for now.
enum Stop {
    End,
    Overflowing,
    /// This key belongs in a later block.
    Beyond(u64),
}

impl<'a> Sweep<'a> {
    pub fn new(region: Region<'a, BothSides<'a>>) -> Self {
        let (start, shape) = (region.start, region.shape);
        Self {
            region,
            end: shape.geometry.buckets().min(start + (shape.region_len - SEAM)),
            start,
            len: 0,
            stored: [[EMPTY; SLOTS]; BLOCK],
            buckets: [[EMPTY; SLOTS]; BLOCK + 1],
            counts: [SLOTS as u8; BLOCK + 1],
            overflow: [Hand::default(); BLOCK],
            overflowed: 0,
            hands: Default::default(),
        }
    }

    pub fn extend(&mut self, mut hashes: impl Iterator<Item = u64>) -> Result<(), Error> {
        loop {
            match self.place(&mut hashes) {
                Stop::End => return Ok(()),
                Stop::Overflowing => self.pass_on()?,
                Stop::Beyond(hash) => self.move_to(hash),
            }
        }
    }

    /// The hands for each side.
    pub fn finish(mut self) -> Result<[Piles; 2], Error> {
        self.store();
        self.pass_on()?;
        let [even, odd] = self.hands.map(|hands| Piles::of(&hands, self.region.shape));
        Ok([even?, odd?])
    }

    #[inline(always)]
    fn place(&mut self, hashes: &mut impl Iterator<Item = u64>) -> Stop {
        let (geometry, start, len) = (self.region.shape.geometry, self.start, self.len.min(BLOCK));
        let mut overflowed = self.overflowed;
        let stop = loop {
            let Some(hand) = self.overflow.get_mut(overflowed) else { break Stop::Overflowing };
            let Some(hash) = hashes.next() else { break Stop::End };
            let (fingerprint, bucket) = geometry.start::<false>(hash);
            let mut index = bucket.wrapping_sub(start) as usize;
            if index >= len {
                if (start..self.end).contains(&bucket) {
                    break Stop::Beyond(hash);
                }
                index = BLOCK;
            }
            let count = usize::from(self.counts[index]);
            let fits = count < SLOTS;
            self.buckets[select_unpredictable(fits, index, BLOCK)][count % SLOTS] = fingerprint;
            self.counts[index] += u8::from(fits);
            *hand = Hand { fingerprint, bucket };
            overflowed += usize::from(!fits);
        };
        self.overflowed = overflowed;
        stop
    }

    /// Sends the keys that did not fit on the way to their other buckets.
    fn pass_on(&mut self) -> Result<(), Error> {
        let geometry = self.region.shape.geometry;
        let (mut sides, mut lens) = ([[Hand::default(); BLOCK]; 2], [0; 2]);
        for &Hand { fingerprint, bucket } in &self.overflow[..mem::take(&mut self.overflowed)] {
            let (side, bucket) = (1 - bucket as usize % 2, geometry.refuge(bucket, fingerprint));
            sides[side][lens[side] % BLOCK] = Hand { fingerprint, bucket };
            lens[side] += 1;
        }
        for ((hands, new), len) in self.hands.iter_mut().zip(&sides).zip(lens) {
            reserve(hands, len)?;
            hands.extend_from_slice(&new[..len]);
        }
        Ok(())
    }

    /// Starts on the block of this key, and places the key.
    fn move_to(&mut self, hash: u64) {
        self.store();
        self.start = self.region.shape.geometry.locate(hash).first / BLOCK as u32 * BLOCK as u32;
        self.len = BLOCK.min((self.end - self.start) as usize);
        let (first, stored) = (self.start - self.region.start, &mut self.stored[..self.len]);
        self.region.run(|_| Load { first, stored });
        self.buckets[..BLOCK].copy_from_slice(&self.stored);
        for (count, bucket) in self.counts.iter_mut().zip(&self.stored) {
            *count = bucket.iter().map(|&resident| u8::from(resident != EMPTY)).sum();
        }
        self.place(&mut iter::once(hash));
    }

    /// Packs the block into the table, and notes which of its buckets are full.
    fn store(&mut self) {
        let (first, len) = (self.start - self.region.start, self.len);
        let (old, new) = (&self.stored[..len], &self.buckets[..len]);
        self.region.run(|_| Store { first, old, new });
        self.counts[len..BLOCK].fill(0);
        for (side, full) in self.region.full.iter_mut().enumerate() {
            let words = full.iter_mut().skip(first as usize / SPAN);
            for (word, counts) in words.zip(self.counts.chunks_exact(SPAN)) {
                let bit = |n: usize| u64::from(usize::from(counts[2 * n + side]) == SLOTS) << n;
                *word |= (0..SPAN / 2).map(bit).fold(0, |word, bit| word | bit);
            }
        }
    }
}

struct Load<'a> {
    first: u32,
    stored: &'a mut [Bucket],
}

impl JobMut for Load<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, table: impl TableMut) {
        let pairs = self.stored.as_flattened_mut().chunks_exact_mut(2 * SLOTS);
        for (pair, even) in pairs.zip((self.first..).step_by(2)) {
            pair.copy_from_slice(&table.residents([even, even + 1]));
        }
    }
}

struct Store<'a> {
    first: u32,
    old: &'a [Bucket],
    new: &'a [Bucket],
}

impl JobMut for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, mut table: impl TableMut) {
        // Neighbours share bytes, so one right after the other would wait for the store before.
        for side in 0..2 {
            for index in (side..self.new.len()).step_by(2) {
                table.swap_all(self.first + index as u32, self.old[index], self.new[index]);
            }
        }
    }
}
