//! The one Rust library of a C project: its own code and runtime, and every call of `cuckoo.h`.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code)]

use cuckoo_capi as _;

/// Stands for the project's own functions.
#[unsafe(no_mangle)]
pub extern "C" fn umbrella_double(number: u32) -> u32 {
    number.wrapping_mul(2)
}

#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
