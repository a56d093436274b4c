//! The exact union of stores.

use same_file::is_same_file;

use super::change::counted;
use super::{Draft, Recipe, Store, Turn};
use crate::ledger::edit::{Edit, Verb, unite};
use crate::ledger::keys::{Hashing, Runs, Scratch};
use crate::ledger::{Spooled, StoreError};
use crate::{Error, Params};

/// More ledgers than this are copied into one file, as a process can keep only so many open.
const MAX_OPEN: usize = 100;

impl Turn<'_> {
    /// The smallest filter of the keys of `first` and `others`, at the lowest of their error rates.
    ///
    /// This store may be among them. If it is fixed, it then keeps its table and gains their keys.
    ///
    /// # Errors
    ///
    /// If one cannot be loaded or has no ledger, [`StoreError::Unmergeable`], and those of
    /// [`add`](Self::add).
    pub fn merge(&self, first: &Store, others: &[Store]) -> Result<Draft<'_>, StoreError> {
        let is_own =
            |store: &Store| is_same_file(&store.filter, &self.store.filter).unwrap_or(false);
        let inputs = || [first].into_iter().chain(others);
        let own = inputs().position(is_own);
        let base = if own.is_some() { self.store } else { first };
        let (table, ledger) = base.load_exact()?;
        let (mut params, mut terms) = (table.params(), ledger.header.terms());
        terms.fixed &= own.is_some();
        // Its table is loaded again if it is needed, so that only one is in memory at a time.
        drop(table);

        let mut keys = if terms.fixed { Runs::default() } else { ledger.keys };
        for (_, other) in inputs().enumerate().filter(|&(index, _)| index != own.unwrap_or(0)) {
            let (_, theirs) = other.load_exact()?;
            params = unite(params, terms, theirs.header.filter.params).map_err(|e| match e {
                Error::Mismatch(field) => {
                    StoreError::Unmergeable(base.filter.clone(), other.filter.clone(), field)
                }
                error => error.into(),
            })?;
            terms = terms.strictest(theirs.header.terms());
            keys.append(theirs.keys);
            if keys.len() == MAX_OPEN {
                let mut scratch = Scratch::beside(&self.store.filter)?;
                scratch.write(&keys)?;
                keys = scratch.into_runs();
            }
        }

        if terms.fixed {
            // A new table of this size might not take even the keys that this one holds.
            let (table, ledger) = base.load_exact()?;
            let keys = Spooled::on_disk(ledger.hashing(), keys)?;
            let mut edit = Edit::new(Verb::Add, table.params(), ledger.counted(), counted(&keys))?;
            edit.params = params;
            return self.apply(&edit, table, &ledger, &keys);
        }
        let mut recipe = Recipe::new(Params { buckets: 0, ..params });
        if own.is_some() {
            recipe.trailer = self.kept_trailer();
        }
        self.build_on(terms, recipe, Spooled::on_disk(Hashing::of(params), keys)?)
    }
}
