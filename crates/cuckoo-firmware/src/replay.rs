//! A replay cache: the last 1,300 packets in 4 KB, with a deadline for each.

use cuckoo_core::{Fp16, Last, Murmur3, WindowFilter, window_buckets_for_kicks};
use semihosting::println;

const LAST: u32 = 1300;

/// This bounds the time of a packet. Without it the same memory holds a window of 1,500.
const KICKS: u16 = 16;

type Seen =
    WindowFilter<{ window_buckets_for_kicks(LAST as usize, KICKS) }, Last<LAST>, Fp16, Murmur3>;

/// Call this once the packet is authenticated, or forged ones could push real ones out. A packet
/// that cannot be recorded is dropped, as it could be replayed.
fn is_fresh(seen: &mut Seen, nonce: u32) -> bool {
    seen.insert_if_absent(nonce) == Ok(true)
}

/// Not inlined, so that its window leaves the stack before the next example starts.
#[inline(never)]
pub fn guard(seed: u128) {
    // A new window is all zero bytes, so it could as well be a `static` in `.bss`.
    let seen = &mut const { Seen::new() };
    seen.reset(seed);
    seen.set_kick_limit(KICKS);

    // Each packet is replayed, at once and at the far end of the window.
    let (mut accepted, mut count) = ([0u16; LAST as usize], 0);
    for nonce in 1..=50_000 {
        let oldest = &mut accepted[count % LAST as usize];
        assert!(*oldest == 0 || !is_fresh(seen, (*oldest).into()));
        if is_fresh(seen, nonce.into()) {
            (*oldest, count) = (nonce, count + 1);
        }
        assert!(!is_fresh(seen, nonce.into()));
    }
    assert!(count >= 49_950 && size_of::<Seen>() <= 4096);
    println!("replay: none got through, and {} of 50000 new packets were dropped", 50_000 - count);
}
