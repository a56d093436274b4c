//! How the engine searches and changes buckets. Both ways have the same methods, and give the same
//! bytes.

#[cfg(any(target_pointer_width = "64", target_family = "wasm"))]
mod by_bucket;
#[cfg(not(any(target_pointer_width = "64", target_family = "wasm")))]
mod by_slot;

/// Which slot to take when both of a key's buckets have one that matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefer {
    /// The lowest of the first bucket.
    FirstBucket,
    /// The lower of the two, and the first bucket's if they are level.
    LowerSlot,
}
