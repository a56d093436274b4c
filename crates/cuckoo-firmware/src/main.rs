//! Uses of a cuckoo filter on a Cortex-M. Each function that `main` calls stands alone.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod blocklist;
mod cards;
mod flows;
mod partitions;
mod ram_flash;
mod replay;
mod tickets;

use cortex_m::peripheral::SCB;

/// A stand-in. Real firmware takes this from its random number generator at boot.
const SEED: u128 = 0x5eed;

#[cortex_m_rt::entry]
fn main() -> ! {
    if let Some(redeemed) = tickets::restore() {
        tickets::report(&redeemed);
        semihosting::process::exit(0);
    }
    flows::track(SEED);
    blocklist::screen();
    cards::update();
    replay::guard(SEED);
    tickets::redeem_and_save(SEED);
    SCB::sys_reset()
}
