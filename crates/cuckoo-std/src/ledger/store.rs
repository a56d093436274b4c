//! Keeps a filter's file and its ledger's in step.
//!
//! Two files cannot be replaced at once, so replacing the filter decides. The ledger waits under
//! the name `FILTER.ledger.next` meanwhile, and counts only if it names the filter that is there.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::format::read_digests;
use super::lock::Lock;
use super::{ExactFilter, LEDGER_MAGIC, LedgerError, LedgerHeader, StoreError, Stored};
use crate::file::follow_links;
use crate::{Error, HEADER_LEN, Header, HeapFilter, LoadError};

/// The file of a filter, and that of its ledger if it has one: `FILTER` and `FILTER.ledger`.
#[derive(Debug)]
pub struct Store {
    filter: PathBuf,
    ledger: PathBuf,
    next: PathBuf,
}

impl Store {
    /// The store whose filter is at `path`, or will be. Its ledger is beside the file that any
    /// symbolic link leads to.
    ///
    /// # Errors
    ///
    /// If the links form a loop.
    pub fn at(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let follow =
            |path: &Path| follow_links(path).map_err(|e| StoreError::Filter(path.into(), e.into()));
        let filter = follow(path.as_ref())?;
        let ledger = follow(&filter.with_added_extension("ledger"))?;
        Ok(Self { next: ledger.with_added_extension("next"), filter, ledger })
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

    /// Reads and checks the filter and its ledger. It takes no lock, and writes nothing.
    ///
    /// # Errors
    ///
    /// If either is unreadable or damaged, or they do not belong together.
    pub fn load(&self) -> Result<Stored, StoreError> {
        let (table, ledger) = self.open()?;
        let Some((mut file, _)) = ledger else { return Ok(Stored::Bare(table)) };
        file.rewind().map_err(|error| self.at_ledger(error.into()))?;
        ExactFilter::read_ledger(table, file).map(Stored::Exact).map_err(|e| self.at_ledger(e))
    }

    /// Like [`load`](Self::load), but of the ledger it keeps only the header.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn inspect(&self) -> Result<(HeapFilter, Option<LedgerHeader>), StoreError> {
        let (table, ledger) = self.open()?;
        let Some((file, header)) = ledger else { return Ok((table, None)) };
        read_digests(file, table.len(), |_| Ok(())).map_err(|error| self.at_ledger(error))?;
        Ok((table, Some(header)))
    }

    /// Succeeds if saving would destroy nothing but a filter, whole or damaged, and its ledger.
    ///
    /// # Errors
    ///
    /// [`StoreError::Occupied`], or if that cannot be told.
    pub fn ensure_replaceable(&self) -> Result<(), StoreError> {
        let ensure = |path: &Path, kind, is_ours: fn(&[u8]) -> bool| {
            let is_free = |found: fs::Metadata| Ok(found.is_file() && is_ours(&start_of(path)?));
            match if_found(fs::metadata(path).and_then(is_free)).map_err(writing(path))? {
                Some(false) => Err(StoreError::Occupied(path.into(), kind)),
                _ => Ok(()),
            }
        };
        ensure(&self.filter, "filter", |start| Header::parse(start) != Err(Error::NotAnImage))?;
        ensure(&self.ledger, "ledger", |start| start.iter().zip(&LEDGER_MAGIC).all(|(a, b)| a == b))
    }

    /// Waits for other writers, and finishes or undoes the work of one that was killed.
    ///
    /// # Errors
    ///
    /// If the directory cannot be written.
    pub fn lock(&self) -> Result<Turn<'_>, StoreError> {
        let lock = Lock::acquire(&self.filter.with_added_extension("ledger.lock"));
        let turn = Turn { store: self, _lock: lock.map_err(writing(&self.filter))? };
        turn.settle()?;
        Ok(turn)
    }

    /// The filter, and its ledger opened past the header.
    fn open(&self) -> Result<(HeapFilter, Option<(File, LedgerHeader)>), StoreError> {
        loop {
            let table = HeapFilter::load(&self.filter);
            let table = table.map_err(|error| StoreError::Filter(self.filter.clone(), error))?;
            let header = table.header();
            // In this order, because a writer renames the first to the second.
            let ledger = match ledger_of(&header, &self.next) {
                Ok(None) | Err(LedgerError::Foreign) => ledger_of(&header, &self.ledger),
                next => next,
            };
            // A writer may have replaced both since the filter was read. A pipe has no writers.
            if matches!(ledger, Ok(Some(_))) || !self.filter.is_file() || self.header()? == header {
                return Ok((table, ledger.map_err(|error| self.at_ledger(error))?));
            }
        }
    }

    fn at_ledger(&self, error: LedgerError) -> StoreError {
        StoreError::Ledger(self.ledger.clone(), error)
    }
}

/// The right to change a [`Store`], until it is dropped. Load the store only once you have it.
#[derive(Debug)]
pub struct Turn<'a> {
    store: &'a Store,
    _lock: Lock,
}

impl Turn<'_> {
    /// Replaces the filter and its ledger, atomically and durably. A bare filter leaves no ledger.
    ///
    /// # Errors
    ///
    /// If writing fails, or as for [`Store::ensure_replaceable`].
    pub fn save(&self, stored: &Stored) -> Result<(), StoreError> {
        let Store { filter, ledger, next } = self.store;
        self.store.ensure_replaceable()?;
        match stored {
            Stored::Exact(exact) => self.write_next(exact),
            // The old ledger comes back if the old filter stays.
            Stored::Bare(_) => if_found(fs::rename(ledger, next)).map(drop),
        }
        .map_err(writing(ledger))?;
        match (stored.save(filter), stored) {
            (Ok(()), Stored::Bare(_)) => {
                if_found(fs::remove_file(next)).map(drop).map_err(writing(next))
            }
            (saved, _) => saved.map_err(writing(filter)).and(self.settle()),
        }
    }

    fn write_next(&self, exact: &ExactFilter) -> io::Result<()> {
        let mut file = create_private(&self.store.next, &self.store.ledger)?;
        exact.write_ledger(&mut file)?;
        file.commit()
    }

    /// Makes a waiting ledger the ledger if it names the filter, and otherwise removes it.
    fn settle(&self) -> Result<(), StoreError> {
        let Store { filter, ledger, next } = self.store;
        let Some(file) = if_found(File::open(next)).map_err(writing(next))? else { return Ok(()) };
        let waiting = LedgerHeader::read(file).map_err(|e| StoreError::Ledger(next.clone(), e))?;
        let current = if_found(start_of(filter)).map_err(writing(filter))?;
        if current.is_some_and(|start| start == waiting.filter.to_bytes()) {
            fs::rename(next, ledger).map_err(writing(ledger))
        } else {
            fs::remove_file(next).map_err(writing(next))
        }
    }
}

fn ledger_of(filter: &Header, path: &Path) -> Result<Option<(File, LedgerHeader)>, LedgerError> {
    let Some(mut file) = if_found(File::open(path))? else { return Ok(None) };
    let header = LedgerHeader::read(&mut file)?;
    if header.filter == *filter { Ok(Some((file, header))) } else { Err(LedgerError::Foreign) }
}

/// A file that only its owner can read, or else has the owner and permissions of `successor_to`.
#[cfg(unix)]
fn create_private(path: &Path, successor_to: &Path) -> io::Result<AtomicWriteFile> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    let file = AtomicWriteFile::options().mode(0o600).open(path)?;
    if let Some(old) = if_found(fs::metadata(successor_to))? {
        // Only root can give a file away. Without its old group, it is safest left private.
        let _ = fchown(file.as_file(), Some(old.uid()), None);
        if fchown(file.as_file(), None, Some(old.gid())).is_ok() {
            file.set_permissions(old.permissions())?;
        }
    }
    Ok(file)
}

/// A file with the access rules of its directory.
#[cfg(not(unix))]
fn create_private(path: &Path, _: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::open(path)
}

/// As much of a file as a filter's header takes.
fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(HEADER_LEN);
    File::open(path)?.take(HEADER_LEN as u64).read_to_end(&mut start)?;
    Ok(start)
}

fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |error| StoreError::Write(path.into(), error)
}
