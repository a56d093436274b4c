//! The layout that is chosen at run time.

use super::{Codecs, Fp16, Layout, Packed};
use crate::bucket::Lanes;
use crate::{Error, Params};

/// Any width from 8 to 32 bits, plain or compact, as the filter's [`Params`] say.
///
/// Firmware that knows its layout should name it, and so link the code for no other.
#[derive(Clone, Copy, Debug)]
pub struct AnyLayout {
    bits: u32,
    codecs: Codecs<Fp16>,
}

impl Layout for AnyLayout {
    type Usual = Fp16;
    const IS_FIXED: bool = false;

    fn from_params(&Params { bits, compact, .. }: &Params) -> Result<Self, Error> {
        let codecs = match (bits, compact) {
            (16, false) => Codecs::Usual(Fp16),
            (..16, false) => Codecs::Narrow(Packed(Lanes::new(bits))),
            (17.., false) => Codecs::Wide(Packed(Lanes::new(bits))),
            (..=16, true) => Codecs::NarrowCompact(Packed(Lanes::new(bits))),
            (17.., true) => Codecs::WideCompact(Packed(Lanes::new(bits))),
        };
        Ok(Self { bits, codecs })
    }

    #[inline(always)]
    fn codecs(&self) -> Codecs<Fp16> {
        self.codecs
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.bits
    }
}
