//! Makes a table of a set of keys, and moves sets of keys into and out of one.

use super::keys::{Digest, Hashing, Sorted};
use crate::{
    Error, Field, Full, GrowableFilter, HeapFilter, Params, Placement, SLOTS, buckets_for,
};

/// How often a table that turns out too small is tried again a little larger. Only keys that were
/// crafted to collide get through all of them.
const RETRIES: usize = 8;

/// A bulk fill takes a bit for each bucket, and beyond two billion keys those would take too much.
const MAX_BULK_BUCKETS: usize = 1 << 29;

/// Keys reach a table in batches of this many.
const BATCH: usize = 8192;

/// What a filter was asked to keep to when it changes. Its ledger remembers that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// Whether the table keeps its size and its width, come what may.
    pub fixed: bool,
    /// The error rate of a query.
    pub error_rate: Option<f32>,
}

impl Terms {
    pub fn new(fixed: bool, error_rate: Option<f64>) -> Self {
        // Rounded up, so that a width that met the rate still does.
        Self { fixed, error_rate: error_rate.map(|rate| (rate as f32).next_up()) }
    }

    /// What the ledger of such a filter has to remember. One probe a query needs no rate, as the
    /// width alone keeps it.
    pub fn remembered(self, params: Params) -> Self {
        Self { error_rate: self.error_rate.filter(|_| Hashing::of(params).has_echoes()), ..self }
    }

    /// For a filter that came with a width and no rate: it keeps the rate that it has when full.
    pub fn implied_by(params: Params, fixed: bool) -> Self {
        let slots = params.buckets.saturating_mul(SLOTS);
        Self::new(fixed, Some(params.false_positive_rate(slots))).remembered(params)
    }

    /// The terms of a union with a filter of the other terms.
    pub fn strictest(self, other: Self) -> Self {
        Self {
            error_rate: self.error_rate.into_iter().chain(other.error_rate).reduce(f32::min),
            ..self
        }
    }

    /// `params`, with fingerprints that are wide enough for the error rate.
    pub fn widen(self, params: Params) -> Result<Params, Error> {
        let Some(rate) = self.error_rate else { return Ok(params) };
        Ok(Params { bits: params.bits.max(params.with_error_rate(rate.into())?.bits), ..params })
    }
}

/// The outer error is that of reading keys or of memory. The inner one says that they do not fit,
/// which another table may cure.
pub type Fitted<T, E> = Result<Result<T, Full>, E>;

/// A table of the `len` keys, with at least the buckets and the width of `params`.
pub fn build<S: Sorted>(
    mut params: Params,
    terms: Terms,
    keys: &S,
    len: usize,
) -> Result<HeapFilter, S::Error> {
    params.buckets = params.buckets.max(buckets_for(len));
    let mut retries = 0..RETRIES;
    loop {
        match fill(terms.widen(params)?, keys, len)? {
            Err(_) if retries.next().is_some() => {
                params.buckets += params.buckets.div_ceil(256) * 2;
            }
            table => return Ok(table.map_err(Error::Full)?),
        }
    }
}

/// A table of the `len` keys, with exactly these parameters.
pub fn fill<S: Sorted>(params: Params, keys: &S, len: usize) -> Fitted<HeapFilter, S::Error> {
    if params.placement != Placement::Standard {
        return Err(Error::Mismatch(Field::Placement).into());
    }
    params.image_len()?;
    if len > params.buckets * SLOTS {
        return Ok(Err(Full::Crowded));
    }
    if params.buckets <= MAX_BULK_BUCKETS {
        let mut failure = None;
        let filled = keys.with_parts(|parts| {
            let parts = parts.map_while(|part| part.map_err(|error| failure = Some(error)).ok());
            HeapFilter::from_sorted(params, parts)
        });
        failure.map_or(Ok(()), Err)?;
        // Inserts take another way, and if that fails too, they say why.
        if !matches!(filled, Err(Error::Full(_))) {
            return Ok(Ok(filled?));
        }
    }
    let mut table = HeapFilter::from_params(params)?;
    Ok(insert(&mut table, keys, len)?.map(|()| table))
}

/// Adds a copy of each of the `len` keys. If they do not fit, the table keeps some of them.
pub fn insert<S: Sorted>(table: &mut HeapFilter, keys: &S, len: usize) -> Fitted<(), S::Error> {
    if table.len() + len > table.params().buckets * SLOTS {
        return Ok(Err(Full::Crowded));
    }
    let mut fitted = Ok(());
    let read = for_each_batch(keys, |batch| {
        table.insert_many(batch, |_, result| fitted = fitted.and(result));
        // Each key that does not fit costs 500 kicks, so the first ends it.
        fitted.map_err(Error::Full)
    });
    if fitted.is_err() { Ok(fitted) } else { read.map(Ok) }
}

/// Removes a copy of each key that the table answers MAYBE for, and counts them.
pub fn remove<S: Sorted>(table: &mut HeapFilter, keys: &S) -> Result<usize, S::Error> {
    let mut removed = 0;
    for_each_batch(keys, |batch| {
        removed += table.remove_many(batch, |_, _| {});
        Ok(())
    })?;
    Ok(removed)
}

/// Adds a copy of each of the `len` keys to a table without a ledger. Only a growable one grows.
pub fn insert_copies<S: Sorted>(
    mut table: HeapFilter,
    hashing: Hashing,
    keys: &S,
    len: usize,
) -> Result<HeapFilter, S::Error> {
    let params = hashing.admit_to(table.params())?;
    table.set_kind(params.key_mode, params.detail)?;
    if !matches!(params.placement, Placement::Growing { .. }) {
        insert(&mut table, keys, len)?.map_err(Error::Full)?;
        return Ok(table);
    }
    // Sorted keys would crowd one end of a table that has yet to grow, so it grows first.
    let mut growable = GrowableFilter::try_from(table)?;
    // The last size holds a few more keys than it promises, so only an insert can tell.
    growable.reserve(len.min(growable.max_capacity().saturating_sub(growable.len())))?;
    for_each_batch(keys, |batch| batch.iter().try_for_each(|digest| growable.insert(digest)))?;
    Ok(growable.into())
}

/// Where a batch ends can decide where its keys land, so that must not depend on how the set
/// happens to be cut into parts.
fn for_each_batch<S: Sorted>(
    keys: &S,
    mut each: impl FnMut(&[Digest]) -> Result<(), Error>,
) -> Result<(), S::Error> {
    let mut batch = Vec::new();
    keys.for_each_part(|mut part| {
        while let Some(rest) = part.split_off(..BATCH - batch.len()) {
            batch.extend_from_slice(rest);
            each(&batch)?;
            batch.clear();
        }
        batch.extend_from_slice(part);
        Ok(())
    })?;
    Ok(each(&batch)?)
}
