//! A filter that knows which keys it holds.

use std::ops::Deref;

use super::digest::Hashing;
use super::{KeySet, Union};
use crate::{Error, Field, Filter, Full, HeapFilter, Params, Placement, buckets_for, keys_for};

/// How often a table that turns out too small is tried again a little larger. Only keys that were
/// crafted to collide get through all of them.
const RETRIES: usize = 8;

/// A filter and its ledger. It dereferences to a [`HeapFilter`], for lookups.
///
/// Updates take it by value, so that nobody sees one that is half done.
#[derive(Clone, Debug)]
pub struct ExactFilter {
    pub(super) table: HeapFilter,
    pub(super) keys: KeySet,
    pub(super) fixed: bool,
}

impl ExactFilter {
    /// A filter of `keys`, with at least the buckets of `params` and more if the keys need them.
    /// The same keys and parameters give the same bytes.
    ///
    /// # Errors
    ///
    /// Those of [`build_fixed`](Self::build_fixed), but [`Error::Full`] only for keys that were
    /// crafted to collide.
    pub fn build(mut params: Params, keys: KeySet) -> Result<Self, Error> {
        params.buckets = params.buckets.max(buckets_for(keys.len()));
        let mut retries = 0..RETRIES;
        loop {
            match table_of(params, &keys) {
                Err(Error::Full(_)) if retries.next().is_some() => {
                    params.buckets += params.buckets.div_ceil(256) * 2;
                }
                table => return Ok(Self { table: table?, keys, fixed: false }),
            }
        }
    }

    /// A filter of `keys` with exactly these parameters, which it keeps.
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if the keys do not fit, [`Error::Mismatch`] if they were hashed for other
    /// parameters or the placement is not the standard one, and those of
    /// [`HeapFilter::from_params`].
    pub fn build_fixed(params: Params, keys: KeySet) -> Result<Self, Error> {
        Ok(Self { table: table_of(params, &keys)?, keys, fixed: true })
    }

    /// Whether a full table is an error, and not a reason to build a larger one.
    pub fn is_fixed(&self) -> bool {
        self.fixed
    }

    /// Sets [`is_fixed`](Self::is_fixed).
    pub fn set_fixed(&mut self, fixed: bool) {
        self.fixed = fixed;
    }

    /// Adds the keys that are new, and counts them. Unless the filter is fixed, a table without
    /// room is rebuilt a fifth larger than it must be, with the same fingerprint width.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), or [`build_fixed`](Self::build_fixed) if it is fixed.
    pub fn insert_all(mut self, mut new: KeySet) -> Result<(Self, usize), Error> {
        new.subtract(&self.keys)?;
        let (params, added) = (self.params(), new.len());
        if added == 0 {
            return Ok((self, 0));
        }
        self.keys.absorb(&new)?;
        let len = self.keys.len();
        // Past this length a table may still take keys, but not at the error rate it was made for.
        if self.fixed || len <= keys_for(params.buckets) {
            match insert(&mut self.table, &new) {
                Ok(()) => return Ok((self, added)),
                Err(full) if self.fixed => return Err(full.into()),
                Err(_) => {}
            }
        }
        drop((self.table, new));
        let buckets = buckets_for(len + len / 5);
        Ok((Self::build(Params { buckets, ..params }, self.keys)?, added))
    }

    /// Removes those of the keys that it holds, and counts them. The table keeps its size.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if the keys were hashed for other parameters.
    pub fn remove_all(mut self, mut gone: KeySet) -> Result<(Self, usize), Error> {
        gone.intersect(&self.keys)?;
        self.keys.subtract(&gone)?;
        if remove(&mut self.table, &gone) != gone.len() {
            // Only a ledger that was made to pass for this filter's has keys that it lacks.
            return Err(Error::Mismatch(Field::Table));
        }
        Ok((self, gone.len()))
    }

    /// Starts a union with other filters.
    pub fn merging(self) -> Union {
        Union { params: self.params(), keys: self.keys, fixed: self.fixed }
    }

    /// The filter without its ledger.
    pub fn into_filter(self) -> HeapFilter {
        self.table
    }
}

impl Deref for ExactFilter {
    type Target = HeapFilter;

    fn deref(&self) -> &HeapFilter {
        &self.table
    }
}

fn table_of(params: Params, keys: &KeySet) -> Result<HeapFilter, Error> {
    Hashing::of(params).ensure_same(keys.hashing)?;
    if params.placement != Placement::Standard {
        return Err(Error::Mismatch(Field::Placement));
    }
    match Filter::from_keys(params, keys.shards.iter().flatten()) {
        // Inserts take another way, and if that fails too, they say why.
        Err(Error::Full(_)) => {
            let mut table = HeapFilter::from_params(params)?;
            insert(&mut table, keys)?;
            Ok(table)
        }
        table => table.map(HeapFilter),
    }
}

/// Stops soon after the first key that does not fit, as each of those costs 500 kicks.
pub(super) fn insert(table: &mut HeapFilter, keys: &KeySet) -> Result<(), Full> {
    if keys.len() > table.capacity() - table.len() {
        return Err(Full::Crowded);
    }
    keys.shards.iter().flat_map(|shard| shard.chunks(8192)).try_for_each(|run| {
        let mut outcome = Ok(());
        table.insert_many(run, |_, result| outcome = outcome.and(result));
        outcome
    })
}

pub(super) fn remove(table: &mut HeapFilter, keys: &KeySet) -> usize {
    keys.shards.iter().map(|shard| table.remove_many(shard, |_, _| {})).sum()
}
