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
//! | type | its table is | feature |
//! | --- | --- | --- |
//! | [`CuckooFilter`] | an inline array, sized at compile time | |
//! | [`FilterRef`], [`FilterMut`] | a stored image in borrowed bytes, such as flash or a mapped file | |
//! | [`SharedFilter`], [`Shared`] | atomics, for one writer and readers that never wait | |
//! | [`HeapFilter`] | on the heap, for a known number of keys | `alloc` |
//! | [`GrowableFilter`] | on the heap, for an unknown number | `alloc` |
//! | [`SharedHeapFilter`] | on the heap, for many threads | `std` |
//! | [`WindowFilter`], [`BufferWindow`] | inline or in borrowed bytes, and forgets old keys | |
//! | [`HeapWindow`] | on the heap, and forgets old keys | `alloc` |
//!
//! They share most of their methods, and [`Builder`] makes those on the heap. [`paged`] reads a
//! stored filter a little at a time, [`patch`] updates one, and [`kind`] is for domains and
//! addresses.
//!
//! # Words
//!
//! A filter keeps a few bits of each key, its *fingerprint*, in one of two *buckets* of four
//! *slots*. If both are full, an insert *kicks* a stored fingerprint to that one's other bucket,
//! and so on. An *image* is a stored filter: a header and the table, the same on every target.
//!
//! # Features
//!
//! - `alloc`: filters on the heap, and `String`, `Vec<u8>` and smart pointers as [`Key`]s.
//! - `std`: also random seeds, huge pages, readers and writers, and paths as keys.
//! - `fs`: also `load` and `save`. This needs Rust 1.95, where the rest builds with 1.85.
//! - `serde`: filters serialise as their images.
//! - `uuid`: a `Uuid` is a key.
//! - `embedded-storage`, `embedded-storage-async`: [lookups in flash](paged) that is not mapped.
//! - `defmt`: errors and parameters implement `defmt::Format`.

#![no_std]
#![allow(missing_debug_implementations, reason = "it also counts types that only seals reach")]

#[cfg(target_pointer_width = "16")]
compile_error!("cuckoo-core needs a target of at least 32 bits");

#[cfg(any(feature = "alloc", test))]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// First, as its macros give the other filter types their methods.
#[macro_use]
mod filter;

#[allow(unsafe_code)]
mod arch;
#[allow(unsafe_code)]
mod compat;
mod engine;
mod error;
mod format;
mod geometry;
mod key;
mod plan;
mod scheme;
mod shared;
mod table;
mod window;

mod sealed {
    pub trait Sealed {}
}

#[cfg(any(fuzzing, loom))]
pub use arch::Level;
pub use engine::{MAX_KICKS, Step};
pub use error::{Error, Field, Full};
#[cfg(feature = "std")]
pub use filter::LoadError;
pub use filter::{AnyFilter, BufferFilter, CuckooFilter, FilterMut, FilterRef};
#[cfg(feature = "alloc")]
pub use filter::{GrowableFilter, HeapFilter};
pub use format::{FORMAT_VERSION, HEADER_LEN, Header, paged, patch};
pub use geometry::{Placement, Spot};
pub use key::{Hashed, HasherId, Hashing, Key, KeyHasher, KeyMode, Murmur3, SipHash, Xxh3, kind};
pub use plan::{
    Builder, DEFAULT_ERROR_RATE, MAX_BITS, MAX_BUCKETS, MIN_BITS, Params, buckets_for,
    buckets_for_kicks, keys_for, keys_for_kicks, window_buckets_for, window_buckets_for_kicks,
    window_keys_for_kicks,
};
pub use scheme::{AnyScheme, Classic, FixedScheme, Kinds, Scheme};
#[cfg(not(loom))]
pub use shared::{AtomicLayout, SharedFilter};
pub use shared::{Shared, Writer};
#[cfg(all(feature = "std", not(loom)))]
pub use shared::{SharedHeapFilter, WriterGuard};
pub use table::{
    AnyLayout, Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32, Layout,
};
#[cfg(feature = "alloc")]
pub use window::HeapWindow;
pub use window::{BufferWindow, FixedSpan, Last, Span, WindowFilter, Within};

/// Slots in a bucket.
pub const SLOTS: usize = 4;
