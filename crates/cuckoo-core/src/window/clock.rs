//! Counts the periods of a window, and says what to sweep as they pass.
//!
//! A *step* is a key or a tick. Nothing here divides, as a Cortex-M0 cannot.

use core::ops::Range;

use super::entry::Stamp;

/// The periods in a span.
pub const PERIODS: u32 = Stamp::COUNT as u32 - 2;

/// The sweep moves on when the phase passes a multiple of this, which is after about 21 keys.
const STRIDE: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// Each step adds [`PERIODS`], and a period ends when this reaches the span. So six periods are
    /// exactly a span, whether or not six divides it.
    pub phase: u32,
    /// That of this period.
    pub stamp: Stamp,
}

/// Empties the slots of some buckets that have one of `stamps` stamps, from `first` on.
pub struct Sweep {
    pub buckets: Range<u32>,
    pub first: Stamp,
    pub stamps: u8,
}

impl Clock {
    pub const START: Self = Self { phase: 0, stamp: Stamp::of(0) };

    /// Takes the steps if they call for no sweep, and says whether it did.
    #[inline(always)]
    pub fn pass_quietly(&mut self, steps: u64, span: u32) -> bool {
        let phase = self.phase + steps.min(STRIDE.into()) as u32 * PERIODS;
        let is_quiet = phase ^ self.phase < STRIDE && phase < span;
        if is_quiet {
            self.phase = phase;
        }
        is_quiet
    }

    /// Takes the steps, and returns what must be swept before the table is used again: the stamps
    /// that have come round, and a part of the one that is now expired.
    #[inline(always)]
    pub fn pass(&mut self, steps: u64, span: u32, buckets: u32) -> [Sweep; 2] {
        let (first, swept) = (self.stamp.expired(), self.swept(span, buckets));
        // Two spans are more than a round of the stamps.
        let mut phase = u64::from(self.phase) + steps.min(2 * u64::from(span)) * u64::from(PERIODS);
        let mut periods = 0;
        // Long division. A loop of subtractions would be compiled to a call of a large routine.
        let (mut many, mut length) = (Stamp::COUNT, u64::from(span) * u64::from(Stamp::COUNT));
        while many > 0 {
            if phase >= length {
                (phase, periods) = (phase - length, periods + many);
            }
            (many, length) = (many / 2, length / 2);
        }
        *self = Self { phase: phase as u32, stamp: self.stamp.after(periods) };
        let (old, new) = match periods {
            0 => (buckets, swept),
            1 => (swept, 0),
            _ => (0, 0),
        };
        [
            Sweep { buckets: old..buckets, first, stamps: periods },
            Sweep {
                buckets: new..self.swept(span, buckets),
                first: self.stamp.expired(),
                stamps: 1,
            },
        ]
    }

    /// How many buckets have no expired entry left. At this pace the sweep takes between half of
    /// the period and all of it.
    pub fn swept(self, span: u32, buckets: u32) -> u32 {
        let (mut done, mut whole) = (self.phase & !(STRIDE - 1), span.max(1));
        while whole / 2 >= buckets.max(1) {
            (done, whole) = (done / 2, whole / 2);
        }
        while whole < buckets {
            (done, whole) = (done * 2, whole * 2);
        }
        done.min(buckets)
    }

    /// How many keys still get this period's stamp.
    pub fn keys_left(self, span: u32) -> usize {
        (span - self.phase).div_ceil(PERIODS) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;
    use crate::window_buckets_for;

    #[test]
    fn no_key_sweeps_more_than_a_hundred_buckets() {
        for span in (1..400).chain([1000, 1500, 4097, 100_000, 1_000_000]) {
            let (mut clock, buckets) = (Clock::START, window_buckets_for(span as usize) as u32);
            for _ in 0..2 * span {
                let [old, new] = clock.pass(1, span, buckets);
                assert!(old.buckets.len() + new.buckets.len() <= 100, "a window of {span}");
            }
        }
    }
}
