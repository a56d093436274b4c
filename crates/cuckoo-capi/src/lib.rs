//! The functions of `cuckoo.h`, for a project that already links a Rust library into its C.
//!
//! This crate brings no panic handler and no critical section, so that yours can. Name it once, and
//! your static library has every call:
//!
//! ```
//! use cuckoo_capi as _;
//! ```
//!
//! A project without Rust of its own takes `cuckoo-ffi`, which also has the header.
//!
//! # Safety
//!
//! Every function has the same contract, which also opens the header:
//!
//! - A pointer is null, or valid for its type or for the size that is given with it.
//! - A handle is all zero bytes, or has been passed to an `init` or `open` function.
//! - A filter's buffer outlives its use, nothing else writes to it meanwhile, and no other argument
//!   overlaps it.
//! - A call that takes its handle as `*mut` runs alone on it, except for a shared filter's writers.
//! - A callback returns, and makes no call on the handle that it was called for.
//!
//! # Features
//!
//! By default the library opens every image. One of `fp8`, `fp12`, `fp16` and `fp32` leaves out all
//! other widths, and one of `xxh3`, `murmur3` and `siphash` all other hashers. That also leaves out
//! filters of domains and of addresses, unless `kinds` is given too.
//!
//! Where there is a standard library, give `std`: images then open several times faster.

#![no_std]

mod borrowed;
#[allow(unsafe_code)]
#[allow(clippy::missing_safety_doc, reason = "the crate has one contract for all functions")]
mod exports;
mod features;
#[allow(unsafe_code)]
mod handle;
mod params;
#[allow(unsafe_code)]
mod raw;
mod shared;
mod status;
#[allow(unsafe_code)]
mod version;

pub use exports::{
    batch::*, chunks::*, filter::*, keys::*, kinds::*, paged::*, patch::*, shared::*, window::*,
};
pub use handle::*;
pub use params::*;
pub use raw::{CuckooKey, CuckooReader, CuckooSink, CuckooWriter};
pub use status::*;
pub use version::*;
