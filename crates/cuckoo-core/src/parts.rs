//! A bucket in registers: one word with all four slots, or two words with two slots each.
//!
//! Two words take fewer instructions than a `u128` does, and vector units have no such type.

use core::fmt::Debug;
use core::hint::select_unpredictable;

use crate::SLOTS;
use crate::word::Word;

/// The one or two words that a bucket is worked on in.
pub trait Parts: Copy + Debug + Default {
    type Word: Word;

    /// The bucket as it is stored, in one piece.
    type Whole: Word;

    const LEN: u32;

    /// Slots in each word.
    const LANES: u32 = SLOTS as u32 / Self::LEN;

    fn from_fn(word: impl Fn(u32) -> Self::Word) -> Self;
    fn get(self, n: u32) -> Self::Word;

    /// `each` of every word, combined by `combine`.
    fn reduce<T>(self, each: impl Fn(Self::Word) -> T, combine: impl Fn(T, T) -> T) -> T;

    /// Splits a bucket whose slots have `bits` bits.
    fn split(whole: Self::Whole, bits: u32) -> Self;

    /// The reverse, for words with nothing above their lanes.
    fn join(self, bits: u32) -> Self::Whole;

    /// With [`finish`](Self::finish), this is `window >> start`, for an even `start` of at most 64.
    /// It leaves for later what vector code does better.
    fn fetch(window: Self::Whole, start: u32) -> Self;
    fn finish(self, start: u32) -> Self::Whole;
}

impl<W: Word> Parts for [W; 1] {
    type Word = W;
    type Whole = W;
    const LEN: u32 = 1;

    #[inline(always)]
    fn from_fn(word: impl Fn(u32) -> W) -> Self {
        [word(0)]
    }

    #[inline(always)]
    fn get(self, _: u32) -> W {
        self[0]
    }

    #[inline(always)]
    fn reduce<T>(self, each: impl Fn(W) -> T, _: impl Fn(T, T) -> T) -> T {
        each(self[0])
    }

    #[inline(always)]
    fn split(whole: W, _: u32) -> Self {
        [whole]
    }

    #[inline(always)]
    fn join(self, _: u32) -> W {
        self[0]
    }

    #[inline(always)]
    fn fetch(window: W, start: u32) -> Self {
        [window >> start]
    }

    #[inline(always)]
    fn finish(self, _: u32) -> W {
        self[0]
    }
}

// The upper word starts at bit `2 * bits`, which can be 64, and no `u64` shifts that far at once.
impl Parts for [u64; 2] {
    type Word = u64;
    type Whole = u128;
    const LEN: u32 = 2;

    #[inline(always)]
    fn from_fn(word: impl Fn(u32) -> u64) -> Self {
        [word(0), word(1)]
    }

    #[inline(always)]
    fn get(self, n: u32) -> u64 {
        select_unpredictable(n == 0, self[0], self[1])
    }

    #[inline(always)]
    fn reduce<T>(self, each: impl Fn(u64) -> T, combine: impl Fn(T, T) -> T) -> T {
        combine(each(self[0]), each(self[1]))
    }

    #[inline(always)]
    fn split(whole: u128, bits: u32) -> Self {
        let (low, high) = (whole as u64, (whole >> 64) as u64);
        [low, high << (64 - 2 * bits) | low >> bits >> bits]
    }

    #[inline(always)]
    fn join(self, bits: u32) -> u128 {
        let [lower, upper] = self;
        u128::from(upper >> (64 - 2 * bits)) << 64 | u128::from(upper << bits << bits | lower)
    }

    #[inline(always)]
    fn fetch(window: u128, _: u32) -> Self {
        [window as u64, (window >> 64) as u64]
    }

    #[inline(always)]
    fn finish(self, start: u32) -> u128 {
        let ([low, high], half, rest) = (self, start / 2, 32 - start / 2);
        let low = high << rest << rest | low >> half >> half;
        u128::from(high >> half >> half) << 64 | u128::from(low)
    }
}
