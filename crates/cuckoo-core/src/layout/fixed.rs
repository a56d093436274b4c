//! The layouts that are chosen at compile time.

use super::{BucketBytes, Codec, Kind, Layout, Packed};
use crate::bucket::Lanes;
use crate::error::same;
use crate::parts::Parts;
use crate::{Error, Field, Params};

/// A [`Layout`] known at compile time, whose buckets are whole bytes. This trait is sealed.
pub trait FixedLayout: Copy {
    /// The width of a fingerprint.
    const BITS: u32;

    /// Whether buckets are semi-sorted.
    const COMPACT: bool;

    #[doc(hidden)]
    const NEW: Self;

    #[doc(hidden)]
    type Parts: Parts;

    #[doc(hidden)]
    type Bytes: BucketBytes;
}

macro_rules! fixed_layouts {
    ($($(#[$doc:meta])* $name:ident { bits: $bits:literal, compact: $compact:literal, parts: $parts:ty })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name;

        impl FixedLayout for $name {
            const BITS: u32 = $bits;
            const COMPACT: bool = $compact;
            const NEW: Self = Self;
            type Parts = $parts;
            type Bytes = [u8; ($bits - $compact as usize) / 2];
        }
    )+};
}

fixed_layouts! {
    /// 8-bit fingerprints: 4 bytes a bucket, and 3% false positives when full.
    Fp8 { bits: 8, compact: false, parts: [u32; 1] }
    /// 12-bit fingerprints: 6 bytes a bucket, and 0.19% false positives when full.
    Fp12 { bits: 12, compact: false, parts: [u64; 1] }
    /// 16-bit fingerprints, the default: 8 bytes a bucket, and 0.012% false positives when full.
    Fp16 { bits: 16, compact: false, parts: [u64; 1] }
    /// 32-bit fingerprints: 16 bytes a bucket, and 2 false positives in a billion when full.
    Fp32 { bits: 32, compact: false, parts: [u64; 2] }
    /// 9-bit fingerprints in the space of [`Fp8`]: half its false positives, but slower.
    Compact9 { bits: 9, compact: true, parts: [u64; 1] }
    /// 13-bit fingerprints in the space of [`Fp12`]: half its false positives, but slower.
    Compact13 { bits: 13, compact: true, parts: [u64; 1] }
    /// 17-bit fingerprints in the space of [`Fp16`]: half its false positives, but slower.
    Compact17 { bits: 17, compact: true, parts: [u64; 2] }
}

impl<L: FixedLayout> Codec for L {
    type Parts = <L as FixedLayout>::Parts;
    const COMPACT: bool = <L as FixedLayout>::COMPACT;
    const WINDOW: usize = size_of::<L::Bytes>();
    const EXACT: bool = true;

    #[inline(always)]
    fn lanes(self) -> Lanes<Self::Parts> {
        Lanes::new(L::BITS)
    }

    // An index is checked in fewer instructions than a range.

    #[inline(always)]
    fn window(self, table: &[u8], bucket: u32) -> Option<&[u8]> {
        L::Bytes::split(table).get(bucket as usize).map(AsRef::as_ref)
    }

    #[inline(always)]
    fn window_mut(self, table: &mut [u8], bucket: u32) -> Option<&mut [u8]> {
        L::Bytes::split_mut(table).get_mut(bucket as usize).map(AsMut::as_mut)
    }
}

impl<L: FixedLayout> Layout for L {
    type Usual = L;
    const USUAL: L = L::NEW;
    const IS_FIXED: bool = true;

    fn from_params(params: &Params) -> Result<Self, Error> {
        same(Field::Bits, L::BITS, params.bits)?;
        same(Field::Layout, <L as FixedLayout>::COMPACT, params.compact)?;
        Ok(L::NEW)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind::Usual
    }

    #[inline(always)]
    fn packed<P: Parts<Word = u64>, const COMPACT: bool>(&self) -> Packed<P, COMPACT> {
        Packed(Lanes::new(L::BITS))
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        L::BITS
    }
}
