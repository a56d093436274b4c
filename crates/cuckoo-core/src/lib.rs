//! A cuckoo filter: a set that answers MAYBE or NO, and can remove keys.
//!
//! It needs neither `std` nor an allocator, and no input makes it panic. An insert that finds no
//! room undoes its work, so a full table never costs it a key.
//!
//! ```
//! use cuckoo_core::{CuckooFilter, buckets_for};
//!
//! let mut seen = CuckooFilter::<{ buckets_for(1000) }>::new();
//! seen.insert("tulip")?;
//! assert!(seen.contains("tulip"));
//! assert!(!seen.contains("daisy"));
//! assert!(seen.remove("tulip"));
//! # Ok::<(), cuckoo_core::Full>(())
//! ```
//!
//! | type | its table is |
//! | --- | --- |
//! | [`CuckooFilter`] | an inline array, sized at compile time |
//! | [`FilterRef`], [`FilterMut`] | a stored image in borrowed bytes, such as flash or a mapped file |
//! | [`SharedFilter`] | an inline array of atomics, for one writer and readers that never wait |
//!
//! The first three are aliases of [`Filter`], where the operations are documented. The
//! `cuckoo-std` crate adds filters on the heap.
//!
//! # Features
//!
//! - `alloc`: `String`, `Vec<u8>` and boxes as [`Key`]s.
//! - `serde`: filters serialise as their images.
//! - `defmt`: errors and parameters implement `defmt::Format`.

#![no_std]

#[cfg(any(feature = "alloc", test))]
extern crate alloc;

mod access;
mod batch;
mod bucket;
mod bulk;
#[allow(unsafe_code)]
mod cpu;
mod dispatch;
mod double;
mod engine;
mod error;
mod filter;
mod format;
mod hasher;

mod inline;
mod key;
mod layout;
mod memory;
mod merge;
mod owned;
mod params;
mod parts;
mod scheme;
mod seed;
mod shared;
mod sizing;
mod storage;
mod word;

#[cfg(fuzzing)]
pub use cpu::force_portable;
pub use engine::{MAX_KICKS, Step};
pub use error::{Error, Field, Full};
pub use filter::Filter;
pub use format::{FORMAT_VERSION, FilterMut, FilterRef, HEADER_LEN, Header, Image};
pub use format::{paged, patch};
pub use hasher::{HasherId, KeyHasher, Murmur3, SipHash, Xxh3};
pub use inline::{CuckooFilter, Inline};
pub use key::kind;
pub use key::{Hashed, Key, KeyMode};

pub use layout::{
    AnyLayout, Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32, Layout,
};
pub use owned::Allocate;
pub use params::{MAX_BITS, MAX_BUCKETS, MIN_BITS, Params};
pub use scheme::{AnyScheme, Classic, FixedScheme, Placement, Scheme, Spot};
pub use shared::{AtomicLayout, InlineWords, Shared, SharedFilter, Writer};
pub use sizing::{buckets_for, keys_for};
pub use storage::{Storage, StorageMut};

/// Slots in a bucket.
pub const SLOTS: usize = 4;
