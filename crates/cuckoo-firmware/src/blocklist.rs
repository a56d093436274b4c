//! A blocklist that is made at build time, and queried where it lies in flash.

use cuckoo_core::{FilterRef, Fp16, Murmur3};
use semihosting::println;

/// `build.rs` makes this from `blocklist.txt`.
static IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/blocklist.cuckoo"));

const RAM_START: usize = 0x2000_0000;

pub fn screen() {
    // This reads the whole image to check it, so open it once and keep the result.
    let blocked = FilterRef::<Fp16, Murmur3>::open_as(IMAGE).expect("a whole image");
    assert!(blocked.table().as_ptr().addr() < RAM_START);

    assert!(include_str!("../blocklist.txt").lines().all(|host| blocked.contains(host)));
    // The image says that case does not count.
    assert!(blocked.contains("Tracker.Example.COM"));
    assert!(!blocked.contains("www.example.com"));
    println!("blocklist: {} hosts, answered from flash", blocked.len());
}
