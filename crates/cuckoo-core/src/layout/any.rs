//! The layout that is chosen at run time.

use super::{Codecs, Fp16, Layout, Packed};
use crate::bucket::Lanes;
use crate::{Error, Params};

/// Any width from 8 to 32 bits, plain or compact, as the filter's [`Params`] say.
///
/// Firmware that knows its layout should name it, and so link the code for no other.
#[derive(Clone, Copy, Debug)]
pub struct AnyLayout {
    kind: Kind,
    lanes: Lanes<u128>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Usual,
    Narrow,
    Wide,
    NarrowCompact,
    WideCompact,
}

impl Layout for AnyLayout {
    type Usual = Fp16;
    const IS_FIXED: bool = false;

    fn from_params(&Params { bits, compact, .. }: &Params) -> Result<Self, Error> {
        let kind = match (bits, compact) {
            (16, false) => Kind::Usual,
            (..16, false) => Kind::Narrow,
            (17.., false) => Kind::Wide,
            (..=16, true) => Kind::NarrowCompact,
            (17.., true) => Kind::WideCompact,
        };
        Ok(Self { kind, lanes: Lanes::new(bits) })
    }

    #[inline(always)]
    fn codecs(&self) -> Codecs<Fp16> {
        let Lanes { bits, lows, highs } = &self.lanes;
        let narrow = || Lanes { bits: *bits, lows: *lows as u64, highs: *highs as u64 };
        match self.kind {
            Kind::Usual => Codecs::Usual(Fp16),
            Kind::Narrow => Codecs::Narrow(Packed(narrow())),
            Kind::Wide => Codecs::Wide(Packed(self.lanes)),
            Kind::NarrowCompact => Codecs::NarrowCompact(Packed(narrow())),
            Kind::WideCompact => Codecs::WideCompact(Packed(self.lanes)),
        }
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.lanes.bits
    }
}
