//! The filter that forgets.

pub mod exports {}
