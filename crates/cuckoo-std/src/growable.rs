//! The filter that doubles when it is full.

use std::ops::Deref;
use std::path::Path;

use cuckoo_core::{Error, Field, Full, Hashed, Key, Placement, keys_for};

use crate::{Builder, HeapFilter, LoadError};

/// A filter that grows, without its keys. It dereferences to a [`HeapFilter`], for lookups and
/// for saving, and every program that opens images can read what it saves.
///
/// It is one table at every size, so lookups do not slow down and removal stays safe. It starts
/// with wide fingerprints and spends a bit of each on every doubling, so the error rate holds up
/// to [`max_capacity`](Self::max_capacity).
///
/// ```
/// use cuckoo_std::GrowableFilter;
///
/// let mut filter = GrowableFilter::new(1000, 0.001)?;
/// for key in 0..100_000u32 {
///     filter.insert(key)?;
/// }
/// assert!(filter.contains(7u32) && filter.false_positive_rate() < 0.001);
/// # Ok::<(), cuckoo_std::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "HeapFilter"))]
pub struct GrowableFilter {
    table: HeapFilter,
    /// The length at which the next new key doubles the table.
    doubles_at: usize,
}

impl GrowableFilter {
    /// A filter that starts with room for `capacity` keys and keeps `error_rate` as it grows, with
    /// a random seed. [`Builder`] has more options.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize, error_rate: f64) -> Result<Self, Error> {
        Builder::new(capacity).error_rate(error_rate).build_growable()
    }

    /// See [`HeapFilter::load`].
    ///
    /// # Errors
    ///
    /// Also if the filter in the file is not a growable one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(HeapFilter::load(path)?.try_into()?)
    }

    /// How many distinct keys are sure to fit once the filter has grown as far as it can.
    pub fn max_capacity(&self) -> usize {
        keys_for(self.params().buckets.saturating_mul(1 << self.doublings_left()))
    }

    /// Grows now, so that `additional` more distinct keys need no doubling.
    ///
    /// # Errors
    ///
    /// [`Error::GrowthLimit`] past [`max_capacity`](Self::max_capacity), before any growth, and
    /// [`Error::OutOfMemory`]. No key is lost.
    pub fn reserve(&mut self, additional: usize) -> Result<(), Error> {
        if additional > self.max_capacity().saturating_sub(self.len()) {
            return Err(Error::GrowthLimit);
        }
        while self.doubles_at < self.len() + additional {
            self.double()?;
        }
        Ok(())
    }

    /// Adds one copy of the key, and doubles the table first if that is needed.
    ///
    /// # Errors
    ///
    /// [`Error::GrowthLimit`], [`Error::OutOfMemory`], and [`Error::Full`] for a key that has too
    /// many copies. No key is lost.
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> Result<(), Error> {
        let key = self.hash(key);
        if self.len() < self.doubles_at && self.table.insert(key).is_ok() {
            return Ok(());
        }
        self.insert_or_double(key)
    }

    /// See [`Filter::insert_if_absent`](crate::Filter::insert_if_absent).
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert).
    #[inline]
    pub fn insert_if_absent(&mut self, key: impl Key) -> Result<bool, Error> {
        let key = self.hash(key);
        if self.contains(key) { Ok(false) } else { self.insert(key).map(|()| true) }
    }

    /// See [`Filter::insert_many`](crate::Filter::insert_many).
    pub fn insert_many(
        &mut self,
        keys: &[impl Key],
        mut each: impl FnMut(usize, Result<(), Error>),
    ) -> usize {
        const RUN: usize = 4096;
        let len_before = self.len();
        let mut fitted = [false; RUN];
        let mut start = 0;
        while let rest @ [_, ..] = &keys[start..] {
            let room = self.doubles_at.saturating_sub(self.len());
            // With no room, one key goes alone, and doubles the table.
            let run = &rest[..room.clamp(1, RUN).min(rest.len())];
            if room > 0 {
                self.table.insert_many(run, |i, result| fitted[i] = result.is_ok());
            }
            for (i, key) in run.iter().enumerate() {
                each(start + i, if room > 0 && fitted[i] { Ok(()) } else { self.insert(key) });
            }
            start += run.len();
        }
        self.len() - len_before
    }

    /// See [`Filter::remove`](crate::Filter::remove).
    #[inline]
    pub fn remove(&mut self, key: impl Key) -> bool {
        self.table.remove(key)
    }

    /// See [`Filter::remove_many`](crate::Filter::remove_many).
    pub fn remove_many(&mut self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        self.table.remove_many(keys, each)
    }

    /// Removes every key. The table keeps its size.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    #[cold]
    fn insert_or_double(&mut self, key: Hashed) -> Result<(), Error> {
        let is_copy = self.contains(key);
        if !is_copy && self.len() >= self.doubles_at {
            self.double()?;
        }
        loop {
            match self.table.insert(key) {
                // Copies can block their buckets in a table of any size, so they grow only one
                // that other keys have filled.
                Err(Full::Crowded) if !is_copy || self.load_factor() > 0.25 => self.double()?,
                result => return Ok(result?),
            }
        }
    }

    fn double(&mut self) -> Result<(), Error> {
        self.table.double()?;
        self.plan_doubling();
        Ok(())
    }

    fn plan_doubling(&mut self) {
        let is_last = self.doublings_left() == 0;
        self.doubles_at = if is_last { usize::MAX } else { doubles_at(self.params().buckets) };
    }

    fn doublings_left(&self) -> u8 {
        match self.params().placement {
            Placement::Growing { doublings_left, .. } => doublings_left,
            _ => 0,
        }
    }
}

/// A table doubles at 90% load, because most of all kicks would come after that.
fn doubles_at(buckets: usize) -> usize {
    keys_for(buckets) / 16 * 15
}

/// The size at which a table that would just hold its keys in `buckets` does not yet double.
pub(crate) fn first_size(buckets: usize) -> usize {
    // Smaller ones have too few pairs of buckets for their doubles to fill up well.
    buckets.saturating_add(buckets / 30 * 2 + 6).max(64)
}

impl TryFrom<HeapFilter> for GrowableFilter {
    type Error = Error;

    /// Fails unless the filter has [`Placement::Growing`].
    fn try_from(table: HeapFilter) -> Result<Self, Error> {
        let Placement::Growing { .. } = table.params().placement else {
            return Err(Error::Mismatch(Field::Placement));
        };
        let mut filter = Self { table, doubles_at: 0 };
        filter.plan_doubling();
        Ok(filter)
    }
}

impl From<GrowableFilter> for HeapFilter {
    fn from(growable: GrowableFilter) -> Self {
        growable.table
    }
}

impl Deref for GrowableFilter {
    type Target = HeapFilter;

    #[inline(always)]
    fn deref(&self) -> &HeapFilter {
        &self.table
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for GrowableFilter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table.serialize(serializer)
    }
}
