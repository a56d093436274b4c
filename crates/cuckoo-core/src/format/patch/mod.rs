//! Small updates to a stored image.
//!
//! A [`Diff`] lists the slots in which two images differ, in the order of the table. A [`Patcher`]
//! makes those changes while it copies the old image to another place, so it needs no random
//! writes, no hasher and no memory but one small block. The result is the new image, byte for byte.
//!
//! ```
//! use cuckoo_core::patch::{Diff, Outcome, PatchError, Patcher};
//! use cuckoo_core::{FilterMut, Params};
//!
//! let mut buffer = [0; 4096];
//! let mut cards = FilterMut::create(&mut buffer, Params::new(1000, 8))?;
//! let old = cards.seal().to_vec();
//! cards.insert(4711u32)?;
//! let new = cards.seal();
//!
//! // On the desktop.
//! let mut patch = Vec::new();
//! Diff::new(&old, new)?.write(|chunk| std::io::Write::write_all(&mut patch, chunk))?;
//!
//! // On the device, as the packets arrive.
//! let (mut patcher, mut spare) = (Patcher::new([0; 64]), Vec::new());
//! for packet in patch.chunks(20) {
//!     patcher.feed::<PatchError>(
//!         packet,
//!         |offset, into| Ok(into.copy_from_slice(&old[offset..][..into.len()])),
//!         |_offset, bytes| Ok(spare.extend_from_slice(bytes)),
//!     )?;
//! }
//! assert_eq!(patcher.finish(), Ok(Outcome::Applied));
//! assert_eq!(spare, new);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Its checksums find damage, not forgery: sign a patch as you would a firmware update. It contains
//! the filter's seed. `docs/updates.md` specifies the bytes.

mod body;
mod changes;
mod diff;
mod header;
mod patcher;

pub use diff::Diff;
pub use header::{PATCH_HEADER_LEN, PATCH_MAGIC};
pub use patcher::{Outcome, Patcher, Request};

/// Why a patch was not applied. The old image is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum PatchError {
    /// The bytes do not start with a patch's magic number.
    #[error("not a patch")]
    NotAPatch,
    /// A later release wrote the patch, or the image that it makes.
    #[error("the patch is newer than this release can read")]
    NewerVersion,
    /// The patch is cut short.
    #[error("truncated: the patch is cut short")]
    Truncated,
    /// The patch does not match its checksums, or breaks a rule of the format.
    #[error("damaged: the patch is not as it was written")]
    Damaged,
    /// The old image is not the one that the patch was made from.
    #[error("the patch is for another filter, or for another version of this one")]
    WrongBase,
    /// The patch is whole and the old header is right, but the old table is not.
    #[error("damaged: the table to be patched does not match its checksum")]
    DamagedBase,
    /// The patcher's block has no bytes.
    #[error("the block for patching is empty")]
    EmptyBlock,
    /// A read or a write failed earlier. Start again with a new patcher.
    #[error("an earlier read or write failed")]
    Abandoned,
}
