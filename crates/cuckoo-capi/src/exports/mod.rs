//! The functions of the header. Each turns its pointers into references, and calls the core.
//!
//! "The contract" in their safety comments is the one in the crate's documentation.

// The header has them in this order.
pub mod filter;
pub mod keys;
pub mod kinds;

pub mod batch;
pub mod chunks;
pub mod paged;
pub mod patch;
pub mod shared;
pub mod window;
