//! A `static` filter that tracks network flows, and loses none when it is full.

use core::cell::RefCell;

use critical_section::Mutex;
use cuckoo_core::{CuckooFilter, Fp16, Full, Key, SipHash, buckets_for};
use semihosting::println;

const MAX_FLOWS: usize = 1000;

/// Strangers choose these keys, so the hasher is SipHash and its seed is random.
type Flows = CuckooFilter<{ buckets_for(MAX_FLOWS) }, Fp16, SipHash>;

/// A new filter is all zero bytes, so this is in `.bss` and takes no flash.
static FLOWS: Mutex<RefCell<Flows>> = Mutex::new(RefCell::new(Flows::new()));

/// Interrupts wait while this runs. A `SharedFilter` lets them look keys up meanwhile.
fn with_flows<R>(action: impl FnOnce(&mut Flows) -> R) -> R {
    critical_section::with(|section| action(&mut FLOWS.borrow_ref_mut(section)))
}

struct Flow {
    address: [u8; 4],
    port: u16,
}

impl Key for Flow {
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        let ([a, b, c, d], [high, low]) = (self.address, self.port.to_be_bytes());
        hash(&[a, b, c, d, high, low])
    }
}

fn flow(number: u16) -> Flow {
    Flow { address: [192, 0, 2, number as u8], port: 49152 + number }
}

pub fn track(seed: u128) {
    with_flows(|flows| flows.reset(seed));

    let mut tracked = 0;
    while with_flows(|flows| flows.insert(flow(tracked))).is_ok() {
        tracked += 1;
    }
    assert!(usize::from(tracked) >= MAX_FLOWS);
    println!("flows: FULL at {tracked} of {} slots", with_flows(|flows| flows.slots()));

    with_flows(|flows| {
        let before = flows.clone();
        assert_eq!(flows.insert(flow(tracked)), Err(Full::Crowded));
        assert!(*flows == before);
    });
    println!("flows: a refused insert changed no byte");

    assert!((0..tracked).all(|number| with_flows(|flows| flows.contains(flow(number)))));
    assert!((0..tracked).all(|number| with_flows(|flows| flows.remove(flow(number)))));
    assert!(with_flows(|flows| flows.table().iter().all(|&byte| byte == 0)));
    println!("flows: all found and removed");
}
