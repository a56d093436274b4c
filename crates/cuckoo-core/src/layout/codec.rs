//! Converts between a bucket's stored bits and the [`Bucket`] that the engine works on.

use super::compact;
use crate::bucket::{Bucket, Lanes};
use crate::parts::Parts;
use crate::word::Word;

/// The stored bits of a bucket, with arbitrary bits above them.
pub type Stored<C> = <<C as Codec>::Parts as Parts>::Whole;

/// One way to store a bucket.
pub trait Codec: Copy {
    type Parts: Parts;

    const COMPACT: bool;

    /// How many bytes to load for a bucket.
    const WINDOW: usize;

    /// Whether buckets are exactly `WINDOW` bytes, and not just at most that.
    const EXACT: bool;

    /// Whether buckets are plain, with a run-time width of more than 16 bits.
    const IS_WIDE: bool = !Self::COMPACT && !Self::EXACT && Self::WINDOW == 16;

    fn lanes(self) -> Lanes<Self::Parts>;

    /// The stored size of a bucket. Four slots of any width make whole nibbles.
    #[inline(always)]
    fn nibbles(self) -> usize {
        self.lanes().bits as usize - usize::from(Self::COMPACT)
    }

    /// How many bytes before the table the engine needs. Windows end with their buckets, so that the
    /// last is no special case, and the first then starts in the image's header.
    #[inline(always)]
    fn lead(self) -> usize {
        if Self::EXACT { 0 } else { lead(Self::WINDOW, self.nibbles()) }
    }

    /// The byte where a bucket's window starts, and the bucket's first bit within that.
    #[inline(always)]
    fn position(self, bucket: u32) -> (usize, u32) {
        if Self::EXACT {
            return (bucket as usize * Self::WINDOW, 0);
        }
        let nibble = bucket as usize * self.nibbles();
        (nibble / 2, (self.lead() * 8 + nibble % 2 * 4) as u32)
    }

    /// The bytes to load for a bucket, if the table has them all.
    #[inline(always)]
    fn window(self, table: &[u8], bucket: u32) -> Option<&[u8]> {
        let (start, _) = self.position(bucket);
        table.get(start..start + Self::WINDOW)
    }

    #[inline(always)]
    fn window_mut(self, table: &mut [u8], bucket: u32) -> Option<&mut [u8]> {
        let (start, _) = self.position(bucket);
        table.get_mut(start..start + Self::WINDOW)
    }

    #[inline(always)]
    fn decode(self, stored: Stored<Self>) -> Bucket<Self::Parts> {
        let lanes = self.lanes();
        let stored = Bucket { words: Parts::split(stored, lanes.bits), lanes };
        if Self::COMPACT { compact::decode(stored) } else { stored }
    }

    /// The bits to store for a bucket, which if it is plain has nothing above its lanes.
    #[inline(always)]
    fn encode(self, bucket: Bucket<Self::Parts>) -> Stored<Self> {
        let Bucket { words, lanes } = if Self::COMPACT { compact::encode(bucket) } else { bucket };
        words.join(lanes.bits)
    }

    /// `stored` without the bits of the buckets after it.
    #[inline(always)]
    fn own_bits(self, stored: Stored<Self>) -> Stored<Self> {
        stored & !Stored::<Self>::ZERO >> (Stored::<Self>::BITS - 4 * self.nibbles() as u32)
    }
}

/// The bytes of a window that come before a bucket of this size, wherever in a byte that starts.
#[inline(always)]
pub const fn lead(window: usize, nibbles: usize) -> usize {
    (2 * window - nibbles) / 2 % window
}

/// A codec whose width is known at run time, and suits the parts `P`.
#[derive(Clone, Copy, Debug)]
pub struct Packed<P: Parts, const COMPACT: bool>(pub Lanes<P>);

impl<P: Parts, const COMPACT: bool> Codec for Packed<P, COMPACT> {
    type Parts = P;
    const COMPACT: bool = COMPACT;
    const WINDOW: usize = size_of::<P::Whole>();
    const EXACT: bool = false;

    #[inline(always)]
    fn lanes(self) -> Lanes<P> {
        self.0
    }
}
