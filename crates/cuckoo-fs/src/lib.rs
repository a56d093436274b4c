//! What it takes to change a file safely: a [`Replacement`] appears whole or not at all, and a
//! [`Lock`] makes writers take turns.
//!
//! ```
//! use std::io::Write;
//! # let directory = tempfile::tempdir()?;
//! # let path = directory.path().join("flowers");
//!
//! let mut file = cuckoo_fs::Replacement::new(&path)?;
//! file.write_all(b"tulip")?;
//! assert!(!path.exists());
//! file.commit()?;
//! assert_eq!(std::fs::read(&path)?, b"tulip");
//! # Ok::<(), std::io::Error>(())
//! ```

mod access;
mod label;
mod lock;
mod path;
mod range;
mod replacement;
mod retry;
mod temporary;
mod unnamed;

pub use label::{label_of, set_label};
pub use lock::Lock;
pub use path::{directory_of, follow_links, if_found, is_regular};
pub use range::{discard, read_exact_at};
pub use replacement::{Durability, Replacement};
pub use retry::rename;
pub use temporary::remove_leftovers;
