//! The exact union of any number of filters, whose table is built once.

use super::{ExactFilter, KeySet};
use crate::{Error, Params};

/// The keys of several filters, from [`ExactFilter::merging`].
#[derive(Debug)]
pub struct Union {
    pub(super) params: Params,
    pub(super) keys: KeySet,
    pub(super) fixed: bool,
}

impl Union {
    /// Adds the keys of another filter.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if its hasher, key mode or seed differs, and [`Error::OutOfMemory`].
    pub fn with(mut self, other: ExactFilter) -> Result<Self, Error> {
        if !self.fixed {
            self.params.bits = self.params.bits.max(other.params().bits);
        }
        let mut new = other.keys;
        new.subtract(&self.keys)?;
        self.keys.absorb(&new)?;
        Ok(self)
    }

    /// The smallest filter of all the keys, with the widest of the fingerprints. If the first
    /// filter was fixed, it has the parameters of that one.
    ///
    /// # Errors
    ///
    /// As for [`ExactFilter::build`] or [`ExactFilter::build_fixed`].
    pub fn build(self) -> Result<ExactFilter, Error> {
        if self.fixed {
            ExactFilter::build_fixed(self.params, self.keys)
        } else {
            ExactFilter::build(Params { buckets: 0, ..self.params }, self.keys)
        }
    }
}
