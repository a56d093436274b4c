//! Filters with one writer and any number of readers that never wait.

#[macro_use]
mod common;

mod borrowed;
#[cfg(all(feature = "std", not(loom)))]
mod heap;
#[cfg(not(loom))]
mod inline;
mod storage;
mod sync;
mod transit;
mod writer;

pub use borrowed::Shared;
#[cfg(all(feature = "std", not(loom)))]
pub use heap::{SharedHeapFilter, WriterGuard};
#[cfg(not(loom))]
pub use inline::{AtomicLayout, SharedFilter};
pub use sync::AtomicU32;
pub use transit::Transit;
pub use writer::Writer;
