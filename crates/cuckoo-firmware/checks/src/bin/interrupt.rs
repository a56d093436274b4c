//! A timer interrupt looks up every stored key, while the main loop kicks and rolls back.
//!
//! A reader that waited for the writer would hang here, as the writer cannot run until it returns.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::cell::RefCell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::interrupt::{self, Mutex};
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cuckoo_core::{Fp16, Murmur3, SharedFilter};
use semihosting::println;

static FILTER: SharedFilter<10, Fp16, Murmur3> = SharedFilter::new();
static TIMER: Mutex<RefCell<Option<SYST>>> = Mutex::new(RefCell::new(None));
static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

/// These keys fill 95% of the slots, and stay for the whole run.
const STORED: u32 = 38;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut writer = FILTER.try_writer().unwrap();
    (0..STORED).for_each(|key| writer.insert(key).unwrap());
    // Short chains, so that their starts and ends are interrupted as often as their middles.
    writer.set_kick_limit(6);
    start_timer();

    let (mut accepted, mut refused, mut in_rollbacks) = (0, 0, 0);
    for first in (STORED..STORED + 1000).step_by(3) {
        // Two slots are free, so one of three keys at least rolls back.
        let added = [first, first + 1, first + 2].map(|key| {
            let before = INTERRUPTS.load(Relaxed);
            let fits = writer.insert(key).is_ok();
            if !fits {
                refused += 1;
                in_rollbacks += INTERRUPTS.load(Relaxed) - before;
            }
            fits.then_some(key)
        });
        for key in added.into_iter().flatten() {
            accepted += 1;
            assert!(writer.remove(key));
        }
    }

    interrupt::disable();
    let interrupts = INTERRUPTS.load(Relaxed);
    assert!(accepted >= 100 && in_rollbacks >= 1000, "too little happened to prove anything");
    println!(
        "{interrupts} interrupts missed no key, in {accepted} inserts and {refused} rollbacks"
    );
    semihosting::process::exit(0)
}

fn start_timer() {
    interrupt::free(|section| {
        let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(1000);
        timer.clear_current();
        timer.enable_interrupt();
        timer.enable_counter();
        TIMER.borrow(section).replace(Some(timer));
    });
}

#[cortex_m_rt::exception]
fn SysTick() {
    interrupt::free(|section| {
        let mut timer = TIMER.borrow(section).borrow_mut();
        let timer = timer.as_mut().unwrap();
        timer.disable_counter();

        assert!((0..STORED).all(|key| FILTER.contains(key)), "a reader missed a stored key");
        assert!(FILTER.try_writer().is_none(), "a second writer was let in");

        // An uneven period, so that interrupts land all over the kick loop.
        let interrupts = INTERRUPTS.load(Relaxed) + 1;
        INTERRUPTS.store(interrupts, Relaxed);
        timer.set_reload(400 + interrupts * 37 % 1009);
        timer.clear_current();
        timer.enable_counter();
    });
}
