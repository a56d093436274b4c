//! Fingerprints in hand, sorted by the region that they go to.

use alloc::vec::Vec;
use core::mem;

use super::region::{MAX_REGIONS, SEAM, Shape};
use super::reserve;
use crate::Error;
use crate::compat::select_unpredictable;
use crate::geometry::Fingerprint;

/// A fingerprint on its way to a bucket.
#[derive(Clone, Copy, Default)]
pub struct Hand {
    pub fingerprint: Fingerprint,
    pub bucket: u32,
}

/// The number of the pile for all seams.
pub const SEAMS: usize = MAX_REGIONS;

/// Hands in a pile for each region, and one for the seams. Each pile keeps their order.
pub struct Piles {
    hands: Vec<Hand>,
    starts: [usize; SEAMS + 2],
}

impl Piles {
    pub fn of(unsorted: &[Hand], shape: &Shape) -> Result<Self, Error> {
        let shift = shape.region_len.trailing_zeros();
        let pile_for = |&Hand { bucket, .. }: &Hand| {
            let is_in_seam = (bucket + SEAM) >> shift != bucket >> shift;
            select_unpredictable(is_in_seam, SEAMS, (bucket >> shift) as usize % MAX_REGIONS)
        };
        let mut starts = [0; SEAMS + 2];
        for hand in unsorted {
            starts[pile_for(hand)] += 1;
        }
        let mut start = 0;
        for count in &mut starts {
            start += mem::replace(count, start);
        }
        let (mut hands, mut next) = (Vec::new(), starts);
        reserve(&mut hands, unsorted.len())?;
        hands.resize(unsorted.len(), Hand::default());
        for hand in unsorted {
            let next = &mut next[pile_for(hand)];
            hands[*next] = *hand;
            *next += 1;
        }
        Ok(Self { hands, starts })
    }

    pub fn pile(&self, number: usize) -> &[Hand] {
        &self.hands[self.starts[number]..self.starts[number + 1]]
    }

    pub fn all(&self) -> &[Hand] {
        &self.hands
    }
}

/// The hands that go to one side of the table.
#[derive(Default)]
pub struct Side(Vec<Piles>);

impl Side {
    pub fn add(&mut self, piles: Piles) -> Result<(), Error> {
        reserve(&mut self.0, 1).map(|()| self.0.push(piles))
    }

    pub fn piles(&self) -> impl Iterator<Item = &Piles> + Clone {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.piles().map(|piles| piles.hands.len()).sum()
    }
}
