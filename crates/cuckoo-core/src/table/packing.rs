//! Where the bits of a bucket are among the bytes of a table.
//!
//! Buckets follow each other without padding, and four slots of any width make whole nibbles. So a
//! bucket starts on a byte or in the middle of one. It is read through its *window*: with a fixed
//! layout exactly its bytes, and otherwise the 8 or 16 that end with it. So the last bucket is no
//! special case, and the first window starts in the image's header.
//!
//! A bucket is two *halves* of two slots. One lies in the word where the bucket starts, and one in
//! the last word of the window. In a narrow bucket these are the same word.

use core::ops::Range;

use crate::HEADER_LEN;
use crate::arch::{Direct, Unpacker, copy_prefix};
use crate::compat::cold_path;

/// What follows from a layout, worked out once.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// The lowest and the highest bit of each slot in the word of each half, for a bucket that
    /// starts on a byte. The first word of a narrow bucket has all four.
    pub lows: [u64; 2],
    pub highs: [u64; 2],
    /// Where the first window starts, in nibbles.
    pub origin: u32,
    /// The width of a slot.
    pub bits: u32,
    /// The size of a bucket.
    pub nibbles: u32,
    /// The bytes of a window, and those of them that come before its bucket.
    pub window: u32,
    pub lead: u32,
    pub compact: bool,
}

impl Packing {
    /// For a table with nothing before it, whose buckets are whole bytes.
    pub const fn bare(bits: u32, compact: bool) -> Self {
        Self::with_lead(bits, compact, 0, 0)
    }

    /// For a table behind an image's header.
    pub const fn in_image(bits: u32, compact: bool) -> Self {
        let bytes = (bits - compact as u32).div_ceil(2);
        let lead = bytes.next_multiple_of(8) - bytes;
        Self::with_lead(bits, compact, lead, 2 * (HEADER_LEN as u32 - lead))
    }

    const fn with_lead(bits: u32, compact: bool, lead: u32, origin: u32) -> Self {
        let (nibbles, pair) = (bits - compact as u32, 1u64 << bits | 1);
        let window = lead + nibbles.div_ceil(2);
        let plain =
            Self { lows: [0; 2], highs: [0; 2], origin, bits, nibbles, window, lead, compact };
        let [(_, first), (_, second)] = plain.halves(window as usize);
        let slots = if bits <= 16 { pair << (2 * bits) | pair } else { pair };
        let lows = [slots << (first % 64), pair << (second % 64)];
        Self { lows, highs: [lows[0] << (bits - 1), lows[1] << (bits - 1)], ..plain }
    }

    /// Whether each half fits its word, wherever in a byte the bucket starts.
    #[inline(always)]
    pub const fn has_halves(&self) -> bool {
        self.nibbles != 31
    }

    /// The byte of the window at which a half's word starts, and the bit of that word at which the
    /// half does if the bucket starts on a byte. `window` is the field, where it can be a constant.
    #[inline(always)]
    pub const fn half(&self, window: usize, half: u32) -> (u32, u32) {
        let byte = match half {
            _ if window <= 8 => 0,
            0 => self.lead,
            _ => 8,
        };
        (byte, (8 * self.lead + 2 * self.bits * half).wrapping_sub(8 * byte))
    }

    #[inline(always)]
    pub const fn halves(&self, window: usize) -> [(u32, u32); 2] {
        [self.half(window, 0), self.half(window, 1)]
    }

    #[inline(always)]
    pub fn place(&self, bucket: u32) -> Place {
        Place(bucket as usize * self.nibbles as usize + self.origin as usize)
    }
}

/// Where a bucket is: twice the offset of its window, plus one if it starts in the middle of a byte.
#[derive(Clone, Copy)]
pub struct Place(usize);

impl Place {
    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0 / 2
    }

    /// How many nibbles into its first byte the bucket starts.
    #[inline(always)]
    pub fn skew(self) -> usize {
        self.0 % 2
    }

    #[inline(always)]
    pub fn window(self, bytes: &[u8], len: usize) -> Option<&[u8]> {
        bytes.get(self.range(bytes, len)?)
    }

    #[inline(always)]
    pub fn window_mut(self, bytes: &mut [u8], len: usize) -> Option<&mut [u8]> {
        bytes.get_mut(self.range(bytes, len)?)
    }

    /// The check that `get` would make, but known to pass nearly always.
    #[inline(always)]
    fn range(self, bytes: &[u8], len: usize) -> Option<Range<usize>> {
        if self.offset() + len > bytes.len() {
            cold_path();
            return None;
        }
        Some(self.offset()..self.offset() + len)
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

    /// The size of a window, if that is known at compile time.
    const WINDOW: Option<usize> = match Self::FIXED {
        Some(packing) => Some(packing.window as usize),
        None => None,
    };

    fn packing(&self) -> &Packing;

    /// What vector code needs to take a run-time layout apart.
    #[inline(always)]
    fn unpacker(self) -> Option<Unpacker> {
        None
    }

    #[inline(always)]
    fn shortcut(self) -> Shortcut {
        Shortcut::None
    }

    #[inline(always)]
    fn window_len(self) -> usize {
        Self::WINDOW.unwrap_or(if self.packing().window > 8 { 16 } else { 8 })
    }

    #[inline(always)]
    fn window(self, bytes: &[u8], bucket: u32) -> Option<&[u8]> {
        self.packing().place(bucket).window(bytes, self.window_len())
    }

    #[inline(always)]
    fn window_mut(self, bytes: &mut [u8], bucket: u32) -> Option<&mut [u8]> {
        self.packing().place(bucket).window_mut(bytes, self.window_len())
    }
}

/// A run-time layout whose windows are known to have `N` bytes.
#[derive(Clone, Copy)]
pub struct Windowed<W, const N: usize>(pub W);

impl<W: Width, const N: usize> Width for Windowed<W, N> {
    const FIXED: Option<Packing> = None;
    const WINDOW: Option<usize> = Some(N);

    #[inline(always)]
    fn packing(&self) -> &Packing {
        self.0.packing()
    }

    #[inline(always)]
    fn unpacker(self) -> Option<Unpacker> {
        self.0.unpacker()
    }
}

/// The quickest way to the code for a run-time layout, which is chosen once.
#[derive(Clone, Copy, Debug)]
pub enum Shortcut {
    /// It is plain, with windows of 8 bytes.
    Narrow(Direct),
    /// It is plain, with windows of 16 bytes, and has halves.
    Wide(Direct),
    /// It is compact, and has halves.
    Compact(Direct),
    /// It is [`Fp16`](crate::Fp16), whose code is short enough to inline.
    Fp16,
    None,
}

/// The eight bytes of a window from `offset` on, or all of a shorter one.
#[inline(always)]
pub fn read_word(window: &[u8], offset: usize) -> u64 {
    let mut word = [0; 8];
    copy_prefix(&mut word, window.get(word_at(window, offset)).unwrap_or_default());
    u64::from_le_bytes(word)
}

/// XORs `flips` into the word that [`read_word`] gives.
#[inline(always)]
pub fn flip_word(window: &mut [u8], offset: usize, flips: u64) {
    let (word, range) = (read_word(window, offset) ^ flips, word_at(window, offset));
    copy_prefix(window.get_mut(range).unwrap_or_default(), &word.to_le_bytes());
}

/// An offset that is too high stands for the last word.
#[inline(always)]
pub fn word_at(window: &[u8], offset: usize) -> Range<usize> {
    let Some(last) = window.len().checked_sub(8) else { return 0..window.len() };
    offset.min(last)..offset.min(last) + 8
}
