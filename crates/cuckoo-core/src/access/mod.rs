//! How the engine searches and changes one bucket. Both ways give the same bytes.

#[cfg(any(target_pointer_width = "64", target_family = "wasm"))]
mod by_bucket;
#[cfg(not(any(target_pointer_width = "64", target_family = "wasm")))]
mod by_slot;
