//! An image a little at a time, for one that is too large to load or cannot be addressed.
//!
//! | to | use |
//! | --- | --- |
//! | look keys up with two small reads each | [`PagedFilter`] |
//! | check an image in chunks | [`Verifier`] |
//! | do both through `embedded-storage` or its async twin | `FlashImage`, `AsyncFlashImage` |
//! | restore or write a filter in chunks | [`Restorer`], [`ImageChunks`] |
//! | check the pages of a large file one by one | [`Trailer`] |
//!
//! The caller or its driver does the reading and writing, and can pause or `await` at each step.

mod filter;
#[cfg(any(feature = "embedded-storage", feature = "embedded-storage-async"))]
mod flash;
mod lookup;
mod restore;
mod trailer;
mod verify;
mod write;

pub use filter::{MAX_BUCKET_LEN, PagedFilter};
#[cfg(any(feature = "embedded-storage", feature = "embedded-storage-async"))]
pub use flash::*;
pub use lookup::{Lookup, Step};
pub use restore::Restorer;
pub use trailer::{PAGE_LEN, PageChecksum, Trailer, check_trailer, page_checksum};
pub use verify::Verifier;
pub use write::ImageChunks;

use crate::{HEADER_LEN, Params};

/// Two buckets as an image of their own, which is how the code of a table gets to search them.
type TwoBuckets = [u8; HEADER_LEN + 2 * MAX_BUCKET_LEN];

/// The size of a bucket in nibbles, which is that of two in bytes.
fn bucket_nibbles(params: &Params) -> usize {
    params.bits as usize - usize::from(params.compact)
}
