//! How four fingerprints sit in bits: their width, and plain or compact buckets.

mod any;
mod bytes;
mod codec;
mod compact;
mod fixed;

pub use any::AnyLayout;
pub use bytes::BucketBytes;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use codec::lead;
pub use codec::{Codec, Packed, Stored};
pub use fixed::{Compact9, Compact13, Compact17, FixedLayout, Fp8, Fp12, Fp16, Fp32};

use crate::parts::Parts;
use crate::{Error, Params};

/// The width and arrangement of a filter's fingerprints: a [`FixedLayout`] such as [`Fp16`], or
/// [`AnyLayout`]. This trait is sealed.
pub trait Layout: Copy {
    /// The codec that this layout has at compile time, or is most likely to have at run time.
    #[doc(hidden)]
    type Usual: Codec;

    #[doc(hidden)]
    const USUAL: Self::Usual;

    /// Whether the codec is always the usual one, so that no other is compiled.
    #[doc(hidden)]
    const IS_FIXED: bool;

    #[doc(hidden)]
    fn from_params(params: &Params) -> Result<Self, Error>;

    #[doc(hidden)]
    fn kind(&self) -> Kind;

    /// The codec for a kind that is not the usual one.
    #[doc(hidden)]
    fn packed<P: Parts<Word = u64>, const COMPACT: bool>(&self) -> Packed<P, COMPACT>;

    #[doc(hidden)]
    fn bits(&self) -> u32;
}

/// Which of the codecs that the engine is compiled for a layout has.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Usual,
    Narrow,
    Wide,
    NarrowCompact,
    WideCompact,
}
