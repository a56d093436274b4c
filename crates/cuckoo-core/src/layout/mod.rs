//! How four fingerprints sit in bits: their width, and plain or compact buckets.

mod any;
mod bytes;
mod codec;
mod compact;
mod fixed;

pub use any::AnyLayout;
pub use bytes::BucketBytes;
pub use codec::{Codec, Packed};
pub use fixed::{Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32};

use crate::{Error, Params};

/// The width and arrangement of a filter's fingerprints: a [`FixedLayout`] such as [`Fp16`], or
/// [`AnyLayout`]. This trait is sealed.
pub trait Layout: Copy {
    /// The codec that this layout has at compile time, or is most likely to have at run time.
    #[doc(hidden)]
    type Usual: Codec;

    /// Whether the codec is always the usual one, so that no other is compiled.
    #[doc(hidden)]
    const IS_FIXED: bool;

    #[doc(hidden)]
    fn from_params(params: &Params) -> Result<Self, Error>;

    #[doc(hidden)]
    fn codecs(&self) -> Codecs<Self::Usual>;

    #[doc(hidden)]
    fn bits(&self) -> u32;
}

/// A layout's codec, as one of the types that the engine is compiled for.
#[derive(Clone, Copy, Debug)]
pub enum Codecs<Usual> {
    Usual(Usual),
    Narrow(Packed<u64, false>),
    Wide(Packed<u128, false>),
    NarrowCompact(Packed<u64, true>),
    WideCompact(Packed<u128, true>),
}

/// Evaluates `$body` with the codec of a layout of type `$L`. A closure cannot be generic.
macro_rules! with_codec {
    ($L:ty, $layout:expr, |$codec:ident| $body:expr) => {{
        use $crate::layout::Codecs::*;
        match $layout.codecs() {
            Usual($codec) => $body,
            Narrow($codec) if const { !<$L>::IS_FIXED } => $body,
            Wide($codec) if const { !<$L>::IS_FIXED } => $body,
            NarrowCompact($codec) if const { !<$L>::IS_FIXED } => $body,
            WideCompact($codec) if const { !<$L>::IS_FIXED } => $body,
            _ => unreachable!("a fixed layout has its usual codec"),
        }
    }};
}
pub(crate) use with_codec;
