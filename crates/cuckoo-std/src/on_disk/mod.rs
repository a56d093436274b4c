//! Filters in files: page checksums, lookups that read only what they need, and patches.

mod trailer;

pub use trailer::Trailer;
pub(crate) use trailer::{check_rest, write_file};
