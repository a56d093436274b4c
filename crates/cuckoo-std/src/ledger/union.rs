//! The exact union of any number of filters, whose table is built once.

use super::edit::{Edit, Verb, unite};
use super::exact::counted;
use super::keys::{Combined, Hashing, Keep};
use super::table::{self, Terms};
use super::{ExactFilter, KeySet, Refused};
use crate::{Error, Params};

/// The keys of several filters, from [`ExactFilter::merging`].
#[derive(Debug)]
pub struct Union {
    first: ExactFilter,
    /// The keys of the other filters.
    others: KeySet,
    params: Params,
    terms: Terms,
}

impl Union {
    pub(super) fn of(first: ExactFilter) -> Self {
        let (params, terms) = (first.params(), first.terms);
        Self { first, others: KeySet::empty(Hashing::of(params)), params, terms }
    }

    /// Adds the keys of another filter.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if its hasher, key mode or seed differs, and [`Error::OutOfMemory`].
    pub fn with(self, other: ExactFilter) -> Result<Self, Refused<(Self, ExactFilter)>> {
        let united = unite(self.params, self.terms, other.params()).and_then(|params| {
            let both = Combined { left: &self.others, right: &other.keys, keep: Keep::EITHER };
            Ok((params, KeySet::copy_of(Hashing::of(self.first.params()), &both)?))
        });
        match united {
            Ok((params, others)) => {
                Ok(Self { others, params, terms: self.terms.strictest(other.terms), ..self })
            }
            Err(error) => Err(Refused::new(error, (self, other))),
        }
    }

    /// Lets the union outgrow a first filter that is fixed.
    #[must_use]
    pub fn unfixed(mut self) -> Self {
        self.terms.fixed = false;
        self
    }

    /// The smallest filter of all the keys, with the widest of the fingerprints. If the first
    /// filter is fixed, it is that one with the other keys added.
    ///
    /// # Errors
    ///
    /// As for [`ExactFilter::insert_all`].
    pub fn build(self) -> Result<ExactFilter, Refused<Self>> {
        Refused::unless(self, Self::filter)
    }

    /// The first filter, as it was.
    pub fn into_first(self) -> ExactFilter {
        self.first
    }

    fn filter(&self) -> Result<ExactFilter, Error> {
        let Self { first, others, params, terms } = self;
        let mut edit = Edit::new(Verb::Add, first.params(), counted(&first.keys), counted(others))?;
        edit.params = *params;
        if terms.fixed {
            return first.after(&edit);
        }
        let keys = KeySet::copy_of(Hashing::of(*params), &edit.result())?;
        let table = table::build(Params { buckets: 0, ..*params }, *terms, &keys, keys.len())?;
        Ok(ExactFilter { table, keys, terms: *terms })
    }
}
