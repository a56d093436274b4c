//! Doubles a table without its keys. `scheme::growing` has the arithmetic.

use core::hint::select_unpredictable;
use core::ops::Range;

use crate::bucket::{Bucket, EMPTY, Fingerprint};
use crate::dispatch::with_vector_engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Growing, Locator};
use crate::{
    Allocate, Error, Filter, Image, Layout, Params, Placement, SLOTS, Scheme, Storage, StorageMut,
};

/// Buckets are taken in runs, so that each side is compiled for its own layout and not for every
/// pair of layouts.
const RUN: usize = 64;

/// The fingerprints of a run, by slot and then by bucket, so that the work on them vectorises.
type Run = [[Fingerprint; RUN]; SLOTS];

impl<B: Allocate, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// Doubles a filter with [`Placement::Growing`]. Every answer stays as it was.
    ///
    /// # Errors
    ///
    /// [`Error::GrowthLimit`], [`Error::TooLarge`], [`Error::OutOfMemory`], or
    /// [`Error::Mismatch`] for a fixed layout. The filter is then unchanged.
    pub fn double(&mut self) -> Result<(), Error> {
        let (params, Locator { shape, .. }) = (self.params(), self.locator());
        let Placement::Growing { doublings, doublings_left: left @ 1.. } = params.placement else {
            return Err(Error::GrowthLimit);
        };
        let mut doubled = Self::allocate(Params {
            buckets: params.buckets.saturating_mul(2),
            bits: params.bits - 1,
            placement: Placement::Growing { doublings: doublings + 1, doublings_left: left - 1 },
            ..params
        })?;
        let growing = Growing::new(doublings, left, shape);
        for start in (0..shape.buckets).step_by(RUN) {
            let old = start..shape.buckets.min(start + RUN as u32);
            let mut halves = [[[EMPTY; RUN]; SLOTS]; 2];
            self.split(old.clone(), growing, &mut halves);
            doubled.store(old, &halves);
        }
        *self = Self { kicks_withheld: self.kicks_withheld, ..doubled };
        Ok(())
    }

    /// Deals the residents of each bucket to the two that replace it, so all fit and none is kicked.
    fn split(&self, old: Range<u32>, growing: Growing, halves: &mut [Run; 2]) {
        with_vector_engine!(self.reach, |engine| {
            let mut run: Run = [[EMPTY; RUN]; SLOTS];
            for (i, index) in (0..RUN).zip(old.clone()) {
                [run[0][i], run[1][i], run[2][i], run[3][i]] = engine.bucket(index).fingerprints();
            }
            for residents in &run {
                for i in 0..RUN {
                    let (fingerprint, is_upper) = growing.split(old.start + i as u32, residents[i]);
                    push_if(&mut halves[0], i, fingerprint, !is_upper & (fingerprint != EMPTY));
                    push_if(&mut halves[1], i, fingerprint, is_upper & (fingerprint != EMPTY));
                }
            }
        });
    }

    /// Fills the empty buckets that replace the `old` ones.
    fn store(&mut self, old: Range<u32>, halves: &[Run; 2]) {
        let filter = &mut *self;
        self.len += with_vector_engine!(filter.reach_mut, |engine| {
            // Neighbours' windows overlap, and a load that overlaps the last store must wait for it.
            for (half, [a, b, c, d]) in (0..).zip(halves) {
                for (i, index) in (0..RUN).zip(old.clone()) {
                    let bucket = Bucket::new([a[i], b[i], c[i], d[i]], engine.codec.lanes());
                    engine.memory.flip(engine.codec, 2 * index + half, engine.codec.encode(bucket));
                }
            }
            // Counted anew: a forged image can have fingerprints of which a doubling leaves nothing.
            let slots = halves.as_flattened().as_flattened();
            slots.iter().map(|&slot| u32::from(slot != EMPTY)).sum::<u32>() as usize
        });
    }
}

/// Puts a fingerprint at the front of bucket `i`, without a branch.
#[inline(always)]
fn push_if(run: &mut Run, i: usize, fingerprint: Fingerprint, condition: bool) {
    let mut pushed = fingerprint;
    for slots in run {
        let resident = slots[i];
        slots[i] = select_unpredictable(condition, pushed, resident);
        pushed = resident;
    }
}
