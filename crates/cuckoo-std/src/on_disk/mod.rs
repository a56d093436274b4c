//! Filters that stay in their files, and patches between files.
