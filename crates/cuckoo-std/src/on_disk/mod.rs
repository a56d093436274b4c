//! Filters in files: lookups that read only what they need, and patches.

mod filter;
mod pages;
mod patching;

pub use filter::FileFilter;
pub use patching::{ApplyError, apply_patch};
