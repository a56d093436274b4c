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
//! [`Builder`] has the options. All of `cuckoo-core` is re-exported, and the operations are
//! documented on its [`Filter`]. With the feature `serde`, filters serialise as their images.

mod builder;
mod file;
mod growable;
mod heap;
pub mod ledger;
#[allow(unsafe_code)]
mod memory;
mod on_disk;
mod shared;

pub use builder::{Builder, DEFAULT_ERROR_RATE};
pub use cuckoo_core::*;
pub use file::*;
pub use growable::GrowableFilter;
pub use heap::HeapFilter;
pub use memory::HeapBytes;
#[allow(unused_imports)]
pub use on_disk::*;
pub use shared::{SharedHeapFilter, WriterGuard};
