//! The unsigned integers that hold a bucket.

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// An integer with fingerprints side by side in it.
pub trait Word:
    Copy
    + Debug
    + Default
    + Eq
    + From<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const BITS: u32;

    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn trailing_zeros(self) -> u32;
    fn low_u64(self) -> u64;

    #[inline(always)]
    fn low_u32(self) -> u32 {
        self.low_u64() as u32
    }

    /// Reads little-endian bytes. Those that `bytes` lacks are zero.
    fn read(bytes: &[u8]) -> Self;

    /// Writes as many little-endian bytes as fit.
    fn write(self, bytes: &mut [u8]);
}

macro_rules! words {
    ($($word:ty),+) => {$(
        impl Word for $word {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const BITS: u32 = Self::BITS;

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn trailing_zeros(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn low_u64(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                let mut padded = [0; size_of::<Self>()];
                copy_prefix(&mut padded, bytes);
                Self::from_le_bytes(padded)
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                copy_prefix(bytes, &self.to_le_bytes());
            }
        }
    )+};
}

words!(u32, u64, u128);

/// Copies as much of `from` as fits in `to`.
#[inline(always)]
pub fn copy_prefix(to: &mut [u8], from: &[u8]) {
    let len = to.len().min(from.len());
    to[..len].copy_from_slice(&from[..len]);
}
