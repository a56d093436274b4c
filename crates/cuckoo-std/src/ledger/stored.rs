//! A filter as it is found in a file: with a ledger or without.

use std::ops::Deref;

use super::digest::Hashing;
use super::{ExactFilter, KeySet, exact};
use crate::{Error, GrowableFilter, HeapFilter, Placement};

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
    /// grows only if it is a [`GrowableFilter`].
    ///
    /// # Errors
    ///
    /// Also [`Error::Full`] or [`Error::GrowthLimit`] if a bare filter has no room.
    pub fn insert_all(self, keys: KeySet) -> Result<(Self, usize), Error> {
        Hashing::of(self.params()).ensure_same(keys.hashing)?;
        match self {
            Self::Exact(exact) => exact.insert_all(keys).map(|(exact, n)| (Self::Exact(exact), n)),
            Self::Bare(table) => Ok((Self::Bare(insert_copies(table, &keys)?), keys.len())),
        }
    }

    /// See [`ExactFilter::remove_all`]. A bare filter loses a copy of every key that it answers
    /// MAYBE for, so a key that was never added can erase another.
    ///
    /// # Errors
    ///
    /// As for [`ExactFilter::remove_all`].
    pub fn remove_all(self, keys: KeySet) -> Result<(Self, usize), Error> {
        Hashing::of(self.params()).ensure_same(keys.hashing)?;
        match self {
            Self::Exact(exact) => exact.remove_all(keys).map(|(exact, n)| (Self::Exact(exact), n)),
            Self::Bare(mut table) => {
                let removed = exact::remove(&mut table, &keys);
                Ok((Self::Bare(table), removed))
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

fn insert_copies(mut table: HeapFilter, keys: &KeySet) -> Result<HeapFilter, Error> {
    if !matches!(table.params().placement, Placement::Growing { .. }) {
        exact::insert(&mut table, keys)?;
        return Ok(table);
    }
    // Sorted keys would crowd one end of a table that has yet to grow, so it grows first.
    let mut growable = GrowableFilter::try_from(table)?;
    // The last size holds a few more keys than it promises, so only an insert can tell.
    growable.reserve(keys.len().min(growable.max_capacity().saturating_sub(growable.len())))?;
    keys.shards.iter().flatten().try_for_each(|digest| growable.insert(digest))?;
    Ok(growable.into())
}
