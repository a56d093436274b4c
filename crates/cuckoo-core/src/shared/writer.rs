//! The handle that changes a shared filter.

use core::fmt;
use core::ops::Deref;
use core::sync::atomic::Ordering::{Relaxed, Release};

use super::sync::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};
use super::{AtomicLayout, Shared, View};
use crate::{Error, FixedScheme, Full, Key};

/// The right to change a [`Shared`] filter. It dereferences to a [`Filter`](crate::Filter), for
/// [`count`](crate::Filter::count), [`write_image`](crate::Filter::write_image) and the rest.
pub struct Writer<'a, L, S: FixedScheme> {
    filter: View<'a, L, S>,
    seed: &'a [AtomicU32; 4],
    key_mode: &'a AtomicU8,
    len: &'a AtomicUsize,
    has_writer: &'a AtomicBool,
}

impl<'a, L: AtomicLayout, S: FixedScheme> Writer<'a, L, S> {
    pub(super) fn new(shared: &'a Shared<impl AsRef<[AtomicU32]>, L, S>) -> Self {
        let Shared { seed, key_mode, len, has_writer, .. } = shared;
        Self { filter: shared.counted_view(), seed, key_mode, len, has_writer }
    }

    /// See [`Filter::insert`](crate::Filter::insert).
    #[inline(always)]
    pub fn insert(&mut self, key: impl Key) -> Result<(), Full> {
        self.change(|filter| filter.insert(key))
    }

    /// See [`Filter::insert_if_absent`](crate::Filter::insert_if_absent).
    #[inline]
    pub fn insert_if_absent(&mut self, key: impl Key) -> Result<bool, Full> {
        self.change(|filter| filter.insert_if_absent(key))
    }

    /// See [`Filter::insert_many`](crate::Filter::insert_many).
    pub fn insert_many(
        &mut self,
        keys: &[impl Key],
        each: impl FnMut(usize, Result<(), Full>),
    ) -> usize {
        self.change(|filter| filter.insert_many(keys, each))
    }

    /// See [`Filter::remove`](crate::Filter::remove).
    #[inline(always)]
    pub fn remove(&mut self, key: impl Key) -> bool {
        self.change(|filter| filter.remove(key))
    }

    /// See [`Filter::remove_many`](crate::Filter::remove_many).
    pub fn remove_many(&mut self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        self.change(|filter| filter.remove_many(keys, each))
    }

    /// See [`Filter::clear`](crate::Filter::clear).
    pub fn clear(&mut self) {
        self.change(View::clear);
    }

    /// See [`Filter::reset`](crate::Filter::reset).
    pub fn reset(&mut self, seed: u128) {
        self.change(|filter| filter.reset(seed));
        self.publish_params();
    }

    /// See [`Filter::restore`](crate::Filter::restore). This ends the old keys and then adds the
    /// new, so a lookup that runs meanwhile may miss both.
    pub fn restore(&mut self, image: &[u8]) -> Result<(), Error> {
        self.change(|filter| filter.restore(image))?;
        self.publish_params();
        Ok(())
    }

    /// See [`Filter::set_kick_limit`](crate::Filter::set_kick_limit). It lasts as long as this
    /// writer.
    pub fn set_kick_limit(&mut self, limit: u16) {
        self.filter.set_kick_limit(limit);
    }

    #[inline(always)]
    fn change<R>(&mut self, change: impl FnOnce(&mut View<'a, L, S>) -> R) -> R {
        let result = change(&mut self.filter);
        self.len.store(self.filter.len, Relaxed);
        result
    }

    fn publish_params(&self) {
        for (word, value) in self.seed.iter().zip(self.filter.seed.0) {
            word.store(value, Relaxed);
        }
        self.key_mode.store(self.filter.key_mode as u8, Relaxed);
    }
}

impl<'a, L, S: FixedScheme> Deref for Writer<'a, L, S> {
    type Target = View<'a, L, S>;

    fn deref(&self) -> &Self::Target {
        &self.filter
    }
}

impl<L, S: FixedScheme> Drop for Writer<'_, L, S> {
    fn drop(&mut self) {
        // A caller's closure may have unwound out of a batch.
        self.len.store(self.filter.len, Relaxed);
        self.has_writer.store(false, Release);
    }
}

impl<L: AtomicLayout, S: FixedScheme> fmt::Debug for Writer<'_, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Writer").field(&self.filter).finish()
    }
}
