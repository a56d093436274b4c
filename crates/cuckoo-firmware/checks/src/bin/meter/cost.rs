//! Counts the instructions and the stack of one call, under `qemu.sh`.

use core::hint::black_box;

use cortex_m::peripheral::{SYST, syst::SystClkSource};

/// SysTick's ticks in 1,000 instructions of 256 ns: at 16 MHz on the M0 board, and 25 on the M4.
const TICKS_IN_1000: u64 = if cfg!(target_has_atomic = "8") { 6400 } else { 4096 };
const COUNTER_MAX: u32 = 0x00ff_ffff;

const PAINTED_WORDS: usize = 512;
const PAINT: u32 = 0xc5c5_c5c5;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// From the setting of the arguments to the return.
    pub instructions: u32,
    /// The deepest byte that was written.
    pub stack: usize,
}

impl Cost {
    pub fn max(self, other: Self) -> Self {
        let instructions = self.instructions.max(other.instructions);
        Self { instructions, stack: self.stack.max(other.stack) }
    }
}

/// Starts the clock, and checks both meters against a function of known cost.
pub fn calibrate(mut clock: SYST) {
    clock.set_clock_source(SystClkSource::Core);
    clock.set_reload(COUNTER_MAX);
    clock.clear_current();
    clock.enable_counter();

    fn known<const PUSHES: usize>((): (), (): ()) {
        // SAFETY: each push is popped again, into the register that it came from.
        unsafe {
            core::arch::asm!(
                ".rept {n}", "push {{r0}}", ".endr", ".rept {n}", "pop {{r0}}", ".endr",
                n = const PUSHES,
            );
        }
    }
    let [small, large] = [known::<10>, known::<60>].map(|probe| measure(probe, (), ()).1);
    assert_eq!((large.instructions - small.instructions, large.stack - small.stack), (100, 200));
}

#[inline(never)]
pub fn measure<A, B, R>(probe: fn(A, B) -> R, first: A, second: B) -> (R, Cost) {
    let (probe, first, second) = black_box((probe, first, second));
    let top = cortex_m::register::msp::read() as *mut u32;
    for depth in 1..=PAINTED_WORDS {
        // SAFETY: this is free stack: interrupts are off, and the loop calls nothing.
        unsafe { top.sub(depth).write_volatile(PAINT) };
    }

    let start = SYST::get_current();
    let result = probe(first, second);
    let ticks = start.wrapping_sub(SYST::get_current()) & COUNTER_MAX;

    let mut depth = PAINTED_WORDS;
    // SAFETY: these words were painted above.
    while depth > 0 && unsafe { top.sub(depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    assert!(depth < PAINTED_WORDS, "the call went deeper than the paint");

    let with_clock_read = (u64::from(ticks) * 1000 + TICKS_IN_1000 / 2) / TICKS_IN_1000;
    (result, Cost { instructions: with_clock_read as u32 - 1, stack: depth * 4 })
}
