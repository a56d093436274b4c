//! Windows through serde.

#![cfg(feature = "serde")]

use cuckoo_std::{HeapFilter, HeapWindow, Last, WindowFilter};

#[test]
fn windows_pass_through_serde_and_are_checked() {
    let mut inline = WindowFilter::<64, Last<50>>::with_seed(5);
    (0..123u32).for_each(|key| assert!(inline.insert(key).is_ok()));
    let json = serde_json::to_string(&inline).unwrap();
    assert_eq!(serde_json::from_str::<WindowFilter<64, Last<50>>>(&json).unwrap(), inline);
    assert!(serde_json::from_str::<WindowFilter<64, Last<51>>>(&json).is_err());
    assert!(serde_json::from_str::<HeapFilter>(&json).is_err());

    let heap: HeapWindow = serde_json::from_str(&json).unwrap();
    let mut bytes = postcard::to_allocvec(&heap).unwrap();
    assert_eq!(bytes, postcard::to_allocvec(&inline).unwrap());
    bytes[100] ^= 1;
    assert!(postcard::from_bytes::<HeapWindow>(&bytes).is_err());
}
