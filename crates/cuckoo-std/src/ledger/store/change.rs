//! Builds and updates a store, in the memory of its filter and a few parts of its keys.

use super::draft::Files;
use super::{Draft, Ledger, Outcome, Turn};
use crate::ledger::edit::{Counted, Edit, Verb, edit_bare};
use crate::ledger::keys::Runs;
use crate::ledger::table::{self, Terms};
use crate::ledger::{Spooled, StoreError, threads};
use crate::paged::Trailer;
use crate::{Error, HeapFilter, Params};

/// Why a filter that may grow is full.
const COLLIDING: &str = "the keys collide, which they cannot be made to under SipHash";

/// How to build a stored filter.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The filter has at least these buckets and this width.
    pub params: Params,
    /// Whether it has exactly those buckets, so that keys which do not fit are an error.
    pub exact_size: bool,
    /// See [`ExactFilter::is_fixed`](crate::ledger::ExactFilter::is_fixed).
    pub fixed: bool,
    /// The error rate of a query, which may take wider fingerprints or be refused. A filter of
    /// domains or addresses keeps to it as later entries add to its probes.
    pub error_rate: Option<f64>,
    /// Whether to write a ledger.
    pub ledger: bool,
    /// Whether the file gets page checksums.
    pub trailer: Trailer,
}

impl Recipe {
    /// A filter with a ledger, which grows as its keys need and keeps its width.
    pub fn new(params: Params) -> Self {
        let trailer = Trailer::default();
        Self { params, exact_size: false, fixed: false, error_rate: None, ledger: true, trailer }
    }
}

impl Turn<'_> {
    /// A new filter of `keys`. The same keys and recipe give the same bytes.
    ///
    /// # Errors
    ///
    /// If the keys do not suit the recipe or do not fit, or the files cannot be written.
    pub fn build(&self, recipe: Recipe, keys: Spooled) -> Result<Draft<'_>, StoreError> {
        let terms = Terms::new(recipe.fixed, recipe.error_rate);
        self.build_on(terms, recipe, keys)
    }

    /// Adds keys, as [`Stored::insert_all`](crate::ledger::Stored::insert_all) does. A filter of
    /// domains or addresses may be rebuilt wider, to keep its error rate.
    ///
    /// # Errors
    ///
    /// If the store cannot be loaded or written, or the keys do not suit it or do not fit.
    pub fn add(&self, keys: Spooled) -> Result<Draft<'_>, StoreError> {
        self.add_or_remove(Verb::Add, &keys)
    }

    /// Removes keys, as [`Stored::remove_all`](crate::ledger::Stored::remove_all) does. That is
    /// only safe if it [has a ledger](Self::has_ledger).
    ///
    /// # Errors
    ///
    /// If the store cannot be loaded or written, or the keys do not suit it.
    pub fn remove(&self, keys: Spooled) -> Result<Draft<'_>, StoreError> {
        self.add_or_remove(Verb::Remove, &keys)
    }

    /// Makes the filter hold exactly these keys. It keeps its table if they fit that.
    ///
    /// # Errors
    ///
    /// Those of [`add`](Self::add), [`StoreError::NoLedger`], and without `force`
    /// [`StoreError::Drastic`].
    pub fn sync(&self, keys: Spooled, force: bool) -> Result<Draft<'_>, StoreError> {
        let (table, ledger) = self.store.load_exact()?;
        let edit = Edit::new(Verb::Sync, table.params(), ledger.counted(), counted(&keys))?;
        let (held, dropped) = (ledger.tally.entries, edit.went.entries);
        if dropped > held / 2 && !force {
            return Err(StoreError::Drastic { path: self.store.filter.clone(), held, dropped });
        }
        self.apply(&edit, table, &ledger, &keys)
    }

    pub(super) fn build_on(
        &self,
        terms: Terms,
        Recipe { params, exact_size, ledger, trailer, .. }: Recipe,
        keys: Spooled,
    ) -> Result<Draft<'_>, StoreError> {
        keys.hashing.ensure_suits(params)?;
        let table = if exact_size {
            let filled = table::fill(terms.widen(params)?, &keys, keys.len())?;
            let filled = filled.map_err(|full| Error::Full(full).into());
            filled.map_err(self.full("the keys do not fit the size given"))
        } else {
            table::build(params, terms, &keys, keys.len()).map_err(self.full(COLLIDING))
        }?;
        let outcome = Outcome::of(&table, keys.tally.entries, ledger);
        // Freeing the keys takes about as long as the disk does, so it starts as soon as it can.
        let (store, len) = (self.store, keys.len());
        let files = if ledger {
            let files = Files::exact(store, &table, trailer, terms.remembered(params), &keys)?;
            threads::while_dropping(len, keys, || files.synced(store))
        } else {
            threads::while_dropping(len, keys, || {
                Files::bare(store, &table, trailer)?.synced(store)
            })
        }?;
        Ok(Draft { turn: self, outcome, files: Some(files) })
    }

    pub(super) fn apply(
        &self,
        edit: &Edit<Runs, Spooled>,
        table: HeapFilter,
        ledger: &Ledger,
        keys: &Spooled,
    ) -> Result<Draft<'_>, StoreError> {
        let (before, terms) = (table.params(), ledger.header.terms());
        let why = if terms.fixed { "its size is fixed" } else { COLLIDING };
        let table = edit.apply(table, terms).map_err(self.full(why))?;
        let is_changed = edit.came.keys + edit.went.keys > 0 || table.params() != before;
        let write = || Files::exact(self.store, &table, self.kept_trailer(), terms, &edit.result());
        let outcome = Outcome {
            before,
            given: keys.tally.entries,
            added: edit.came.entries,
            removed: edit.went.entries,
            ..Outcome::of(&table, edit.after.entries, true)
        };
        Ok(Draft { turn: self, outcome, files: is_changed.then(write).transpose()? })
    }

    fn add_or_remove(&self, verb: Verb, keys: &Spooled) -> Result<Draft<'_>, StoreError> {
        let (table, ledger) = self.store.open()?;
        let before = table.params();
        if let Some(ledger) = ledger {
            let edit = Edit::new(verb, before, ledger.counted(), counted(keys))?;
            return self.apply(&edit, table, &ledger, keys);
        }
        let edited = edit_bare(verb, table, counted(keys));
        let (table, changed) =
            edited.map_err(self.full("without a ledger it cannot be rebuilt"))?;
        // Nothing tells which of the keys that were not found are echoes.
        let given = keys.tally.entries;
        let entries = given.saturating_sub(keys.len() - changed);
        let (added, removed) = if verb == Verb::Add { (entries, 0) } else { (0, entries) };
        let outcome =
            Outcome { before, given, added, removed, ..Outcome::of(&table, table.len(), false) };
        let write = || Files::bare(self.store, &table, self.kept_trailer());
        Ok(Draft { turn: self, outcome, files: (changed > 0).then(write).transpose()? })
    }

    /// Names the filter and the reason in an error that says that keys do not fit.
    fn full(&self, why: &'static str) -> impl Fn(StoreError) -> StoreError {
        move |error| match error {
            StoreError::Keys(full @ (Error::Full(_) | Error::GrowthLimit)) => {
                StoreError::Full(self.store.filter.clone(), full, why)
            }
            error => error,
        }
    }
}

pub(super) fn counted(keys: &Spooled) -> Counted<'_, Spooled> {
    Counted { keys, hashing: keys.hashing, tally: keys.tally }
}
