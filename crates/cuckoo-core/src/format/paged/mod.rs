//! Lookups in an image that is not in memory.
