//! Exit statuses, and what is said about an error.

use std::io;

use cuckoo_std::ledger::{LedgerError, StoreError};
use cuckoo_std::{Error, Field, LoadError};

use crate::text::note;

/// As in grep, with one more for a full filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    NotFound = 1,
    Error = 2,
    Full = 3,
}

impl Status {
    pub fn found(found: bool) -> Self {
        if found { Self::Success } else { Self::NotFound }
    }
}

/// Prints an error, with a way out where there is a usual one.
pub fn report(error: &anyhow::Error) -> Status {
    if error.downcast_ref().is_some_and(is_closed_pipe) {
        return Status::Success;
    }
    note(format_args!("cuckoo: {error:#}"));
    if let Some(hint) = hint(error) {
        note(format_args!("hint: {hint}"));
    }
    if error.downcast_ref().is_some_and(is_full) { Status::Full } else { Status::Error }
}

/// Whether whoever reads the output has seen enough, as `head` does.
pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

pub fn is_full(error: &Error) -> bool {
    matches!(error, Error::Full(_) | Error::GrowthLimit)
}

fn hint(error: &anyhow::Error) -> Option<&'static str> {
    use LedgerError::{Damaged, Foreign, NotALedger, Truncated};
    match error.downcast_ref()? {
        StoreError::Filter(_, LoadError::Image(Error::NotAnImage)) => {
            Some("are the arguments swapped? The filter comes first, and then the files of keys")
        }
        StoreError::Filter(_, LoadError::Image(Error::Mismatch(Field::Hasher))) => {
            Some("the filter has a custom hasher, which only the program that made it knows")
        }
        StoreError::Ledger(_, Damaged | Foreign | NotALedger | Truncated) => Some(
            "restore both files from one backup, or remove the ledger and build the filter again. \
             `cuckoo check` does not need the ledger",
        ),
        StoreError::Occupied(..) => Some("choose another name after -o, or remove that file"),
        _ => None,
    }
}
