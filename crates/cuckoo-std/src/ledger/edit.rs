//! An exact change to a filter, whether its keys are in memory or in files.

use super::keys::{Combined, Hashing, Keep, Sorted, Tally};
use super::table::{self, Terms};
use crate::{Error, Field, HeapFilter, Params, buckets_for, keys_for};

/// What is to become of the keys that are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Add,
    Remove,
    /// They are to be all that the filter holds.
    Sync,
}

/// A set with what is known about it.
pub struct Counted<'a, S> {
    pub keys: &'a S,
    pub hashing: Hashing,
    pub tally: Tally,
}

/// A change that has been worked out, and not yet made.
pub struct Edit<'a, H, G> {
    verb: Verb,
    held: &'a H,
    given: &'a G,
    /// The filter's, with the kind that finds the keys afterwards.
    pub params: Params,
    pub came: Tally,
    pub went: Tally,
    pub after: Tally,
}

impl<'a, H: Sorted, G: Sorted<Error = H::Error>> Edit<'a, H, G> {
    /// Compares the keys that a filter with these parameters holds with those that are given.
    pub fn new(
        verb: Verb,
        params: Params,
        held: Counted<'a, H>,
        given: Counted<'a, G>,
    ) -> Result<Self, H::Error> {
        given.hashing.ensure_suits(params)?;
        let both = Combined { left: held.keys, right: given.keys, keep: Keep::SHARED };
        let (shared, none) = (both.count(held.hashing)?, Tally::default());
        let (came, went) = match verb {
            Verb::Add => (given.tally - shared, none),
            Verb::Remove => (none, shared),
            Verb::Sync => (given.tally - shared, held.tally - shared),
        };
        let params = match verb {
            // Probes for keys that went would only add to the error rate.
            Verb::Sync if given.hashing.has_echoes() => {
                Params { detail: given.hashing.detail, ..given.hashing.admit_to(params)? }
            }
            _ if came.keys > 0 => given.hashing.admit_to(params)?,
            _ => params,
        };
        let after = held.tally + came - went;
        Ok(Self { verb, held: held.keys, given: given.keys, params, came, went, after })
    }

    /// The keys that the filter holds afterwards.
    pub fn result(&self) -> Combined<'a, H, G> {
        self.keys(match self.verb {
            Verb::Add => Keep::EITHER,
            Verb::Remove => Keep::LEFT_ONLY,
            Verb::Sync => Keep::RIGHT,
        })
    }

    /// Changes the table in place, so that few of its bytes differ. If it has no room or is too
    /// narrow, and is not fixed, it is dropped and built anew.
    pub fn apply(&self, mut table: HeapFilter, terms: Terms) -> Result<HeapFilter, H::Error> {
        let (mut params, len) = (self.params, self.after.keys);
        let may_rebuild = !terms.fixed && self.came.keys > 0;
        // Past this length a table may still take keys, but not at the error rate it was made for.
        let mut has_room = !may_rebuild || len <= keys_for(params.buckets).max(table.len());
        if has_room && (!may_rebuild || terms.widen(params)? == params) {
            table.set_kind(params.key_mode, params.detail)?;
            // First, because a table that was built to size has room only once keys have gone.
            self.remove_from(&mut table)?;
            let came = self.keys(Keep::RIGHT_ONLY);
            if self.came.keys == 0 {
                return Ok(table);
            }
            match table::insert(&mut table, &came, self.came.keys)? {
                Ok(()) => return Ok(table),
                Err(full) if terms.fixed => return Err(Error::Full(full).into()),
                Err(_) => has_room = false,
            }
        }
        drop(table);
        if !has_room {
            params.buckets = params.buckets.max(buckets_for(len + len / 5));
        }
        table::build(params, terms, &self.result(), len)
    }

    fn remove_from(&self, table: &mut HeapFilter) -> Result<(), H::Error> {
        let went = self.keys(if self.verb == Verb::Sync { Keep::LEFT_ONLY } else { Keep::SHARED });
        if self.went.keys > 0 && table::remove(table, &went)? != self.went.keys {
            // Only a ledger that was made to pass for this filter's has keys that it lacks.
            return Err(Error::Mismatch(Field::Table).into());
        }
        Ok(())
    }

    fn keys(&self, keep: Keep) -> Combined<'a, H, G> {
        Combined { left: self.held, right: self.given, keep }
    }
}

/// Adds or removes a copy of each key, which is all that can be done without a ledger. Also counts
/// the keys that it added or removed.
pub fn edit_bare<S: Sorted>(
    verb: Verb,
    mut table: HeapFilter,
    given: Counted<S>,
) -> Result<(HeapFilter, usize), S::Error> {
    let Counted { keys, hashing, tally } = given;
    hashing.ensure_suits(table.params())?;
    if verb == Verb::Remove {
        return table::remove(&mut table, keys).map(|removed| (table, removed));
    }
    Ok((table::insert_copies(table, hashing, keys, tally.keys)?, tally.keys))
}

/// The parameters of the union of two filters, but for its size: those of `ours`, with a kind that
/// finds the keys of both, and the wider fingerprints unless `ours` is fixed.
pub fn unite(ours: Params, terms: Terms, theirs: Params) -> Result<Params, Error> {
    ours.ensure_same(&Params { hasher: theirs.hasher, seed: theirs.seed, ..ours })?;
    let bits = if terms.fixed { ours.bits } else { ours.bits.max(theirs.bits) };
    Ok(Params { bits, ..crate::kind::unite(&ours, &theirs)? })
}
