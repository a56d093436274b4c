//! Sets of keys, as their digests in ascending order.
//!
//! A [`Collector`] gathers a [`KeySet`] in memory, and a [`Spool`] moves what does not fit to
//! [`Runs`] on the disk. Everything else sees only [`Sorted`] sets, a small part at a time, so its
//! memory does not grow with theirs. [`Combined`] is a union or difference that is worked out as
//! it is read.

mod collector;
mod combined;
mod digest;
mod runs;
mod set;
mod sort;
mod sorted;
mod spool;

pub use collector::Collector;
pub use combined::{Combined, Keep};
pub use digest::{Digest, Hashing, KeyForm};
pub use runs::{Index, Runs, Scratch, WithStoreErrors};
pub use set::KeySet;
pub use sorted::{Sorted, Tally};
pub use spool::{Spool, Spooled};

use crate::Error;

/// Makes room for `more` items, or fails where a `Vec` would abort.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let bytes = (items.len() + more).saturating_mul(size_of::<T>());
    items.try_reserve_exact(more).map_err(|_| Error::OutOfMemory(bytes))
}

/// A buffer of `len` digests, to be overwritten.
fn blank(len: usize) -> Result<Vec<Digest>, Error> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory(len * size_of::<Digest>()))
}
