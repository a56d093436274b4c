//! Gathers any number of keys in bounded memory.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

use super::{Collector, Digest, Hashing, KeyForm, KeySet, Runs, Scratch, Sorted, Tally};
use crate::kind::Detail;
use crate::ledger::{Store, StoreError};
use crate::{KeyMode, Params};

/// Enough for ten million keys, and leaves room within 256 MB for the work that follows.
const DEFAULT_MEMORY: usize = 126_000_000;

/// The memory in use is looked at after this many keys.
const BATCH: usize = 1 << 14;

/// A [`Collector`] for a [`Store`], which moves keys to a file beside that when memory gets short.
///
/// The file takes up to 12 bytes for each key given. It has no name, so even a kill leaves nothing.
pub struct Spool {
    hashing: Hashing,
    collector: Collector,
    memory: usize,
    output: PathBuf,
    /// Threads share this lock to add keys, so that none are added while they move to the file.
    scratch: RwLock<Option<Scratch>>,
}

impl Spool {
    /// For filters with the hasher, seed and key mode of `params`.
    pub fn new(store: &Store, params: Params) -> Self {
        Self {
            hashing: Hashing::of(params),
            collector: Collector::new(params),
            memory: DEFAULT_MEMORY,
            output: store.path().into(),
            scratch: RwLock::default(),
        }
    }

    /// Keeps about this many bytes of keys in memory, in place of 126 MB. The filters that come of
    /// the keys are the same.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Adds keys as [`Collector::extend`] does, from any thread.
    ///
    /// # Errors
    ///
    /// [`StoreError::Spill`], and those of [`Collector::extend`]. The spool then lacks keys, and
    /// is of no further use.
    pub fn extend(&self, keys: &[impl AsRef<[u8]>]) -> Result<(), StoreError> {
        self.add(keys, KeyForm::Given)
    }

    /// Adds the keys that [`Domain::store`](crate::kind::Domain::store) or
    /// [`IpRange::store`](crate::kind::IpRange::store) has given, which is how wildcards and ranges
    /// get in. Pass their detail to [`Spooled::with_kind`]. For other kinds of key this is
    /// [`extend`](Self::extend).
    ///
    /// # Errors
    ///
    /// As for [`extend`](Self::extend).
    pub fn extend_stored(&self, keys: &[impl AsRef<[u8]>]) -> Result<(), StoreError> {
        self.add(keys, KeyForm::Stored)
    }

    fn add(&self, keys: &[impl AsRef<[u8]>], form: KeyForm) -> Result<(), StoreError> {
        for keys in keys.chunks(BATCH) {
            let adding = self.scratch.read().unwrap_or_else(PoisonError::into_inner);
            self.collector.add(keys, form)?;
            drop(adding);
            if self.collector.size() > self.memory {
                self.spill()?;
            }
        }
        Ok(())
    }

    /// Takes out the keys so far.
    ///
    /// # Errors
    ///
    /// If memory runs out, or the file cannot be written or read.
    pub fn take(&self) -> Result<Spooled, StoreError> {
        let mut scratch = self.scratch.write().unwrap_or_else(PoisonError::into_inner);
        let rest = self.collector.take()?;
        let Some(mut scratch) = scratch.take() else { return Ok(rest.into()) };
        scratch.write(&rest)?;
        drop(rest);
        Spooled::on_disk(self.hashing, scratch.into_runs())
    }

    #[cold]
    fn spill(&self) -> Result<(), StoreError> {
        let mut scratch = self.scratch.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have been first.
        if self.collector.size() <= self.memory {
            return Ok(());
        }
        let scratch = match &mut *scratch {
            Some(scratch) => scratch,
            none => none.insert(Scratch::beside(&self.output)?),
        };
        let keys = self.collector.take()?;
        scratch.write(&keys)?;
        self.collector.reuse(keys);
        Ok(())
    }
}

/// Distinct keys from a [`Spool`], or from a [`KeySet`].
pub struct Spooled {
    pub(crate) hashing: Hashing,
    pub(crate) tally: Tally,
    place: Place,
}

enum Place {
    Memory(KeySet),
    Disk(Runs),
}

impl Spooled {
    /// The number of keys.
    pub fn len(&self) -> usize {
        self.tally.keys
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Says what a filter needs to find these keys, which is known only once all have been read.
    /// The key mode must hash them as that of the spool did.
    #[must_use]
    pub fn with_kind(mut self, key_mode: KeyMode, detail: Detail) -> Self {
        (self.hashing.key_mode, self.hashing.detail) = (key_mode, detail);
        self
    }

    pub(crate) fn on_disk(hashing: Hashing, runs: Runs) -> Result<Self, StoreError> {
        Ok(Self { hashing, tally: runs.count(hashing)?, place: Place::Disk(runs) })
    }
}

impl From<KeySet> for Spooled {
    fn from(keys: KeySet) -> Self {
        Self { hashing: keys.hashing, tally: keys.tally(), place: Place::Memory(keys) }
    }
}

impl Sorted for Spooled {
    type Error = StoreError;

    fn bound(&self) -> usize {
        match &self.place {
            Place::Memory(keys) => keys.bound(),
            Place::Disk(runs) => runs.bound(),
        }
    }

    fn is_at_hand(&self) -> bool {
        matches!(self.place, Place::Memory(_))
    }

    fn discard_before(&self, cell: usize) {
        if let Place::Disk(runs) = &self.place {
            runs.discard_before(cell);
        }
    }

    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, StoreError> {
        match &self.place {
            Place::Memory(keys) => Ok(keys.part(cells)?),
            Place::Disk(runs) => runs.part(cells),
        }
    }
}

impl fmt::Debug for Spool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spool").field("memory", &self.memory).finish_non_exhaustive()
    }
}

impl fmt::Debug for Spooled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spooled").field("len", &self.len()).finish_non_exhaustive()
    }
}
