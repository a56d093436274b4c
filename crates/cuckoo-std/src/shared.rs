//! The shared filter on the heap, whose writers take turns.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cuckoo_core::{
    AtomicLayout, Error, FixedScheme, Fp16, HEADER_LEN, Params, Shared, Writer, Xxh3, buckets_for,
};

use crate::builder::random_seed;
use crate::memory::zeroed;

/// A filter for many threads. It dereferences to a [`Shared`], whose lookups take no lock.
///
/// The layout sets the error rate: at capacity it is 3% with `Fp8`, 0.012% with `Fp16` and 2 in a
/// billion with `Fp32`.
///
/// ```
/// use cuckoo_std::SharedHeapFilter;
///
/// let seen: SharedHeapFilter = SharedHeapFilter::new(10_000)?;
/// std::thread::scope(|threads| {
///     for key in ["tulip", "daisy"] {
///         let seen = &seen;
///         threads.spawn(move || seen.writer().insert(key).unwrap());
///     }
/// });
/// assert!(seen.contains("tulip") && seen.contains("daisy"));
/// # Ok::<(), cuckoo_std::Error>(())
/// ```
pub struct SharedHeapFilter<L = Fp16, S = Xxh3> {
    shared: Shared<Box<[AtomicU32]>, L, S>,
    turn: Mutex<()>,
}

impl<L: AtomicLayout, S: FixedScheme> SharedHeapFilter<L, S> {
    /// A filter for `capacity` distinct keys, with a random seed.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize) -> Result<Self, Error> {
        Self::with_seed(capacity, random_seed())
    }

    /// Like [`new`](Self::new), with this seed.
    pub fn with_seed(capacity: usize, seed: u128) -> Result<Self, Error> {
        let bytes = Params::new(buckets_for(capacity), L::BITS).image_len()? - HEADER_LEN;
        let words = zeroed(bytes / size_of::<u32>()).ok_or(Error::OutOfMemory(bytes))?;
        Ok(Self { shared: Shared::create(words, seed)?, turn: Mutex::new(()) })
    }

    /// Waits for the other writers, and returns the handle that changes the filter.
    pub fn writer(&self) -> WriterGuard<'_, L, S> {
        // A writer that panicked has left the filter whole.
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            match self.shared.try_writer() {
                Some(writer) => return WriterGuard { writer, _turn: turn },
                // Someone has called `try_writer`, which does not queue.
                None => std::thread::yield_now(),
            }
        }
    }
}

impl<L, S> Deref for SharedHeapFilter<L, S> {
    type Target = Shared<Box<[AtomicU32]>, L, S>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.shared
    }
}

impl<L: AtomicLayout, S: FixedScheme> fmt::Debug for SharedHeapFilter<L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shared.fmt(f)
    }
}

/// One thread's turn to change a [`SharedHeapFilter`]. It dereferences to a [`Writer`].
pub struct WriterGuard<'a, L, S: FixedScheme> {
    // Declared first, so that it is given back before the next writer wakes.
    writer: Writer<'a, L, S>,
    _turn: MutexGuard<'a, ()>,
}

impl<'a, L, S: FixedScheme> Deref for WriterGuard<'a, L, S> {
    type Target = Writer<'a, L, S>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.writer
    }
}

impl<L, S: FixedScheme> DerefMut for WriterGuard<'_, L, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

impl<L: AtomicLayout, S: FixedScheme> fmt::Debug for WriterGuard<'_, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.writer.fmt(f)
    }
}
