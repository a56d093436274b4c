//! Merges filters without their keys.

use crate::bucket::EMPTY;
use crate::scheme::{Locator, Rules};
use crate::{
    Allocate, CuckooFilter, Error, Filter, FixedLayout, FixedScheme, Full, Image, Layout, Scheme,
    Spot, Storage, StorageMut,
};

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> CuckooFilter<BUCKETS, L, S> {
    /// Adds every key of `other`, or on an error none. Keys that are in both get two copies.
    ///
    /// It works on a copy of the filter, which is on the stack.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the parameters are equal, and [`Error::Full`].
    pub fn merge(
        &mut self,
        other: &Filter<impl Storage, impl Layout, impl Scheme>,
    ) -> Result<(), Error> {
        *self = self.clone().union(other)?;
        Ok(())
    }
}

impl<B: Allocate, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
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
}

impl<T: StorageMut, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Takes the filter by value, so that nobody sees one that is half merged.
    fn union(
        mut self,
        other: &Filter<impl Storage, impl Layout, impl Scheme>,
    ) -> Result<Self, Error> {
        self.params().ensure_same(&other.params())?;
        if other.len > self.capacity() - self.len {
            return Err(Full::Crowded.into());
        }
        let Locator { rules, shape, .. } = self.locator();
        let spots = other.buckets().zip(0..).flat_map(|(residents, first)| {
            residents.into_iter().filter(|&resident| resident != EMPTY).map(move |fingerprint| {
                let second = rules.placement().alternate(first, fingerprint, shape);
                Spot { fingerprint, first, second }
            })
        });
        self.insert_spots(spots)?;
        Ok(self)
    }
}
