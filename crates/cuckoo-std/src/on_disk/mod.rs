//! Filters in files: lookups that read only what they need, and patches.
