//! A patch gives the new image, and a forged one gives a whole image or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuckoo_model::patches(bytes));
