//! Doubles a table without its keys. `scheme::growing` has the arithmetic.

use core::hint::select_unpredictable;
use core::ops::Range;

use crate::bucket::{Bucket, EMPTY};
use crate::dispatch::with_vector_engine;
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Growing, Locator, Rules};
use crate::{
    Allocate, Error, Filter, Image, Layout, Params, Placement, SLOTS, Scheme, Storage, StorageMut,
};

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
        // In runs, so that each side is compiled for its own layout and not for every pair.
        let mut run = [[EMPTY; SLOTS]; 64];
        for start in (0..shape.buckets).step_by(run.len()) {
            let indices = start..shape.buckets.min(start + run.len() as u32);
            let (old, new, run, read) = (&*self, &mut doubled, &mut run, indices.clone());
            let residents = &mut *run;
            with_vector_engine!(old.reach, |engine| {
                for (index, residents) in read.zip(residents) {
                    *residents = engine.bucket(index).fingerprints();
                }
            });
            doubled.len +=
                with_vector_engine!(new.reach_mut, |engine| engine.take_in(indices, run, growing));
        }
        *self = Self { kicks_withheld: self.kicks_withheld, ..doubled };
        Ok(())
    }
}

impl<C: Codec, R: Rules> Engine<&mut [u8], C, R> {
    /// Deals the residents of each old bucket to the two empty ones that replace it, so all fit and
    /// none is kicked. Returns how many there were.
    #[inline(always)]
    fn take_in(self, old: Range<u32>, residents: &[[u32; SLOTS]], growing: Growing) -> usize {
        let (lanes, mut len) = (self.codec.lanes(), 0);
        for (index, residents) in old.zip(residents) {
            let mut halves = [[EMPTY; SLOTS]; 2];
            for &resident in residents {
                let (fingerprint, is_upper) = growing.split(index, resident);
                let is_stored = fingerprint != EMPTY;
                for (half, takes_it) in halves.iter_mut().zip([!is_upper, is_upper]) {
                    let pushed = [fingerprint, half[0], half[1], half[2]];
                    *half = select_unpredictable(takes_it & is_stored, pushed, *half);
                }
                len += usize::from(is_stored);
            }
            self.memory.flip(
                self.codec,
                2 * index,
                self.codec.encode(Bucket::new(halves[0], lanes)),
            );
            self.memory.flip(
                self.codec,
                2 * index + 1,
                self.codec.encode(Bucket::new(halves[1], lanes)),
            );
        }
        len
    }
}
