//! Merges filters without their keys.

use core::borrow::Borrow;

use super::{Filter, Storage, StorageMut};
use crate::engine::CHUNK;
use crate::geometry::{EMPTY, Geometry};
use crate::{Error, Full, Scheme, Spot};

/// Any filter whose table holds still, as [`merge`](crate::CuckooFilter::merge) takes it. This
/// trait is sealed.
pub trait AnyFilter: Residents {}

impl<F: Residents> AnyFilter for F {}

pub trait Residents {
    fn inner(&self) -> &Filter<impl Storage, impl Scheme>;
}

impl<T: StorageMut, S: Scheme> Filter<T, S> {
    /// In place, so that it needs no second table. If the keys do not fit, those that did are
    /// removed again.
    pub(crate) fn merge(&mut self, other: &Filter<impl Storage, impl Scheme>) -> Result<(), Error> {
        self.params().ensure_same(&other.params())?;
        if other.len > self.slots().saturating_sub(self.len) {
            return Err(Full::Crowded.into());
        }
        let (len_before, mut spots) = (self.len, other.spots());
        let outcome = self.insert_until_full(|chunk| {
            chunk.len = 0;
            for (i, spot) in (0..CHUNK).zip(&mut spots) {
                chunk.spots.set(i, spot);
                chunk.len += 1;
            }
        });
        if outcome.is_err() {
            other.spots().take(self.len - len_before).for_each(|spot| _ = self.take(spot));
        }
        Ok(outcome?)
    }
}

impl<T: Storage, S: Scheme> Filter<T, S> {
    /// The spot of each resident.
    fn spots(&self) -> impl Iterator<Item = Spot> {
        let geometry = *self.storage.geometry().borrow();
        self.buckets().zip(0..).flat_map(move |(residents, first)| {
            residents.into_iter().filter(|&resident| resident != EMPTY).map(move |fingerprint| {
                Spot { fingerprint, first, second: geometry.refuge(first, fingerprint) }
            })
        })
    }
}
