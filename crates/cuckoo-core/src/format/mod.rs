//! Stored filters: a header and a table, the same bytes in a file, in flash and in memory.

mod crc;
mod header;
mod open;
pub mod paged;
pub mod patch;
#[cfg(feature = "serde")]
pub mod serde;
mod transfer;
mod trusted;

pub use header::{FORMAT_VERSION, HEADER_LEN, Header};
