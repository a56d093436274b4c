//! The shared filter on the heap, whose writers take turns.

use alloc::boxed::Box;
use core::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::common::{Common, Counted};
use super::{AtomicU32, Writer};
use crate::arch::copy_prefix;
use crate::filter::memory::zeroed;
use crate::filter::{Storage, StorageMut};
use crate::{AnyLayout, AnyScheme, Builder, Error, HeapFilter, Layout, Params, Scheme};

/// A filter for many threads. Lookups take no lock and never miss a stored key, and writers take
/// turns. [`Builder::build_shared`] makes one for any error rate.
///
/// In memory each slot has 8, 16 or 32 bits: the fewest that hold its fingerprint. Its image is the
/// same as any other filter's.
///
/// ```
/// use cuckoo_core::SharedHeapFilter;
///
/// let seen: SharedHeapFilter = SharedHeapFilter::new(10_000)?;
/// std::thread::scope(|threads| {
///     for key in ["tulip", "daisy"] {
///         let seen = &seen;
///         threads.spawn(move || seen.writer().insert(key).unwrap());
///     }
/// });
/// assert!(seen.contains("tulip") && seen.contains("daisy"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct SharedHeapFilter<L: Layout = AnyLayout, S: Scheme = AnyScheme> {
    common: Common<Owned<L, S::Geometry>, S>,
    turn: Mutex<()>,
}

type Owned<L, G> = Counted<Box<[AtomicU32]>, L, G>;

impl SharedHeapFilter {
    /// A filter for `capacity` distinct keys, with a random seed and 16-bit fingerprints, which
    /// give an error rate of 0.012%.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize) -> Result<Self, Error> {
        Self::from_params(Params { bits: 16, ..Builder::new(capacity).params()? })
    }
}

impl<L: Layout, S: Scheme> SharedHeapFilter<L, S> {
    /// An empty filter with exactly these parameters.
    ///
    /// # Errors
    ///
    /// If they are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn from_params(params: Params) -> Result<Self, Error> {
        Ok(Self { common: Common::create(&params, zeroed)?, turn: Mutex::new(()) })
    }

    /// Waits for the other writers, and returns the handle that changes the filter.
    pub fn writer(&self) -> WriterGuard<'_, L, S> {
        // A writer that panicked has left the filter whole.
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            match self.try_writer() {
                Some(writer) => return WriterGuard { writer, _turn: turn },
                // Someone has called `try_writer`, which does not queue.
                None => std::thread::yield_now(),
            }
        }
    }

    readers!(self => self.common);

    /// A copy of the filter as it is between two writers. This waits for its turn as one does.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn snapshot(&self) -> Result<HeapFilter<L, S>, Error> {
        let WriterGuard { writer: Writer(shared), .. } = &self.writer();
        let mut copy = HeapFilter::from_params(shared.params())?;
        let mut done = 0;
        shared.storage.export(|piece| {
            copy_prefix(&mut copy.0.storage.as_mut()[done..], piece);
            done += piece.len();
            Ok::<(), Error>(())
        })?;
        copy.0.len = shared.len;
        Ok(copy)
    }
}

impl<L: Layout, S: Scheme> TryFrom<&HeapFilter<L, S>> for SharedHeapFilter<L, S> {
    type Error = Error;

    /// A copy of the filter. Fails only for lack of memory.
    fn try_from(filter: &HeapFilter<L, S>) -> Result<Self, Error> {
        let shared = Self::from_params(filter.params())?;
        let mut view = shared.common.view();
        view.storage.import(&filter.0.storage.buffer);
        view.set_len(filter.len());
        Ok(shared)
    }
}

impl<L: Layout, S: Scheme> fmt::Debug for SharedHeapFilter<L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.common.counted_view().debug("SharedHeapFilter", f)
    }
}

/// One thread's turn to change a [`SharedHeapFilter`], until it is dropped.
pub struct WriterGuard<'a, L: Layout = AnyLayout, S: Scheme = AnyScheme> {
    // Declared first, so that it is given back before the next writer wakes.
    writer: Writer<'a, L, S>,
    _turn: MutexGuard<'a, ()>,
}

impl<L: Layout, S: Scheme> WriterGuard<'_, L, S> {
    inserts!(self => self.writer.0);
    removals!(self => self.writer.0);
    lookups!(self => &self.writer.0);
    facts!(self => self.writer.0);
    contents!(self => self.writer.0);
}

traits!("WriterGuard", [L: Layout, S: Scheme] WriterGuard<'_, L, S>, self => self.writer.0);
