//! A list of blocked cards that lives in external flash, and takes a patch each day.

use cuckoo_core::patch::Outcome;
use semihosting::println;

use crate::partitions::Partitions;
use crate::ram_flash::RamFlash;

/// `build.rs` makes these, as `cuckoo build`, `cuckoo sync` and `cuckoo diff` would.
static FIRST_LIST: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cards.cuckoo"));
static PATCH: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cards.patch"));

/// The first list has cards 0 to 499, and the patch makes that 5 to 504.
const UNBLOCKED: u32 = 2;
const BLOCKED: u32 = 502;

/// As small as those of Bluetooth LE.
const PACKET: usize = 20;

pub fn update() {
    let flash = &mut { RamFlash::ERASED };
    let mut cards = Partitions::boot(&mut *flash).unwrap();
    cards.install(FIRST_LIST).unwrap();
    assert_eq!([UNBLOCKED, BLOCKED].map(|card| cards.contains(card)), [Ok(true), Ok(false)]);
    assert_eq!(cards.take_patch(PATCH.chunks(PACKET)), Ok(Outcome::Applied));

    let mut cards = Partitions::boot(flash).unwrap();
    assert_eq!([UNBLOCKED, BLOCKED].map(|card| cards.contains(card)), [Ok(false), Ok(true)]);
    assert_eq!(cards.take_patch(PATCH.chunks(PACKET)), Ok(Outcome::AlreadyApplied));
    println!("cards: a list of {} bytes took a patch of {}", FIRST_LIST.len(), PATCH.len());
}
