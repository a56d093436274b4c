//! Where the bits of a bucket are among the bytes of a table.
//!
//! Buckets follow each other without padding, and four slots of any width make whole nibbles. So a
//! bucket starts on a byte or in the middle of one. It is read through its *window*: the bytes that
//! it touches, and with a run-time width at least eight. A window ends with its bucket, so the last
//! is no special case, and the first may start in the image's header.

use core::ops::Range;

use crate::HEADER_LEN;
use crate::arch::Direct;

/// What follows from a layout, worked out once.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// A bucket is two *halves* of two slots. One is in the first eight bytes of the window, and
    /// one in the last eight. These are the bits at which they start there, for a bucket that
    /// starts on a byte and for one that does not.
    pub starts: [[u64; 2]; 2],
    /// The lowest and the highest bit of each slot in a word: four slots if they fit, or else two.
    pub lows: u64,
    pub highs: u64,
    /// The width of a slot.
    pub bits: u32,
    /// The size of a bucket.
    pub nibbles: u32,
    /// Where the first window starts.
    pub origin: u32,
    /// How many bytes a window has beyond eight.
    pub excess: u8,
    pub compact: bool,
}

impl Packing {
    /// For a table with nothing before it, whose buckets are whole bytes.
    pub const fn bare(bits: u32, compact: bool) -> Self {
        Self::new(bits, compact, false)
    }

    /// For a table behind an image's header.
    pub const fn in_image(bits: u32, compact: bool) -> Self {
        Self::new(bits, compact, true)
    }

    const fn new(bits: u32, compact: bool, has_header: bool) -> Self {
        let nibbles = bits - compact as u32;
        let touched = nibbles.div_ceil(2);
        let before = if has_header { 8u32.saturating_sub(touched) } else { 0 };
        let excess = touched.saturating_sub(8);
        let first = 8 * before as u64;
        let second = (first + 2 * bits as u64).wrapping_sub(8 * excess as u64);
        let pair = 1 << bits | 1;
        let lows = if bits <= 16 { pair << (2 * bits) | pair } else { pair };
        Self {
            starts: [[first, second], [first + 4, second.wrapping_add(4)]],
            lows,
            highs: lows << (bits - 1),
            bits,
            nibbles,
            origin: if has_header { HEADER_LEN as u32 - before } else { 0 },
            excess: excess as u8,
            compact,
        }
    }

    /// Whether each half fits its word, wherever in a byte the bucket starts.
    #[inline(always)]
    pub const fn has_halves(&self) -> bool {
        self.nibbles != 31
    }

    /// Whether the first word of a window has all of the bucket.
    #[inline(always)]
    pub const fn is_narrow(&self) -> bool {
        self.excess == 0
    }

    /// 1 if the bucket starts in the middle of a byte, and else 0.
    #[inline(always)]
    pub fn parity(&self, bucket: u32) -> usize {
        bucket as usize * self.nibbles as usize % 2
    }

    /// The window of a bucket of a table in an image.
    #[inline(always)]
    pub fn window(&self, bucket: u32) -> Range<usize> {
        let start = self.origin as usize + bucket as usize * self.nibbles as usize / 2;
        start..start + 8 + usize::from(self.excess)
    }
}

/// A layout as a table carries it: a type of no size if it is fixed, or else a reference.
pub trait Width: Copy {
    /// The packing, if it is known at compile time.
    const FIXED: Option<Packing>;

    /// The width of a slot, if that is fixed and is whole bytes.
    const LANE: Option<u32> = match Self::FIXED {
        Some(Packing { bits: bits @ (8 | 16 | 32), compact: false, .. }) => Some(bits),
        _ => None,
    };

    fn packing(&self) -> &Packing;

    #[inline(always)]
    fn shortcut(self) -> Shortcut {
        Shortcut::None
    }

    fn window(self, bytes: &[u8], bucket: u32) -> Option<&[u8]>;
    fn window_mut(self, bytes: &mut [u8], bucket: u32) -> Option<&mut [u8]>;
}

/// The quickest way to the code for a run-time layout, which is chosen once.
#[derive(Clone, Copy, Debug)]
pub enum Shortcut {
    /// It is [`Fp16`](crate::Fp16), whose code is short enough to inline.
    Fp16,
    /// It is plain, and has halves.
    Packed(Direct),
    None,
}

/// The eight bytes of a window from `offset` on, or all of a shorter one.
#[inline(always)]
pub fn read_word(window: &[u8], offset: usize) -> u64 {
    let mut word = [0; 8];
    copy_prefix(&mut word, &window[word_at(window, offset)]);
    u64::from_le_bytes(word)
}

/// XORs `flips` into the word that [`read_word`] gives.
#[inline(always)]
pub fn flip_word(window: &mut [u8], offset: usize, flips: u64) {
    let (word, range) = (read_word(window, offset) ^ flips, word_at(window, offset));
    copy_prefix(&mut window[range], &word.to_le_bytes());
}

/// An offset that is too high stands for the last word.
#[inline(always)]
pub fn word_at(window: &[u8], offset: usize) -> Range<usize> {
    let Some(last) = window.len().checked_sub(8) else { return 0..window.len() };
    offset.min(last)..offset.min(last) + 8
}

/// The offset of a window's last word, for [`word_at`].
pub const LAST: usize = usize::MAX;

/// Copies as much of `from` as fits in `to`.
#[inline(always)]
pub fn copy_prefix(to: &mut [u8], from: &[u8]) {
    let len = to.len().min(from.len());
    to[..len].copy_from_slice(&from[..len]);
}
