//! After every FULL the filter is byte-identical, and no key of the model is ever missing.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuckoo_model::rollback(bytes));
