//! Cuckoo filters on the heap: sets that answer MAYBE or NO, and can remove keys.
//!
//! ```
//! use cuckoo_std::HeapFilter;
//!
//! let mut seen = HeapFilter::new(1_000_000, 0.001)?;
//! seen.insert("tulip")?;
//! assert!(seen.contains("tulip"));
//! assert!(seen.remove("tulip"));
//! # Ok::<(), cuckoo_std::Error>(())
//! ```
//!
//! | type | for |
//! | --- | --- |
//! | [`HeapFilter`] | a known number of keys |
//! | [`GrowableFilter`] | an unknown number |
//! | [`SharedHeapFilter`] | many threads |
//! | [`ledger::ExactFilter`] | a list that changes for years, and must not drift |
//!
//! [`Builder`] has the options. This crate is all of `cuckoo-core` with its feature `std`, and adds
//! what needs files.
//!
//! # Features
//!
//! - `fs`, by default: `load` and `save`, and filters that stay in their files.
//! - `ledger`, by default: exact updates.
//! - `serde`: filters serialise as their images.
//! - `uuid`: a `Uuid` is a key.

#[cfg(feature = "ledger")]
pub mod ledger;
#[cfg(feature = "fs")]
mod on_disk;

pub use cuckoo_core::*;
#[cfg(feature = "fs")]
pub use cuckoo_fs::{Durability, Lock, Replacement};
#[cfg(feature = "fs")]
pub use on_disk::*;
