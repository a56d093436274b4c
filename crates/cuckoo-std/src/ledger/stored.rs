//! A filter as it is found in a file: with a ledger or without.

use std::ops::Deref;

use super::edit::{Verb, edit_bare};
use super::exact::counted;
use super::{ExactFilter, KeySet, Refused};
use crate::{Error, HeapFilter};

/// What a [`Store`](super::Store) holds. It dereferences to a [`HeapFilter`], for lookups.
#[derive(Clone, Debug)]
pub enum Stored {
    /// A filter with its ledger.
    Exact(ExactFilter),
    /// A filter alone, such as an image from a device.
    Bare(HeapFilter),
}

impl Stored {
    /// See [`ExactFilter::insert_all`]. A bare filter takes a copy of every key, new or not, and
    /// grows only if it is a [`GrowableFilter`](crate::GrowableFilter).
    ///
    /// # Errors
    ///
    /// Also [`Error::Full`] or [`Error::GrowthLimit`] if a bare filter has no room.
    pub fn insert_all(self, keys: KeySet) -> Result<(Self, usize), Refused<Self>> {
        Refused::unless(self, |stored| stored.edited(Verb::Add, &keys))
    }

    /// See [`ExactFilter::remove_all`]. A bare filter loses a copy of every key that it answers
    /// MAYBE for, so a key that was never added can erase another.
    ///
    /// # Errors
    ///
    /// As for [`ExactFilter::remove_all`].
    pub fn remove_all(self, keys: KeySet) -> Result<(Self, usize), Refused<Self>> {
        Refused::unless(self, |stored| stored.edited(Verb::Remove, &keys))
    }

    fn edited(&self, verb: Verb, keys: &KeySet) -> Result<(Self, usize), Error> {
        match self {
            Self::Exact(exact) => exact.edited(verb, keys).map(|(e, n)| (Self::Exact(e), n)),
            Self::Bare(table) => {
                let copy = table.try_clone()?;
                let (table, changed) = edit_bare(verb, copy, counted(keys))?;
                Ok((Self::Bare(table), changed))
            }
        }
    }
}

impl Deref for Stored {
    type Target = HeapFilter;

    fn deref(&self) -> &HeapFilter {
        match self {
            Self::Exact(exact) => exact,
            Self::Bare(table) => table,
        }
    }
}
