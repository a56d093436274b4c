//! Searches text 64 bytes at a time.
//!
//! Lines and fields are short, and of any length, so `memchr` would mispredict on most.

use wide::u8x16;

pub const STRIDE: usize = u64::BITS as usize;

/// A bit for each of the first [`STRIDE`] bytes that is one of `wanted`.
#[inline(always)]
pub fn matches<const N: usize>(text: &[u8], wanted: [u8; N]) -> u64 {
    let Some(stride) = text.first_chunk::<STRIDE>() else { return matches_in_tail(text, wanted) };
    stride.as_chunks().0.iter().rev().fold(0, |mask, &bytes| {
        let is = |byte| u8x16::from(bytes).simd_eq(u8x16::splat(byte));
        let any = wanted.iter().fold(u8x16::ZERO, |any, &byte| any | is(byte));
        mask << 16 | u64::from(any.to_bitmask())
    })
}

#[cold]
#[inline(never)]
fn matches_in_tail<const N: usize>(tail: &[u8], wanted: [u8; N]) -> u64 {
    let mut stride = [0; STRIDE];
    stride[..tail.len()].copy_from_slice(tail);
    matches(&stride, wanted) & !(u64::MAX << tail.len())
}

/// A line, which a search may load past the end of.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// The line and what follows it.
    onward: &'a [u8],
}

impl<'a> Line<'a> {
    /// Searches are quicker if `bytes` is a part of `text`.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], text: &'a [u8]) -> Self {
        let start = bytes.first().and_then(|first| text.element_offset(first));
        Self { bytes, onward: start.map_or(bytes, |start| &text[start..]) }
    }

    /// Where the first of `wanted` is from `at` on, or else the line's end.
    #[inline(always)]
    pub fn find<const N: usize>(self, mut at: usize, wanted: [u8; N]) -> usize {
        loop {
            let found = matches(&self.onward[at..], wanted);
            at += found.trailing_zeros() as usize;
            if found != 0 || at >= self.bytes.len() {
                return at.min(self.bytes.len());
            }
        }
    }

    /// Where the run of bytes that `is_skipped` ends, from `at` on.
    #[inline(always)]
    pub fn skip(self, at: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        at + self.bytes[at..].iter().take_while(|&&byte| is_skipped(byte)).count()
    }
}
