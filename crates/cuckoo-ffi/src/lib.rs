//! The cuckoo filter for C: a static library for programs, firmware and kernels.
//!
//! The functions and the features are those of [`cuckoo_capi`]. This crate adds what a library
//! needs to stand alone: the standard library, or without an operating system a panic handler.
//!
//! Cargo's archive also holds Rust's runtime. `prelink.sh` hides that from the program that links
//! it, and `docs/c.md` is the guide.

#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

#[cfg(target_os = "none")]
#[allow(unsafe_code)]
mod freestanding;

pub use cuckoo_capi::*;
