//! No growth, merge or removal loses a key.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuckoo_model::growth(bytes));
