//! What can go wrong with a ledger, and with the files of a store.

use std::path::PathBuf;
use std::{fmt, io};

use crate::{Error, Field, LoadError};

/// An update that failed, with the filter as it was before. `?` makes an [`Error`] of it.
#[derive(thiserror::Error)]
#[error("{error}")]
pub struct Refused<T> {
    error: Error,
    unchanged: Box<T>,
}

impl<T> Refused<T> {
    /// Why it failed.
    pub fn error(&self) -> Error {
        self.error
    }

    /// What was to be updated, with every key and every byte that it had.
    pub fn into_inner(self) -> T {
        *self.unchanged
    }

    pub(super) fn new(error: Error, unchanged: T) -> Self {
        Self { error, unchanged: Box::new(unchanged) }
    }

    /// What `update` makes from `old`, which it can only look at.
    pub(super) fn unless<U>(
        old: T,
        update: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<U, Self> {
        update(&old).map_err(|error| Self::new(error, old))
    }
}

impl<T> From<Refused<T>> for Error {
    fn from(refused: Refused<T>) -> Self {
        refused.error
    }
}

impl<T> fmt::Debug for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused").field("error", &self.error).finish_non_exhaustive()
    }
}

/// Why a ledger could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LedgerError {
    /// Reading failed.
    #[error(transparent)]
    Io(io::Error),
    /// The bytes do not start with [`LEDGER_MAGIC`](super::LEDGER_MAGIC).
    #[error("not a ledger, or a damaged one")]
    NotALedger,
    /// A later release wrote the ledger, in this version of the format.
    #[error("ledger version {0} is newer than this release can read")]
    NewerVersion(u16),
    /// The ledger is cut short.
    #[error("damaged: the ledger is truncated")]
    Truncated,
    /// The ledger does not match its checksums, or breaks a rule of the format.
    #[error("damaged: the ledger is not as it was written")]
    Damaged,
    /// The ledger is whole, but not that of this filter as it is now.
    #[error("the ledger belongs to another filter, or to another version of this one")]
    Foreign,
    /// There is no memory for the keys.
    #[error(transparent)]
    Memory(#[from] Error),
}

impl From<io::Error> for LedgerError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// Why a [`Store`](super::Store) could not be read or changed. Its files are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The filter could not be loaded.
    #[error("{}: {}", .0.display(), .1)]
    Filter(PathBuf, LoadError),
    /// The ledger could not be loaded.
    #[error("{}: {}", .0.display(), .1)]
    Ledger(PathBuf, LedgerError),
    /// A file could not be locked, written, renamed or removed.
    #[error("{}: cannot write: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// Something other than a filter or a ledger is in the way. It is left as it is.
    #[error("{}: not overwritten, because it is not a {}", .0.display(), .1)]
    Occupied(PathBuf, &'static str),
    /// The keys that do not fit in memory could not be written beside this filter.
    #[error("{}: cannot write the keys that do not fit in memory beside it: {}", .0.display(), .1)]
    Spill(PathBuf, io::Error),
    /// The path is `-`, which by custom is a stream and no file.
    #[error("`-` cannot be the name of a filter here: this takes a file")]
    Dash,
    /// The filter has no ledger, which this needs.
    #[error("{} has no ledger, so it cannot tell its keys from false positives", .0.display())]
    NoLedger(PathBuf),
    /// The keys do not fit, for this reason.
    #[error("{}: FULL, and nothing was written ({}): {}", .0.display(), .2, .1)]
    Full(PathBuf, Error, &'static str),
    /// Two filters differ in something that a union of them cannot.
    #[error("cannot merge {} and {}: the {} differs", .0.display(), .1.display(), .2)]
    Unmergeable(PathBuf, PathBuf, Field),
    /// A sync would drop more than half of the filter's entries.
    #[error("{}: not synced, because that would drop {dropped} of its {held} keys", .path.display())]
    Drastic {
        /// The filter.
        path: PathBuf,
        /// The entries that it holds.
        held: usize,
        /// Those that the list lacks.
        dropped: usize,
    },
    /// The keys do not suit the filter, no table suits the keys, or memory ran out.
    #[error(transparent)]
    Keys(#[from] Error),
}
