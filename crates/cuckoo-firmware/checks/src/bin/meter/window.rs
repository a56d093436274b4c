//! What a packet costs in a replay cache, without its hash.

use cuckoo_core::{Full, Hashed};
use probes::{DEADLINE_KICKS, deadline_insert, timed_insert, window_insert};
use semihosting::println;

use crate::cost::{Cost, measure};
use crate::hashed;

const PACKETS: u32 = 20_000;

pub fn report() {
    let (average, worst) = at_default_limit();
    println!("window_instructions {average}");
    let (deadline_average, deadline_worst) = with_deadline();
    println!("deadline_average_instructions {deadline_average}");
    // No packet takes longer than all its kicks, their rollback and a sweep. The worst of those
    // that were accepted stands in for the sweep, which errs on the safe side.
    let refusal = refusal();
    println!("deadline_instructions {}", refusal.instructions + deadline_worst.instructions);
    println!("window_stack {}", worst.max(deadline_worst).max(refusal).stack);
}

/// The average instructions and the worst cost of new packets, once the window is full.
fn stream<W>(window: &mut W, insert: fn(&mut W, Hashed) -> Result<bool, Full>) -> (u32, Cost) {
    assert!(size_of::<W>() <= 4096);
    (PACKETS..PACKETS + 3000).for_each(|packet| assert!(insert(window, hashed(packet)).is_ok()));
    let (mut total, mut worst) = (0, Cost::default());
    for packet in 0..PACKETS {
        let (result, cost) = measure(insert, &mut *window, hashed(packet));
        assert!(result.is_ok());
        (total, worst) = (total + cost.instructions, worst.max(cost));
    }
    (total.div_ceil(PACKETS), worst)
}

#[inline(never)]
fn at_default_limit() -> (u32, Cost) {
    stream(&mut const { probes::Window::new() }, window_insert)
}

#[inline(never)]
fn with_deadline() -> (u32, Cost) {
    let window = &mut const { probes::Deadline::new() };
    window.set_kick_limit(DEADLINE_KICKS);
    stream(window, deadline_insert)
}

/// Only a window by ticks can be overfilled at will.
#[inline(never)]
fn refusal() -> Cost {
    let window = &mut const { probes::Timed::new() };
    window.set_kick_limit(DEADLINE_KICKS);
    let costs = (0..2500).map(|packet| measure(timed_insert, &mut *window, hashed(packet)));
    costs.filter(|(result, _)| result.is_err()).map(|(_, cost)| cost).reduce(Cost::max).unwrap()
}
