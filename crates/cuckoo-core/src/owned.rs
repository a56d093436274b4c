//! What takes a second table: copying, merging and doubling.

use core::hint::select_unpredictable;
use core::ops::Range;

use crate::bucket::{Bucket, EMPTY};
use crate::cpu::vectorized;
use crate::engine::Engine;
use crate::filter::{no_trace, with_engine};
use crate::layout::Codec;
use crate::memory::Memory;
use crate::scheme::{Growing, Locator, Rules};
use crate::word::Word;
use crate::{
    Error, Filter, Full, Image, Layout, Params, Placement, SLOTS, Scheme, Spot, Storage, StorageMut,
};

/// A buffer that a filter can get for itself. This crate has none; `cuckoo-std` uses the heap.
pub trait Allocate: AsRef<[u8]> + AsMut<[u8]> + Sized {
    /// A buffer of `len` zero bytes, if there is room.
    fn zeroed(len: usize) -> Option<Self>;
}

impl<B: Allocate, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// An empty filter in a new buffer.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn allocate(params: Params) -> Result<Self, Error> {
        let len = params.image_len()?;
        Self::over(B::zeroed(len).ok_or(Error::OutOfMemory(len))?, &params)
    }

    /// A copy of the filter.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut storage = Self::allocate(self.params())?.storage;
        storage.memory_mut().import(self.table());
        Ok(Self { storage, ..*self })
    }

    /// Adds every key of `other`, or on an error none. Keys that are in both get two copies.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the parameters are equal, [`Error::Full`], and
    /// [`Error::OutOfMemory`], as it works on a copy of the filter.
    pub fn merge(
        &mut self,
        other: &Filter<impl Storage, impl Layout, impl Scheme>,
    ) -> Result<(), Error> {
        *self = self.try_clone()?.union(other)?;
        Ok(())
    }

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
            with_engine!(self.memory(), |engine| {
                for (index, residents) in indices.clone().zip(&mut run) {
                    *residents = engine.bucket(index).fingerprints();
                }
            });
            doubled.len += with_engine!(doubled.memory_mut(), |engine| vectorized(
                #[inline(always)]
                || engine.take_in(indices, &run, growing)
            ));
        }
        *self = Self { kicks_withheld: self.kicks_withheld, ..doubled };
        Ok(())
    }
}

impl<C: Codec, R: Rules> Engine<&mut [u8], C, R> {
    /// Deals the residents of each old bucket to the two empty ones that replace it, so all fit and
    /// none is kicked. Returns how many there were.
    #[inline(always)]
    fn take_in(mut self, old: Range<u32>, residents: &[[u32; SLOTS]], growing: Growing) -> usize {
        let (lanes, mut len) = (self.codec.lanes(), 0);
        for (index, residents) in old.zip(residents) {
            let mut halves = [C::Word::ZERO; 2];
            for &resident in residents {
                let (fingerprint, is_upper) = growing.split(index, resident);
                let is_stored = fingerprint != EMPTY;
                for (half, takes_it) in halves.iter_mut().zip([!is_upper, is_upper]) {
                    let pushed = half.shift_up(lanes.bits) | fingerprint.into();
                    *half = select_unpredictable(takes_it & is_stored, pushed, *half);
                }
                len += usize::from(is_stored);
            }
            let empty = Bucket { word: Word::ZERO, lanes };
            self.toggle(2 * index, empty, halves[0]);
            self.toggle(2 * index + 1, empty, halves[1]);
        }
        len
    }
}

impl<T: Storage, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Every stored fingerprint, behind the number of its bucket.
    fn residents(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(self.buckets())
            .flat_map(|(index, bucket)| bucket.map(|fingerprint| (index, fingerprint)))
            .filter(|&(_, fingerprint)| fingerprint != EMPTY)
    }
}

impl<T: StorageMut, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Takes the filter by value, so that nobody sees one that is half merged.
    pub(crate) fn union(
        mut self,
        other: &Filter<impl Storage, impl Layout, impl Scheme>,
    ) -> Result<Self, Error> {
        self.params().ensure_same(&other.params())?;
        if other.len > self.capacity() - self.len {
            return Err(Full::Crowded.into());
        }
        let (Locator { rules, shape, .. }, limit) = (self.locator(), self.kick_limit());
        for (first, fingerprint) in other.residents() {
            let second = rules.placement().alternate(first, fingerprint, shape);
            self.table_mut().insert_at(Spot { fingerprint, first, second }, limit, no_trace)?;
        }
        self.len += other.len;
        Ok(self)
    }
}
