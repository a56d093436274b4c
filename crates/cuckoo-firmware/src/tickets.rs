//! A filter of redeemed tickets that outlives a reset, and that the desktop can read.
//!
//! A file on the debugging host stands in for a flash partition or a memory card.

use core::ffi::CStr;

use cuckoo_core::{CuckooFilter, Fp8, HEADER_LEN, Murmur3};
use semihosting::fs::File;
use semihosting::io::{Read, Write};
use semihosting::println;

const IMAGE: &CStr = c"tickets.cuckoo";
const REDEEMED: u16 = 400;
const BUCKETS: usize = 128;
const IMAGE_LEN: usize = HEADER_LEN + BUCKETS * 4;

pub type Redeemed = CuckooFilter<BUCKETS, Fp8, Murmur3>;

/// Three decimal digits.
fn ticket(number: u16) -> [u8; 3] {
    [100, 10, 1].map(|place| b'0' + (number / place % 10) as u8)
}

pub fn redeem_and_save(seed: u128) {
    let mut redeemed = Redeemed::with_seed(seed);
    for number in 0..REDEEMED {
        redeemed.insert(ticket(number)).expect("room for the ticket");
    }
    let mut file = File::create(IMAGE).unwrap();
    redeemed.write_image(|chunk| file.write_all(chunk)).unwrap();
    println!("tickets: saved {}", redeemed.len());
}

/// The saved filter, unless there is none or it is damaged.
pub fn restore() -> Option<Redeemed> {
    let mut image = [0; IMAGE_LEN];
    File::open(IMAGE).ok()?.read_exact(&mut image).ok()?;
    let mut redeemed = Redeemed::new();
    redeemed.restore(&image).inspect_err(|error| println!("tickets: {error}")).ok()?;
    Some(redeemed)
}

/// Writes the answer for every ticket, false positives included, as `cuckoo check --verdicts` does.
pub fn report(redeemed: &Redeemed) {
    assert!((0..REDEEMED).all(|number| redeemed.contains(ticket(number))));
    let mut file = File::create(c"verdicts.txt").unwrap();
    for number in 0..1000 {
        let verdict = if redeemed.contains(ticket(number)) { "MAYBE" } else { "NO" };
        writeln!(file, "{verdict}\t{number:03}").unwrap();
    }
    println!("tickets: restored {} after a reset", redeemed.len());
}
