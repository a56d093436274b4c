//! Who may read and write a file.
//!
//! Each system has the same three functions:
//!
//! - `create_new(path, mode)` makes a file whose name is not taken.
//! - `share(file)` opens it to every user.
//! - `copy(model, file, name)` gives a new and private file the access of `model`. What the system
//!   does not let us keep is narrowed, and never widened.

#[cfg(target_os = "linux")]
mod acl;
#[cfg(target_vendor = "apple")]
#[allow(unsafe_code)]
mod apple;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;

#[cfg(unix)]
pub use unix::{copy, create_new, share};
#[cfg(windows)]
pub use windows::{copy, create_new, share};
