//! Any bytes, read a little at a time, get the verdict and the answers that they get in memory.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuckoo_model::paged(bytes));
