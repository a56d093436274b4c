//! A filter's file and its ledger's, and how they are read.
//!
//! Two files cannot be replaced at once, so replacing the filter decides. The ledger waits under
//! the name `FILTER.ledger.next` meanwhile, and counts only if it belongs to the filter that is
//! there. A writer takes its [`Turn`], makes a [`Draft`] of both files, and commits that.

mod change;
mod draft;
mod ledger;
mod merge;
mod turn;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use change::Recipe;
use cuckoo_fs::{follow_links, if_found, label_of};
pub use draft::{Draft, Outcome};
pub use ledger::Ledger;
pub use turn::Turn;

use super::format::could_start_a_ledger;
use super::{ExactFilter, KeySet, LedgerError, LedgerHeader, StoreError, Stored};
use crate::{Error, HEADER_LEN, Header, HeapFilter, LoadError};

/// The file of a filter, and that of its ledger if it has one: `FILTER` and `FILTER.ledger`.
///
/// ```
/// use cuckoo_std::Params;
/// use cuckoo_std::ledger::{Recipe, Spool, Store};
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("flowers.cf");
///
/// let (store, params) = (Store::at(path)?, Params::new(2, 13));
/// let spool = Spool::new(&store, params);
/// spool.extend(&["tulip", "daisy"])?;
/// store.lock()?.build(Recipe::new(params), spool.take()?)?.commit()?;
///
/// spool.extend(&["tulip", "rose"])?;
/// store.lock()?.add(spool.take()?)?.commit()?;
/// assert_eq!(store.load()?.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Store {
    filter: PathBuf,
    ledger: PathBuf,
    next: PathBuf,
}

/// What a ledger must agree with to belong to a filter.
#[derive(PartialEq)]
struct Identity {
    header: Header,
    /// Keys that look alike make equal tables, so the filter's file is labelled with the checksum
    /// of its ledger. A copy of the file, or another file system, may lack the label.
    label: Option<Vec<u8>>,
}

impl Store {
    /// The store whose filter is at `path`, or will be. Its ledger is beside the file that any
    /// symbolic link leads to. A pipe can be read as a filter without a ledger.
    ///
    /// # Errors
    ///
    /// If the path is `-`, or the links form a loop.
    pub fn at(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Err(StoreError::Dash);
        }
        let filter = follow(path)?;
        let ledger = follow(&filter.with_added_extension("ledger"))?;
        Ok(Self { next: ledger.with_added_extension("next"), filter, ledger })
    }

    /// The filter's file.
    pub fn path(&self) -> &Path {
        &self.filter
    }

    /// The filter's header, without reading its table.
    ///
    /// # Errors
    ///
    /// If the file does not start with one.
    pub fn header(&self) -> Result<Header, StoreError> {
        let read = || Ok::<_, LoadError>(Header::parse(&start_of(&self.filter)?)?);
        read().map_err(|error| StoreError::Filter(self.filter.clone(), error))
    }

    /// Reads and checks the filter and its ledger, into memory. It takes no lock, and writes
    /// nothing.
    ///
    /// # Errors
    ///
    /// If either is unreadable or damaged, or they do not belong together.
    pub fn load(&self) -> Result<Stored, StoreError> {
        let (table, ledger) = self.open()?;
        let Some(ledger) = ledger else { return Ok(Stored::Bare(table)) };
        let keys = KeySet::copy_of(ledger.hashing(), &ledger.keys)?;
        Ok(Stored::Exact(ExactFilter { table, keys, terms: ledger.header.terms() }))
    }

    /// Like [`load`](Self::load), but the ledger stays in its file.
    ///
    /// # Errors
    ///
    /// Also [`StoreError::NoLedger`].
    pub fn load_exact(&self) -> Result<(HeapFilter, Ledger), StoreError> {
        let (table, ledger) = self.open()?;
        Ok((table, ledger.ok_or_else(|| StoreError::NoLedger(self.filter.clone()))?))
    }

    /// Like [`load`](Self::load), but of the ledger it keeps only the header.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn inspect(&self) -> Result<(HeapFilter, Option<LedgerHeader>), StoreError> {
        self.open().map(|(table, ledger)| (table, ledger.map(|ledger| ledger.header)))
    }

    /// Succeeds if saving would destroy nothing but a filter, whole or damaged, and its ledger.
    ///
    /// # Errors
    ///
    /// [`StoreError::Occupied`], or if that cannot be told.
    pub fn ensure_replaceable(&self) -> Result<(), StoreError> {
        ensure_is(&self.filter, "filter", |start| Header::parse(start) != Err(Error::NotAnImage))?;
        ensure_is(&self.ledger, "ledger", could_start_a_ledger)
    }

    fn open(&self) -> Result<(HeapFilter, Option<Ledger>), StoreError> {
        loop {
            let table = HeapFilter::load(&self.filter);
            let table = table.map_err(|error| StoreError::Filter(self.filter.clone(), error))?;
            if !self.filter.is_file() {
                return Ok((table, None));
            }
            let filter = Identity { header: table.header(), label: label_of(&self.filter) };
            // In this order, because a writer renames the first to the second.
            let ledger = match self.waiting_ledger(&filter)? {
                None => Ledger::open(&self.ledger, &filter),
                waiting => Ok(waiting),
            };
            // A writer may have replaced both since the filter was read.
            if matches!(ledger, Ok(Some(_))) || self.identity()? == filter {
                return Ok((
                    table,
                    ledger.map_err(|e| StoreError::Ledger(self.ledger.clone(), e))?,
                ));
            }
        }
    }

    /// The ledger that a writer has yet to rename, if it is whole and belongs to `filter`.
    fn waiting_ledger(&self, filter: &Identity) -> Result<Option<Ledger>, StoreError> {
        use LedgerError::{Damaged, Foreign, NotALedger, Truncated};
        match Ledger::open(&self.next, filter) {
            Err(Damaged | Foreign | NotALedger | Truncated) => Ok(None),
            waiting => waiting.map_err(|error| StoreError::Ledger(self.next.clone(), error)),
        }
    }

    fn identity(&self) -> Result<Identity, StoreError> {
        Ok(Identity { header: self.header()?, label: label_of(&self.filter) })
    }
}

/// A link such as `/dev/stdin` can be opened although it leads to no name, and is left as it is.
fn follow(path: &Path) -> Result<PathBuf, StoreError> {
    let target = follow_links(path).map_err(|e| StoreError::Filter(path.into(), e.into()))?;
    let leads_to_no_name = || !target.exists() && path.exists();
    Ok(if target != path && leads_to_no_name() { path.into() } else { target })
}

/// Succeeds if there is nothing at `path`, or a file that starts as one of this kind does.
fn ensure_is(path: &Path, kind: &'static str, is_one: fn(&[u8]) -> bool) -> Result<(), StoreError> {
    let is_ours = |found: fs::Metadata| Ok(found.is_file() && is_one(&start_of(path)?));
    match if_found(fs::metadata(path).and_then(is_ours)).map_err(writing(path))? {
        Some(false) => Err(StoreError::Occupied(path.into(), kind)),
        _ => Ok(()),
    }
}

/// As much of a file as a filter's header takes.
fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(HEADER_LEN);
    File::open(path)?.take(HEADER_LEN as u64).read_to_end(&mut start)?;
    Ok(start)
}

fn writing(path: &Path) -> impl Fn(io::Error) -> StoreError {
    move |error| StoreError::Write(path.into(), error)
}
