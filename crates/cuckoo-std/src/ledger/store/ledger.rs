//! A ledger that has been checked, and stays in its file.

use std::fmt;
use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use cuckoo_fs::if_found;

use super::Identity;
use crate::ledger::edit::Counted;
use crate::ledger::format::{DIGESTS, read_digests};
use crate::ledger::keys::{Digest, Hashing, Index, KeyForm, Runs, Tally};
use crate::ledger::{KeySet, LedgerError, LedgerHeader, StoreError};

/// A ledger of up to this many keys moves into memory once it is asked often.
const MAX_LOADED: usize = 16 << 20;

/// A lookup in the file takes about as long as loading this many keys.
const KEYS_PER_LOOKUP: usize = 128;

/// The keys of a stored filter, from [`Store::load_exact`](super::Store::load_exact). It goes on
/// answering for that filter after the files are replaced.
pub struct Ledger {
    pub(super) header: LedgerHeader,
    pub(super) keys: Runs,
    pub(super) tally: Tally,
    lookups: AtomicUsize,
    loaded: OnceLock<KeySet>,
}

impl Ledger {
    /// Whether the filter holds this very key, and not one that looks like it. A name or an address
    /// may have any spelling, but a wildcard or a range around it does not count.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn holds(&self, key: &[u8]) -> Result<bool, StoreError> {
        self.has(key, KeyForm::Given)
    }

    /// The same for a probe of [`Domain::is_covered`](crate::kind::Domain::is_covered) or
    /// [`IpRange::is_covered`](crate::kind::IpRange::is_covered), which makes their answers exact.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn holds_stored(&self, key: &[u8]) -> Result<bool, StoreError> {
        self.has(key, KeyForm::Stored)
    }

    fn has(&self, key: &[u8], form: KeyForm) -> Result<bool, StoreError> {
        let mut digest = [Digest::default()];
        self.hashing().digest(&[key], form, &mut digest)?;
        if let Some(keys) = self.loaded.get() {
            return Ok(keys.holds(digest[0]));
        }
        let len = self.tally.keys;
        if self.lookups.fetch_add(1, Ordering::Relaxed) == len / KEYS_PER_LOOKUP
            && len <= MAX_LOADED
            // Without the memory for it, the file still answers.
            && let Ok(keys) = KeySet::copy_of(self.hashing(), &self.keys)
        {
            let _ = self.loaded.set(keys);
        }
        self.keys.holds(digest[0])
    }

    /// Checks all of the file at `path`, if there is one, and that it belongs to `filter`.
    pub(super) fn open(path: &Path, filter: &Identity) -> Result<Option<Self>, LedgerError> {
        let Some(file) = if_found(File::open(path))? else { return Ok(None) };
        let header = LedgerHeader::read(&file, &filter.header)?;
        let hashing = Hashing::of(header.filter.params);
        let (mut index, mut tally) = (Index::default(), Tally::default());
        let checksum = read_digests(&file, header.filter.len, |run| {
            index.extend(run);
            tally = tally + Tally::of(hashing, run);
            Ok(())
        })?;
        if filter.label.as_ref().is_some_and(|label| *label != checksum) {
            return Err(LedgerError::Foreign);
        }
        let keys = Runs::in_file(file, path, DIGESTS as u64, index);
        Ok(Some(Self { header, keys, tally, lookups: 0.into(), loaded: OnceLock::new() }))
    }

    pub(super) fn hashing(&self) -> Hashing {
        Hashing::of(self.header.filter.params)
    }

    pub(super) fn counted(&self) -> Counted<'_, Runs> {
        Counted { keys: &self.keys, hashing: self.hashing(), tally: self.tally }
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ledger").field("header", &self.header).finish_non_exhaustive()
    }
}
