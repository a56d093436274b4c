//! The type parameter that says how wide a filter's fingerprints are, and whether they are sorted.

use super::packing::{Packing, Shortcut, Width};
use crate::arch::{Direct, Level, Unpacker};
use crate::compat::{chunks, chunks_mut};
use crate::error::same;
use crate::{Error, Field, HEADER_LEN, Params};

/// The width and arrangement of a filter's fingerprints: a [`FixedLayout`] such as [`Fp16`], or
/// [`AnyLayout`]. This trait is sealed.
pub trait Layout: LayoutParts {}

impl<L: LayoutParts> Layout for L {}

/// A [`Layout`] known at compile time, whose buckets are whole bytes. This trait is sealed:
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy)]
/// struct Fp24;
///
/// impl cuckoo_core::FixedLayout for Fp24 {
///     const BITS: u32 = 24;
///     const COMPACT: bool = false;
/// }
/// ```
pub trait FixedLayout: Layout + FixedParts {
    /// The width of a fingerprint.
    const BITS: u32;

    /// Whether buckets are compact.
    const COMPACT: bool;
}

pub trait LayoutParts: Copy {
    /// How many bytes of an image come before those that its table is given.
    const SKIPPED: usize;

    fn new(params: &Params) -> Result<Self, Error>;
    fn width(&self) -> impl Width;

    /// The width of a fingerprint, and whether buckets are compact.
    #[inline(always)]
    fn describe(&self) -> (u32, bool) {
        let width = self.width();
        (width.packing().bits, width.packing().compact)
    }
}

pub trait FixedParts: Width + 'static {
    const NEW: Self;

    /// An array of bytes.
    type Bucket: Copy;

    const EMPTY: Self::Bucket;

    fn flatten(buckets: &[Self::Bucket]) -> &[u8];
    fn flatten_mut(buckets: &mut [Self::Bucket]) -> &mut [u8];
}

macro_rules! fixed_layouts {
    ($($(#[$doc:meta])* $name:ident { bits: $bits:literal, compact: $compact:literal })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name;

        impl FixedLayout for $name {
            const BITS: u32 = $bits;
            const COMPACT: bool = $compact;
        }

        impl LayoutParts for $name {
            const SKIPPED: usize = HEADER_LEN;

            #[inline]
            fn new(params: &Params) -> Result<Self, Error> {
                same(Field::Bits, $bits, params.bits)?;
                same(Field::Layout, $compact, params.compact).map(|()| Self)
            }

            #[inline(always)]
            fn width(&self) -> impl Width {
                Self
            }
        }

        impl FixedParts for $name {
            const NEW: Self = Self;
            type Bucket = [u8; ($bits - $compact as usize) / 2];
            const EMPTY: Self::Bucket = [0; size_of::<Self::Bucket>()];

            #[inline(always)]
            fn flatten(buckets: &[Self::Bucket]) -> &[u8] {
                buckets.as_flattened()
            }

            #[inline(always)]
            fn flatten_mut(buckets: &mut [Self::Bucket]) -> &mut [u8] {
                buckets.as_flattened_mut()
            }
        }

        // An index is checked in fewer instructions than a range.
        impl Width for $name {
            const FIXED: Option<Packing> = Some(Packing::bare($bits, $compact));

            #[inline(always)]
            fn packing(&self) -> &Packing {
                &const { Packing::bare($bits, $compact) }
            }

            #[inline(always)]
            fn window(self, bytes: &[u8], bucket: u32) -> Option<&[u8]> {
                let buckets: &[<Self as FixedParts>::Bucket] = chunks(bytes);
                Some(buckets.get(bucket as usize)?)
            }

            #[inline(always)]
            fn window_mut(self, bytes: &mut [u8], bucket: u32) -> Option<&mut [u8]> {
                let buckets: &mut [<Self as FixedParts>::Bucket] = chunks_mut(bytes);
                Some(buckets.get_mut(bucket as usize)?)
            }
        }
    )+};
}

fixed_layouts! {
    /// 8-bit fingerprints: 4 bytes a bucket, and 3% false positives when full.
    Fp8 { bits: 8, compact: false }
    /// 12-bit fingerprints: 6 bytes a bucket, and 0.19% false positives when full.
    Fp12 { bits: 12, compact: false }
    /// 16-bit fingerprints, the default: 8 bytes a bucket, and 0.012% false positives when full.
    Fp16 { bits: 16, compact: false }
    /// 32-bit fingerprints: 16 bytes a bucket, and 2 false positives in a billion when full.
    Fp32 { bits: 32, compact: false }
    /// 9-bit fingerprints in the space of [`Fp8`]: half its false positives, but slower.
    Compact9 { bits: 9, compact: true }
    /// 13-bit fingerprints in the space of [`Fp12`]: half its false positives, but slower.
    Compact13 { bits: 13, compact: true }
    /// 17-bit fingerprints in the space of [`Fp16`]: half its false positives, but slower.
    Compact17 { bits: 17, compact: true }
}

/// Any width from 8 to 32 bits, plain or compact, as the filter's [`Params`] say.
///
/// Firmware that knows its layout should name it, and so link the code for no other.
#[derive(Clone, Copy, Debug)]
pub struct AnyLayout {
    packing: Packing,
    unpacker: Unpacker,
    shortcut: Shortcut,
}

impl LayoutParts for AnyLayout {
    const SKIPPED: usize = 0;

    fn new(&Params { bits, compact, .. }: &Params) -> Result<Self, Error> {
        let packing = Packing::in_image(bits, compact);
        let direct =
            Direct::detect().filter(|_| packing.has_halves() && Level::Portable.is_allowed());
        let shortcut = match (direct, compact, packing.window) {
            (_, false, _) if bits == 16 && Level::Portable.is_allowed() => Shortcut::Fp16,
            (None, ..) => Shortcut::None,
            (Some(direct), false, ..=8) => Shortcut::Narrow(direct),
            (Some(direct), false, _) => Shortcut::Wide(direct),
            (Some(direct), true, _) => Shortcut::Compact(direct),
        };
        Ok(Self { packing, unpacker: Unpacker::new(&packing), shortcut })
    }

    #[inline(always)]
    fn width(&self) -> impl Width {
        self
    }
}

impl Width for &AnyLayout {
    const FIXED: Option<Packing> = None;

    #[inline(always)]
    fn packing(&self) -> &Packing {
        &self.packing
    }

    #[inline(always)]
    fn shortcut(self) -> Shortcut {
        self.shortcut
    }

    #[inline(always)]
    fn unpacker(self) -> Option<Unpacker> {
        Some(self.unpacker)
    }
}
