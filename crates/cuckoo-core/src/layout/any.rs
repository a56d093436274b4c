//! The layout that is chosen at run time.

use super::{Fp16, Kind, Layout, Packed};
use crate::bucket::Lanes;
use crate::parts::Parts;
use crate::{Error, Params};

/// Any width from 8 to 32 bits, plain or compact, as the filter's [`Params`] say.
///
/// Firmware that knows its layout should name it, and so link the code for no other.
#[derive(Clone, Copy, Debug)]
pub struct AnyLayout {
    kind: Kind,
    // The fields of its `Lanes`, whose type depends on the kind.
    bits: u32,
    lows: u64,
    highs: u64,
}

impl AnyLayout {
    fn new(kind: Kind, Lanes { bits, lows, highs }: Lanes<impl Parts<Word = u64>>) -> Self {
        Self { kind, bits, lows, highs }
    }
}

impl Layout for AnyLayout {
    type Usual = Fp16;
    const USUAL: Fp16 = Fp16;
    const IS_FIXED: bool = false;

    fn from_params(&Params { bits, compact, .. }: &Params) -> Result<Self, Error> {
        let narrow = |kind| Self::new(kind, Lanes::<[u64; 1]>::new(bits));
        let wide = |kind| Self::new(kind, Lanes::<[u64; 2]>::new(bits));
        Ok(match (bits, compact) {
            (16, false) => narrow(Kind::Usual),
            (..16, false) => narrow(Kind::Narrow),
            (17.., false) => wide(Kind::Wide),
            (..=16, true) => narrow(Kind::NarrowCompact),
            (17.., true) => wide(Kind::WideCompact),
        })
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.kind
    }

    #[inline(always)]
    fn packed<P: Parts<Word = u64>, const COMPACT: bool>(&self) -> Packed<P, COMPACT> {
        Packed(Lanes { bits: self.bits, lows: self.lows, highs: self.highs })
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.bits
    }
}
