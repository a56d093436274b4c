//! The right to change a store, and what a killed writer leaves.

use std::fs;

use cuckoo_fs::{Durability, Lock, if_found, remove_leftovers, rename};

use super::draft::Files;
use super::{Store, ensure_is, writing};
use crate::LoadError;
use crate::ledger::format::could_start_a_ledger;
use crate::ledger::keys::WithStoreErrors;
use crate::ledger::{StoreError, Stored};
use crate::paged::Trailer;

/// The right to change a [`Store`], until it is dropped. Load the store only once you have it.
#[derive(Debug)]
pub struct Turn<'a> {
    pub(super) store: &'a Store,
    _lock: Lock,
}

impl Store {
    /// Waits for other writers, and finishes or undoes the work of one that was killed.
    ///
    /// # Errors
    ///
    /// If the directory cannot be written.
    pub fn lock(&self) -> Result<Turn<'_>, StoreError> {
        let path = self.filter.with_added_extension("ledger.lock");
        let lock = Lock::acquire(&path).map_err(|error| {
            writing(if path.symlink_metadata().is_ok() { &path } else { &self.filter })(error)
        })?;
        if lock.was_left() {
            remove_leftovers(&self.filter);
            remove_leftovers(&self.next);
        }
        self.settle()?;
        Ok(Turn { store: self, _lock: lock })
    }

    /// Makes a waiting ledger the ledger if it belongs to the filter, and otherwise removes it.
    fn settle(&self) -> Result<(), StoreError> {
        if if_found(self.next.symlink_metadata()).map_err(writing(&self.next))?.is_none() {
            return Ok(());
        }
        ensure_is(&self.next, "ledger", could_start_a_ledger)?;
        let belongs = match self.identity() {
            Ok(filter) => self.waiting_ledger(&filter)?.is_some(),
            Err(StoreError::Filter(_, LoadError::Image(_))) => false,
            Err(_) if matches!(self.filter.try_exists(), Ok(false)) => false,
            Err(unreadable) => return Err(unreadable),
        };
        if belongs {
            rename(&self.next, &self.ledger).map_err(writing(&self.ledger))
        } else {
            fs::remove_file(&self.next).map_err(writing(&self.next))
        }
    }
}

impl Turn<'_> {
    /// Whether there is a file in the place of the ledger.
    ///
    /// # Errors
    ///
    /// If that cannot be told.
    pub fn has_ledger(&self) -> Result<bool, StoreError> {
        let ledger = &self.store.ledger;
        ledger.try_exists().map_err(|error| StoreError::Ledger(ledger.clone(), error.into()))
    }

    /// Replaces the filter and its ledger, atomically. A bare filter leaves no ledger.
    ///
    /// # Errors
    ///
    /// If writing fails, or as for [`Store::ensure_replaceable`].
    pub fn save(&self, stored: &Stored) -> Result<Durability, StoreError> {
        let (store, trailer) = (self.store, self.kept_trailer());
        let files = match stored {
            Stored::Exact(exact) => {
                Files::exact(store, exact, trailer, exact.terms, &WithStoreErrors(&exact.keys))
            }
            Stored::Bare(table) => Files::bare(store, table, trailer),
        };
        files?.commit(store)
    }

    /// A file that release 0.1.0 reads stays one, however it grows: it gets no page checksums.
    pub(super) fn kept_trailer(&self) -> Trailer {
        let (Ok(header), Ok(file)) = (self.store.header(), fs::metadata(&self.store.filter)) else {
            return Trailer::default();
        };
        let is_bare = header.params.image_len().is_ok_and(|len| len as u64 == file.len());
        if header.version() == 1 && is_bare { Trailer::Never } else { Trailer::WhereUseful }
    }
}
