//! Files that are written and not yet in place, and the steps that put them there.

use std::{fs, io};

use cuckoo_fs::{Durability, Replacement, if_found, rename, set_label};

use super::{Store, Turn, writing};
use crate::ledger::format::Writer;
use crate::ledger::keys::Sorted;
use crate::ledger::table::Terms;
use crate::ledger::{LedgerHeader, StoreError};
use crate::paged::Trailer;
use crate::{HeapFilter, Params};

/// What a change comes to. It counts entries: a broad domain or range is one, though it takes
/// several keys.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The filter's parameters before the change. Those of a new filter are its own.
    pub before: Params,
    /// Its parameters afterwards.
    pub params: Params,
    /// Its error rate afterwards.
    pub error_rate: f64,
    /// Whether it has a ledger.
    pub has_ledger: bool,
    /// The entries that it holds afterwards.
    pub entries: usize,
    /// The distinct entries that were given.
    pub given: usize,
    /// The entries that came.
    pub added: usize,
    /// The entries that went.
    pub removed: usize,
}

impl Outcome {
    /// For a new filter of this many entries.
    pub(super) fn of(table: &HeapFilter, entries: usize, has_ledger: bool) -> Self {
        let (params, error_rate) = (table.params(), table.false_positive_rate());
        let (given, added, removed) = (entries, entries, 0);
        Self { before: params, params, error_rate, has_ledger, entries, given, added, removed }
    }
}

/// A change to a [`Store`] that is on the disk, and that nobody sees until it is committed.
#[derive(Debug)]
#[must_use = "a draft changes nothing unless it is committed"]
pub struct Draft<'a> {
    pub(super) turn: &'a Turn<'a>,
    pub(super) outcome: Outcome,
    /// `None` if nothing changes.
    pub(super) files: Option<Files>,
}

impl Draft<'_> {
    /// The store that it changes.
    pub fn store(&self) -> &Store {
        self.turn.store
    }

    /// What the change comes to.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Puts the files in place, atomically.
    ///
    /// # Errors
    ///
    /// Only if the store is as it was.
    pub fn commit(self) -> Result<Durability, StoreError> {
        self.files.map_or(Ok(Durability::Confirmed), |files| files.commit(self.turn.store))
    }
}

#[derive(Debug)]
pub struct Files {
    filter: Replacement,
    ledger: Option<Replacement>,
}

impl Files {
    pub fn bare(store: &Store, table: &HeapFilter, trailer: Trailer) -> Result<Self, StoreError> {
        store.ensure_replaceable()?;
        let write = || {
            let mut filter = Replacement::new(&store.filter)?;
            table.write_file(&mut filter, trailer).map(|()| Self { filter, ledger: None })
        };
        write().map_err(writing(&store.filter))
    }

    /// The keys cannot be read again.
    pub fn exact(
        store: &Store,
        table: &HeapFilter,
        trailer: Trailer,
        terms: Terms,
        keys: &impl Sorted<Error = StoreError>,
    ) -> Result<Self, StoreError> {
        let Self { filter, .. } = Self::bare(store, table, trailer)?;
        let failed = writing(&store.ledger);
        let mut ledger = Replacement::like(&store.next, &store.ledger).map_err(&failed)?;
        let header = LedgerHeader::new(table.header(), terms);
        let mut writer = Writer::new(&mut ledger, header).map_err(&failed)?;
        keys.drain(|part| writer.write(part).map_err(&failed))?;
        set_label(filter.as_file(), &writer.finish().map_err(&failed)?);
        Ok(Self { filter, ledger: Some(ledger) })
    }

    /// Waits until both files are on the disk.
    pub fn synced(mut self, store: &Store) -> Result<Self, StoreError> {
        self.filter.sync().map_err(writing(&store.filter))?;
        self.ledger.as_mut().map_or(Ok(()), Replacement::sync).map_err(writing(&store.ledger))?;
        Ok(self)
    }

    pub fn commit(self, store: &Store) -> Result<Durability, StoreError> {
        // Before anything has a name, so that a kill seldom finds a step half done.
        match self.synced(store)? {
            Self { filter, ledger: Some(ledger) } => commit_both(store, filter, ledger),
            Self { filter, ledger: None } => commit_alone(store, filter),
        }
    }
}

// In both of these the filter's commit decides. If the step after it fails, or the one that undoes
// the step before it, the next writer settles what is left, and readers are not misled meanwhile.

fn commit_both(
    store: &Store,
    filter: Replacement,
    ledger: Replacement,
) -> Result<Durability, StoreError> {
    let committed = match ledger.commit() {
        Ok(Durability::Confirmed) => filter.commit().map_err(writing(&store.filter)),
        // A power cut could keep the new filter and lose its ledger.
        Ok(Durability::Unconfirmed(error)) | Err(error) => Err(writing(&store.ledger)(error)),
    };
    match committed {
        Ok(Durability::Confirmed) => Ok(finished(rename(&store.next, &store.ledger))),
        // A power cut could bring the old filter back, so both ledgers stay.
        Ok(unconfirmed) => Ok(unconfirmed),
        Err(error) => {
            let _ = fs::remove_file(&store.next);
            Err(error)
        }
    }
}

fn commit_alone(store: &Store, filter: Replacement) -> Result<Durability, StoreError> {
    let moved = if_found(rename(&store.ledger, &store.next)).map_err(writing(&store.ledger))?;
    match filter.commit() {
        Ok(Durability::Confirmed) if moved.is_some() => Ok(finished(fs::remove_file(&store.next))),
        Ok(durability) => Ok(durability),
        Err(error) => {
            let _ = rename(&store.next, &store.ledger);
            Err(writing(&store.filter)(error))
        }
    }
}

fn finished(last_step: io::Result<()>) -> Durability {
    last_step.map_or_else(Durability::Unconfirmed, |()| Durability::Confirmed)
}
