//! A window agrees with a queue through ticks, renewals, FULL and restores, and a forged image is
//! refused or works.

#![no_main]

use cuckoo_std::Level;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Level::ALL[bytes.len() % Level::ALL.len()].force();
    cuckoo_model::window(bytes);
});
