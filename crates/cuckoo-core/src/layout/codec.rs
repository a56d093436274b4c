//! Converts between a bucket's stored bits and the [`Bucket`] that the engine works on.

use super::compact;
use crate::bucket::{Bucket, Lanes};
use crate::word::Word;

/// One way to store a bucket.
pub trait Codec: Copy {
    type Word: Word;

    const COMPACT: bool;

    /// How many bytes to load for a bucket.
    const WINDOW: usize;

    /// Whether buckets are exactly `WINDOW` bytes, and not just at most that.
    const EXACT: bool;

    fn lanes(self) -> Lanes<Self::Word>;

    /// The stored size of a bucket. Four slots of any width make whole nibbles.
    #[inline(always)]
    fn nibbles(self) -> usize {
        self.lanes().bits as usize - usize::from(Self::COMPACT)
    }

    /// The byte where a bucket starts, and the bit within that byte.
    #[inline(always)]
    fn position(self, bucket: u32) -> (usize, u32) {
        if Self::EXACT {
            return (bucket as usize * Self::WINDOW, 0);
        }
        let nibble = bucket as usize * self.nibbles();
        (nibble / 2, (nibble % 2 * 4) as u32)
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
    fn decode(self, stored: Self::Word) -> Bucket<Self::Word> {
        let lanes = self.lanes();
        let word = if Self::COMPACT { compact::decode(stored, lanes) } else { stored };
        Bucket { word, lanes }
    }

    /// Which stored bits must flip for `bucket` to be XORed with `change`.
    #[inline(always)]
    fn flips(
        self,
        stored: impl FnOnce() -> Self::Word,
        bucket: Bucket<Self::Word>,
        change: Self::Word,
    ) -> Self::Word {
        if !Self::COMPACT {
            return change;
        }
        let Bucket { word, lanes } = bucket;
        let own_bits = !(!Self::Word::ZERO << (4 * self.nibbles() as u32));
        (stored() ^ compact::encode(Bucket { word: word ^ change, lanes })) & own_bits
    }
}

/// A codec whose width is known at run time, and at most a quarter of `W`.
#[derive(Clone, Copy, Debug)]
pub struct Packed<W, const COMPACT: bool>(pub Lanes<W>);

impl<W: Word, const COMPACT: bool> Codec for Packed<W, COMPACT> {
    type Word = W;
    const COMPACT: bool = COMPACT;
    const WINDOW: usize = size_of::<W>();
    const EXACT: bool = false;

    #[inline(always)]
    fn lanes(self) -> Lanes<W> {
        self.0
    }
}
