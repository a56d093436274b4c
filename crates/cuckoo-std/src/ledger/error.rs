//! What can go wrong with a ledger, and with the files of a store.

use std::io;
use std::path::PathBuf;

use crate::{Error, LoadError};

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

/// Why a [`Store`](super::Store) could not be read or written, and at which of its files.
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
}
