//! Exact updates: a filter with a ledger of its keys' hashes.
//!
//! Fingerprints cannot tell a stored key from a false positive, so adding a key twice stores two
//! copies, and removing one that was never added can erase another. A ledger keeps 96 bits of each
//! key. With it updates are idempotent, and a full table is rebuilt larger. Lookups do not need it.
//!
//! ```
//! use cuckoo_std::Params;
//! use cuckoo_std::ledger::{ExactFilter, KeySet};
//!
//! let params = Params::new(2, 13);
//! let flowers = ExactFilter::build(params, KeySet::of(params, &["tulip", "daisy"])?)?;
//! let (flowers, added) = flowers.insert_all(KeySet::of(params, &["tulip", "rose"])?)?;
//! assert_eq!(added, 1);
//! let (flowers, removed) = flowers.remove_all(KeySet::of(params, &["daisy", "fern"])?)?;
//! assert_eq!(removed, 1);
//! assert!(flowers.contains("tulip") && flowers.contains("rose"));
//! # Ok::<(), cuckoo_std::Error>(())
//! ```
//!
//! [`Store`] keeps the two files in step, through crashes and concurrent updates.

mod collector;
mod digest;
mod error;
mod exact;
mod format;
mod lock;
mod set;
mod sort;
mod store;
mod stored;
mod union;

pub use collector::Collector;
pub use error::{LedgerError, StoreError};
pub use exact::ExactFilter;
pub use format::{LEDGER_MAGIC, LedgerHeader};
pub use set::KeySet;
pub use store::{Store, Turn};
pub use stored::Stored;
pub use union::Union;

use crate::Error;

/// Makes room for `more` items, or fails where a `Vec` would abort.
fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let bytes = (items.len() + more).saturating_mul(size_of::<T>());
    items.try_reserve_exact(more).map_err(|_| Error::OutOfMemory(bytes))
}
