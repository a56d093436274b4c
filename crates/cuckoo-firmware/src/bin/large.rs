//! A filter of 13 KB in 16 KB of RAM. One copy of it on the stack would not fit.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use cortex_m as _;
use cuckoo_core::{CuckooFilter, Fp16, Murmur3, buckets_for};
use semihosting::println;

/// A stand-in. Real firmware takes this from its random number generator at boot.
const SEED: u128 = 0x5eed;

type Members = CuckooFilter<{ buckets_for(6000) }, Fp16, Murmur3>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The compiler runs `new`, and the `entry` macro turns the static into a `&'static mut`.
    static mut MEMBERS: Members = Members::new();
    let members: &'static mut Members = MEMBERS;
    members.reset(SEED);

    for card in 0..6000u32 {
        members.insert(card).expect("room for the card");
    }
    assert!((0..6000u32).all(|card| members.contains(card)));
    println!("large: {} cards in {} bytes", members.len(), size_of::<Members>());
    semihosting::process::exit(0)
}
