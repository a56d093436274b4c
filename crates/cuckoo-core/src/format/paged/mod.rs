//! Lookups in an image that is not in memory.

mod trailer;

pub use trailer::{PAGE_LEN, PageChecksum, Trailer, check_trailer, page_checksum};
