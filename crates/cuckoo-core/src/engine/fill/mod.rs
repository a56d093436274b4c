//! Fills a new table from all of its keys at once.
//!
//! An insert must finish one kick before the next, so that it can roll back. A new table is thrown
//! away if it fails, so here many fingerprints are in hand at once:
//!
//! 1. A *sweep* puts ascending keys in their first buckets, in the order of the table. About one in
//!    six finds that full, and becomes a *hand* on its way to its other bucket.
//! 2. A *round* moves hands one step: into a free slot, or into that of a victim, which is the next
//!    hand. Rounds go on until no hand is left.
//!
//! Cores do both side by side, each in its own *regions* of the table. One of a key's buckets is
//! even and the other odd, and a round moves only the hands that go to one of those *sides*. Their
//! victims' refuges are then all on the side that does not change. So no region depends on what
//! another does meanwhile, and the bytes do not depend on the number of cores.

mod cores;
mod hands;
mod region;
mod step;
mod sweep;

use alloc::vec::Vec;
use core::mem;

use cores::on_every_core;
use hands::{Piles, SEAMS, Side};
use region::{Shape, Table};

use crate::geometry::Geometry;
use crate::{Error, Full, MAX_KICKS, Params};

/// Keys are swept this many at a time.
const WAVE: usize = 1 << 21;

/// Rounds come between two sweeps once this many are in hand, which bounds their memory.
const MAX_HANDS: usize = 1 << 21;

/// A round of fewer hands is done before threads would have started.
const MIN_SPREAD: usize = 1 << 14;

/// Late kicks look further ahead than a region can see.
const MAX_SPREAD_KICK: u16 = 100;

/// A table that is being filled.
pub struct Fill<'a> {
    table: Table<'a>,
    /// The hands that go to even buckets, and those that go to odd ones.
    sides: [Side; 2],
}

impl<'a> Fill<'a> {
    /// For the empty image of a filter with these parameters.
    pub fn new(image: &'a mut [u8], params: &Params) -> Result<Self, Error> {
        Ok(Self { table: Table::new(image, Shape::of(params)?)?, sides: Default::default() })
    }

    /// Stores every key, and counts them.
    pub fn run<K: Sync>(
        mut self,
        mut parts: impl Iterator<Item: AsRef<[K]>>,
        hash: impl Fn(&K) -> u64 + Sync,
    ) -> Result<usize, Error> {
        // The parts in hand, of which the first may have had keys in the last wave.
        let (mut held, mut used, mut len) = (Vec::new(), 0, 0);
        loop {
            let mut end = held.iter().map(|part| AsRef::<[K]>::as_ref(part).len()).sum::<usize>();
            while end < used + WAVE {
                let Some(part) = parts.next() else { break };
                end += part.as_ref().len();
                reserve(&mut held, 1)?;
                held.push(part);
            }
            // Cut by a count, so that the bytes do not depend on where parts end.
            let beyond = end.saturating_sub(used + WAVE);
            let mut wave: Vec<&[K]> = held.iter().map(AsRef::as_ref).collect();
            let Some(last) = wave.last_mut() else { break };
            *last = &last[..last.len() - beyond];
            let next_used = last.len();
            wave[0] = &wave[0][used..];
            self.sweep(&wave, &hash)?;
            len += end - used - beyond;
            if end < used + WAVE {
                break;
            }
            held.drain(..held.len() - 1);
            used = next_used;
            if self.in_hand() >= MAX_HANDS {
                self.settle()?;
            }
        }
        self.settle().map(|()| len)
    }

    fn sweep<K: Sync>(
        &mut self,
        wave: &[&[K]],
        hash: &(impl Fn(&K) -> u64 + Sync),
    ) -> Result<(), Error> {
        let shape = self.table.shape;
        let first_bucket = |key: &K| shape.geometry.locate(hash(key)).first;
        // Each region takes the keys up to its end, and the last all that are left. So each key
        // goes to one, even if they are out of order.
        let (mut rest, mut jobs) = (wave.to_vec(), Vec::new());
        for region in self.table.regions() {
            let is_ours =
                |key: &K| first_bucket(key) / shape.region_len <= region.start / shape.region_len;
            let keys = rest.iter_mut().filter_map(|part| {
                let ours;
                (ours, *part) = part.split_at(part.partition_point(is_ours));
                (!ours.is_empty()).then_some(ours)
            });
            let keys: Vec<_> = keys.collect();
            if !keys.is_empty() {
                jobs.push((region, keys));
            }
        }
        let overflows = on_every_core(jobs, |(region, keys)| {
            let mut sweep = sweep::Sweep::new(region);
            keys.iter().try_for_each(|keys| sweep.extend(keys.iter().map(hash)))?;
            sweep.finish()
        });
        for overflow in overflows {
            self.sides.iter_mut().zip(overflow?).try_for_each(|(side, piles)| side.add(piles))?;
        }
        Ok(())
    }

    /// Puts every hand in the table.
    fn settle(&mut self) -> Result<(), Error> {
        let mut kicks = 0..=MAX_KICKS;
        while self.in_hand() > 0 {
            self.round(kicks.next().ok_or(Full::Crowded)?)?;
        }
        Ok(())
    }

    fn round(&mut self, kick: u16) -> Result<(), Error> {
        let side = usize::from(kick % 2);
        let (hands, next) = (mem::take(&mut self.sides[side]), &mut self.sides[1 - side]);
        if hands.len() < MIN_SPREAD || kick >= MAX_SPREAD_KICK {
            return next.add(self.table.whole(side).step(hands.piles().map(Piles::all), kick)?);
        }
        let regions = self.table.regions_on(side).enumerate().collect();
        let victims = on_every_core(regions, |(number, region)| {
            region.step(hands.piles().map(|piles| piles.pile(number)), kick)
        });
        victims.into_iter().try_for_each(|piles| next.add(piles?))?;
        next.add(self.table.whole(side).step(hands.piles().map(|piles| piles.pile(SEAMS)), kick)?)
    }

    fn in_hand(&self) -> usize {
        self.sides.iter().map(Side::len).sum()
    }
}

/// Makes room for `more` items, or fails where a `Vec` would abort.
fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    items.try_reserve(more).map_err(|_| Error::OutOfMemory(more.saturating_mul(size_of::<T>())))
}
