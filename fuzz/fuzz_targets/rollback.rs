//! After every FULL the filter is byte-identical, and no key of the model is ever missing.

#![no_main]

use cuckoo_std::Level;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the level of code, down to the slot-by-slot code that firmware runs.
    Level::ALL[bytes.len() % Level::ALL.len()].force();
    cuckoo_model::rollback(bytes);
});
