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
//! [`ExactFilter`] is in memory. A [`Store`] is the two files: it keeps them in step through crashes
//! and concurrent updates, and changes them in bounded memory however many keys they hold.

mod edit;
mod error;
mod exact;
mod format;
mod keys;
mod store;
mod stored;
mod table;
mod threads;
mod union;

pub use error::{LedgerError, Refused, StoreError};
pub use exact::ExactFilter;
pub use format::{LEDGER_MAGIC, LedgerHeader};
pub use keys::{Collector, KeySet, Spool, Spooled};
pub use store::{Draft, Ledger, Outcome, Recipe, Store, Turn};
pub use stored::Stored;
pub use union::Union;
