//! The filter that doubles when it is full.

use alloc::vec::Vec;

use super::heap::OnHeap;
use super::{Storage, StorageMut};
use crate::engine::{EMPTY_RUN, RUN, ReadRun, Recast, WriteRun};
use crate::geometry::{Geometry, Growing, fingerprint_mask};
use crate::table::{Table, TableMut};
use crate::{
    AnyLayout, AnyScheme, Builder, Error, Field, Full, Hashed, HeapFilter, Key, Params, Placement,
    keys_for_kicks,
};

/// Keys that go to the table as one batch.
const BATCH: usize = 4096;

/// A table that is emptier than this does not double for a key that finds no room. Distinct keys
/// never crowd it so early, and others would crowd the doubled one just the same.
const LEAST_LOAD: f64 = 0.25;

/// A filter that doubles as it fills, and does not need the keys to do so. Every program that opens
/// images can read what it saves.
///
/// It is one table at every size, so lookups do not slow down and removal stays safe. It starts
/// with wide fingerprints and spends a bit of each on every doubling, so the error rate holds up
/// to [`max_capacity`](Self::max_capacity). Whatever the keys, inserts never take it past eight
/// slots for each.
///
/// ```
/// use cuckoo_core::GrowableFilter;
///
/// let mut filter = GrowableFilter::new(1000, 0.001)?;
/// for key in 0..100_000u32 {
///     filter.insert(key)?;
/// }
/// assert!(filter.contains(7u32) && filter.false_positive_rate() < 0.001);
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct GrowableFilter(
    pub(crate) OnHeap<AnyLayout, AnyScheme>,
    /// The length at which the next new key doubles the table.
    usize,
);

impl GrowableFilter {
    /// A filter that starts with room for `capacity` keys and keeps `error_rate` as it grows.
    /// [`Builder`] has more options, and says where the seed comes from.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize, error_rate: f64) -> Result<Self, Error> {
        Builder::new(capacity).error_rate(error_rate).build_growable()
    }

    /// A filter with a copy of each key, which starts at a size for all of them.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new) and of [`insert`](Self::insert).
    pub fn from_keys(keys: impl IntoIterator<Item: Key>, error_rate: f64) -> Result<Self, Error> {
        let keys: Vec<_> = keys.into_iter().collect();
        let mut filter = Self::new(keys.len(), error_rate)?;
        filter.extend(keys).map(|()| filter)
    }

    lookups!(self => &self.0);

    /// Adds one copy of the key, and doubles the table first if that is needed.
    ///
    /// # Errors
    ///
    /// [`Error::GrowthLimit`], [`Error::OutOfMemory`], [`Error::Full`] for a key that has too many
    /// copies, and [`Error::Clustered`] if copies of keys leave it no room. No key is lost.
    #[inline(always)]
    pub fn insert(&mut self, key: impl Key) -> Result<(), Error> {
        let key = self.hash(key);
        let refusal = if self.len() < self.doubles_at() {
            let Err(full) = self.0.insert(key) else { return Ok(()) };
            Some(full)
        } else {
            None
        };
        self.grow_for(key, refusal)
    }

    /// Adds the key unless the filter answers MAYBE for it, and says whether it was added. Do not
    /// remove from a filter that is filled [this way](HeapFilter::insert_if_absent).
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert).
    #[inline]
    pub fn insert_if_absent(&mut self, key: impl Key) -> Result<bool, Error> {
        self.0.if_absent(key).map_or(Ok(false), |key| self.insert(key).map(|()| true))
    }

    /// [`insert`](Self::insert) for each key, several times faster. Calls `each` with every key's
    /// index and result, in order, and returns the number inserted.
    pub fn insert_many(
        &mut self,
        keys: &[impl Key],
        mut each: impl FnMut(usize, Result<(), Error>),
    ) -> usize {
        let (len_before, mut start, mut results) = (self.len(), 0, [Ok(()); BATCH]);
        while let rest @ [first, ..] = &keys[start..] {
            let run =
                &rest[..self.doubles_at().saturating_sub(self.len()).min(BATCH).min(rest.len())];
            // With no room, one key goes alone, and doubles the table.
            if run.is_empty() {
                each(start, self.insert(first));
            }
            self.0.insert_many(run, |i, result| results[i] = result);
            for (i, (key, result)) in run.iter().zip(&results).enumerate() {
                each(start + i, result.or_else(|_| self.insert(key)));
            }
            start += run.len().max(1);
        }
        self.len() - len_before
    }

    /// Inserts keys at the speed of a batch, up to the first that does not fit.
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert). The keys before the refused one are then stored and none
    /// after it, so [`len`](Self::len) says how far it got. Up to 4,096 more may have been read.
    pub fn extend(&mut self, keys: impl IntoIterator<Item: Key>) -> Result<(), Error> {
        let (mut keys, mut batch) = (keys.into_iter(), Vec::new());
        loop {
            batch.clear();
            batch.extend(keys.by_ref().take(BATCH));
            let (mut outcome, mut too_late) = (Ok(()), Vec::new());
            self.insert_many(&batch, |i, result| {
                too_late.extend((outcome.is_err() && result.is_ok()).then_some(&batch[i]));
                outcome = outcome.and(result);
            });
            self.remove_many(&too_late, |_, _| {});
            if outcome.is_err() || batch.len() < BATCH {
                return outcome;
            }
        }
    }

    removals!(self => self.0);

    /// How many distinct keys it is sized for, once it has grown as far as it can.
    pub fn max_capacity(&self) -> usize {
        let buckets = self.params().buckets.saturating_mul(1 << self.doublings().1);
        keys_for_kicks(buckets, self.kick_limit())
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
        while self.doubles_at() < self.len() + additional {
            self.double()?;
        }
        Ok(())
    }

    /// Sheds the bits that further doublings would have spent. The table keeps its keys and its
    /// slots, and its error rate rises to the one that was asked for.
    ///
    /// ```
    /// let mut filter = cuckoo_core::GrowableFilter::new(1000, 0.001)?;
    /// filter.extend(0..3500u32)?;
    /// let before = filter.table().len();
    /// filter.stop_growing()?;
    /// assert!(filter.table().len() < before * 6 / 10 && filter.contains(7u32));
    /// # Ok::<(), cuckoo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`]. The filter is then unchanged.
    pub fn stop_growing(&mut self) -> Result<(), Error> {
        let (params, (doublings, shed @ 1..)) = (self.params(), self.doublings()) else {
            return Ok(());
        };
        let (bits, placement) =
            (params.bits - u32::from(shed), Placement::Grown { doublings, shed });
        self.recast(&Params { bits, placement, ..params }, Recast::Narrow(fingerprint_mask(bits)))
    }

    facts!(self => self.0);
    contents!(self => self.0);
    table!(self => self.0);

    /// Stores a key that the table has refused, or that comes when the table is due to double.
    #[cold]
    fn grow_for(&mut self, key: Hashed, mut refusal: Option<Full>) -> Result<(), Error> {
        loop {
            match refusal {
                Some(Full::TooManyCopies) => return Err(Full::TooManyCopies.into()),
                Some(Full::Crowded) if self.load_factor() < LEAST_LOAD => {
                    return Err(Error::Clustered);
                }
                // One more copy is no reason to double, unless it finds no room.
                None if self.contains(key) => {}
                _ => self.double()?,
            }
            let Err(full) = self.0.insert(key) else { return Ok(()) };
            refusal = Some(full);
        }
    }

    /// Every answer stays as it was.
    fn double(&mut self) -> Result<(), Error> {
        let (old, (doublings, left @ 1..)) = (self.params(), self.doublings()) else {
            return Err(Error::GrowthLimit);
        };
        let placement = Placement::Growing { doublings: doublings + 1, doublings_left: left - 1 };
        let (buckets, bits) = (old.buckets.saturating_mul(2), old.bits - 1);
        self.recast(&Params { buckets, bits, placement, ..old }, Recast::Double(Growing::new(&old)))
    }

    fn recast(&mut self, params: &Params, recast: Recast) -> Result<(), Error> {
        let (mut new, buckets) =
            (OnHeap::<AnyLayout, AnyScheme>::allocate(params)?, self.params().buckets as u32);
        for start in (0..buckets).step_by(RUN) {
            let (old, mut runs) = (start..buckets.min(start + RUN as u32), [EMPTY_RUN; 2]);
            self.0.storage.table().run(ReadRun { recast, old: old.clone(), runs: &mut runs });
            new.len +=
                new.storage.open().0.run_mut(WriteRun { old, runs: &runs[..recast.factor()] });
        }
        new.kicks_withheld = self.0.kicks_withheld;
        *self = Self::over(new);
        Ok(())
    }

    fn over(table: OnHeap<AnyLayout, AnyScheme>) -> Self {
        let mut filter = Self(table, usize::MAX);
        if filter.doublings().1 > 0 {
            filter.1 = filter.params().capacity(filter.kick_limit());
        }
        filter
    }

    #[inline(always)]
    fn doubles_at(&self) -> usize {
        self.1
    }

    /// How often the table has doubled, and how often it still can.
    fn doublings(&self) -> (u8, u8) {
        match self.params().placement {
            Placement::Growing { doublings, doublings_left } => (doublings, doublings_left),
            _ => (0, 0),
        }
    }
}

traits!(Eq, "GrowableFilter", [] GrowableFilter, self => self.0);

impl Clone for GrowableFilter {
    fn clone(&self) -> Self {
        Self(self.0.try_clone().expect("room for a copy of the filter"), self.1)
    }
}

impl TryFrom<HeapFilter> for GrowableFilter {
    type Error = Error;

    /// Fails unless the filter was a growable one.
    fn try_from(filter: HeapFilter) -> Result<Self, Error> {
        match filter.params().placement {
            Placement::Growing { .. } | Placement::Grown { .. } => Ok(Self::over(filter.0)),
            _ => Err(Error::Mismatch(Field::Placement)),
        }
    }
}

impl From<GrowableFilter> for HeapFilter {
    fn from(growable: GrowableFilter) -> Self {
        Self(growable.0)
    }
}
