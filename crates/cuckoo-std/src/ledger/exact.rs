//! A filter that knows which keys it holds.

use std::ops::Deref;

use super::edit::{Counted, Edit, Verb};
use super::keys::Hashing;
use super::table::{self, Terms};
use super::{KeySet, Refused, Union};
use crate::{Error, HeapFilter, Params};

/// A filter and its ledger. It dereferences to a [`HeapFilter`], for lookups.
///
/// An update is all or nothing. It works on a copy, and one that fails hands the filter back:
///
/// ```
/// use cuckoo_std::Params;
/// use cuckoo_std::ledger::{ExactFilter, KeySet};
///
/// let params = Params::new(2, 13);
/// let tiny = ExactFilter::build_fixed(params, KeySet::of(params, &["tulip"])?)?;
/// let many: Vec<_> = (0..100).map(|n| n.to_string()).collect();
/// let tiny = tiny.insert_all(KeySet::of(params, &many)?).unwrap_err().into_inner();
/// assert!(tiny.contains("tulip") && tiny.len() == 1);
/// # Ok::<(), cuckoo_std::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactFilter {
    pub(super) table: HeapFilter,
    pub(super) keys: KeySet,
    pub(super) terms: Terms,
}

impl ExactFilter {
    /// A filter of `keys`, with at least the buckets of `params` and more if the keys need them.
    /// The same keys and parameters give the same bytes.
    ///
    /// # Errors
    ///
    /// Those of [`build_fixed`](Self::build_fixed), but [`Error::Full`] only for keys that were
    /// crafted to collide.
    pub fn build(params: Params, keys: KeySet) -> Result<Self, Error> {
        keys.hashing.ensure_suits(params)?;
        let table = table::build(params, Terms::new(false, None), &keys, keys.len())?;
        Ok(Self { terms: Terms::implied_by(table.params(), false), table, keys })
    }

    /// A filter of `keys` with exactly these parameters, which it keeps.
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if the keys do not fit, [`Error::Mismatch`] if they were hashed for other
    /// parameters or the placement is not the standard one, and those of
    /// [`HeapFilter::from_params`].
    pub fn build_fixed(params: Params, keys: KeySet) -> Result<Self, Error> {
        keys.hashing.ensure_suits(params)?;
        let table = table::fill(params, &keys, keys.len())??;
        Ok(Self { terms: Terms::implied_by(params, true), table, keys })
    }

    /// Whether a full table is an error, and not a reason to build a larger one.
    pub fn is_fixed(&self) -> bool {
        self.terms.fixed
    }

    /// Sets [`is_fixed`](Self::is_fixed).
    pub fn set_fixed(&mut self, fixed: bool) {
        self.terms.fixed = fixed;
    }

    /// Adds the keys that are new, and counts them. Unless the filter is fixed, a table without
    /// room is rebuilt a fifth larger than it must be.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), or [`build_fixed`](Self::build_fixed) if it is fixed.
    pub fn insert_all(self, new: KeySet) -> Result<(Self, usize), Refused<Self>> {
        Refused::unless(self, |filter| filter.edited(Verb::Add, &new))
    }

    /// Removes those of the keys that it holds, and counts them. The table keeps its size.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if the keys were hashed for other parameters, and
    /// [`Error::OutOfMemory`].
    pub fn remove_all(self, gone: KeySet) -> Result<(Self, usize), Refused<Self>> {
        Refused::unless(self, |filter| filter.edited(Verb::Remove, &gone))
    }

    /// Starts a union with other filters.
    pub fn merging(self) -> Union {
        Union::of(self)
    }

    /// The filter without its ledger.
    pub fn into_filter(self) -> HeapFilter {
        self.table
    }

    /// A changed copy, and how many keys differ.
    pub(super) fn edited(&self, verb: Verb, given: &KeySet) -> Result<(Self, usize), Error> {
        let edit = Edit::new(verb, self.params(), counted(&self.keys), counted(given))?;
        Ok((self.after(&edit)?, edit.came.keys + edit.went.keys))
    }

    pub(super) fn after(&self, edit: &Edit<KeySet, KeySet>) -> Result<Self, Error> {
        let table = edit.apply(self.table.try_clone()?, self.terms)?;
        let keys = KeySet::copy_of(Hashing::of(table.params()), &edit.result())?;
        Ok(Self { table, keys, terms: self.terms })
    }
}

impl Deref for ExactFilter {
    type Target = HeapFilter;

    fn deref(&self) -> &HeapFilter {
        &self.table
    }
}

pub(super) fn counted(keys: &KeySet) -> Counted<'_, KeySet> {
    Counted { keys, hashing: keys.hashing, tally: keys.tally() }
}
