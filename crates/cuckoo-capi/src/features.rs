//! Which layouts and hashers are compiled in. Naming none of a kind, or several, gives all.

use cuckoo_core::{AnyLayout, AnyScheme, Fp8, Fp12, Fp16, Fp32, Murmur3, SipHash, Xxh3};

use crate::{CUCKOO_MURMUR3, CUCKOO_SIPHASH, CUCKOO_XXH3};

/// The layout of every filter.
pub type Layout = <Width<BITS> as Choice>::Type;

/// The scheme of every filter.
pub type Scheme = <Hasher<HASHER> as Choice>::Type;

/// Whether the usual filter, 16 bits with XXH3, is compiled in.
#[cfg(not(target_os = "none"))]
pub const HAS_USUAL: bool = matches!((BITS, HASHER), (ANY | 16, ANY | CUCKOO_XXH3));

/// Stands for every width, or every hasher.
const ANY: u8 = u8::MAX;

const BITS: u8 = match [
    cfg!(feature = "fp8"),
    cfg!(feature = "fp12"),
    cfg!(feature = "fp16"),
    cfg!(feature = "fp32"),
] {
    [true, false, false, false] => 8,
    [false, true, false, false] => 12,
    [false, false, true, false] => 16,
    [false, false, false, true] => 32,
    _ => ANY,
};

const HASHER: u8 =
    match [cfg!(feature = "xxh3"), cfg!(feature = "murmur3"), cfg!(feature = "siphash")] {
        [true, false, false] => CUCKOO_XXH3,
        [false, true, false] => CUCKOO_MURMUR3,
        [false, false, true] => CUCKOO_SIPHASH,
        _ => ANY,
    };

/// The scheme of a build with one hasher.
#[cfg(feature = "kinds")]
type Only<H> = cuckoo_core::Kinds<H>;
#[cfg(not(feature = "kinds"))]
type Only<H> = H;

/// Turns a constant into a type, which takes less than a `cfg` for each combination of features.
pub trait Choice {
    type Type;
}

pub struct Width<const BITS: u8>;
pub struct Hasher<const HASHER: u8>;

macro_rules! choices {
    ($($choice:ty => $type:ty),+ $(,)?) => {$(
        impl Choice for $choice {
            type Type = $type;
        }
    )+};
}

choices! {
    Width<8> => Fp8,
    Width<12> => Fp12,
    Width<16> => Fp16,
    Width<32> => Fp32,
    Width<ANY> => AnyLayout,
    Hasher<CUCKOO_XXH3> => Only<Xxh3>,
    Hasher<CUCKOO_MURMUR3> => Only<Murmur3>,
    Hasher<CUCKOO_SIPHASH> => Only<SipHash>,
    Hasher<ANY> => AnyScheme,
}
