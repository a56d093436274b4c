//! Any bytes with good checksums are refused, or open as a filter that works.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuckoo_model::image(bytes));
