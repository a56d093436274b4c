//! Exit statuses, and what is said about an error.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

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

static IS_COMMITTING: AtomicBool = AtomicBool::new(false);

/// Status 2 says that nothing changed. So from here on the command must not end for want of memory.
pub fn start_committing() {
    IS_COMMITTING.store(true, Ordering::Relaxed);
}

/// Whether a file may have been replaced.
pub fn is_committing() -> bool {
    IS_COMMITTING.load(Ordering::Relaxed)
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
    let is_full = matches!(error.downcast_ref(), Some(StoreError::Full(..)));
    if is_full { Status::Full } else { Status::Error }
}

/// Whether whoever reads the output has seen enough, as `head` does.
pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn hint(error: &anyhow::Error) -> Option<&'static str> {
    use LedgerError::{Damaged, Foreign, NotALedger, Truncated};
    match error.downcast_ref()? {
        StoreError::Filter(_, LoadError::Image(Error::NotAnImage)) => {
            Some("are the arguments swapped? The filter comes first, and then the files of keys")
        }
        StoreError::Filter(_, LoadError::Image(Error::Window)) => {
            Some("a window is for `cuckoo uniq --state` and `cuckoo info`")
        }
        StoreError::Filter(_, LoadError::Image(Error::Mismatch(Field::Hasher))) => {
            Some("the filter has a custom hasher, which only the program that made it knows")
        }
        StoreError::Ledger(_, Damaged | Foreign | NotALedger | Truncated) => Some(
            "restore both files from one backup, or remove the ledger and build the filter again. \
             `cuckoo check` does not need the ledger",
        ),
        StoreError::Occupied(..) => Some("move that file away, or choose another name"),
        StoreError::Dash => Some("write ./- for a file of that name"),
        StoreError::NoLedger(_) => Some("build it again without --no-ledger"),
        StoreError::Drastic { .. } => {
            Some("this is how a failed download looks. If the list is whole, use --force")
        }
        StoreError::Unmergeable(.., Field::KeyMode) => Some(
            "build both with the same options for keys. A filter of text from release 0.1.0 \
             merges with one that is built with --format 1",
        ),
        StoreError::Unmergeable(..) => Some("build both with the same --seed and --hasher"),
        StoreError::Keys(Error::ErrorRate) => Some(
            "a query takes too many probes for the filter's error rate. Build it again with a \
             higher --error-rate",
        ),
        _ => None,
    }
}
