//! From a key to its fingerprint and its two buckets: a hasher and a placement.

mod any;
mod growing;
mod locator;
mod placement;
mod scale;

pub use any::AnyScheme;
pub use growing::Growing;
pub use locator::Locator;
pub(crate) use placement::with_constant;
pub use placement::{Placement, Shape, Spot};

use crate::error::same;
use crate::{Error, Field, HasherId, KeyHasher, Murmur3, Params};

/// How a filter hashes and places its keys. This trait is sealed.
///
/// - Any [`KeyHasher`] stands for the standard placement with that hasher.
/// - [`Classic`] is the textbook algorithm.
/// - [`AnyScheme`] is whichever the filter's [`Params`] say.
pub trait Scheme {
    #[doc(hidden)]
    type Rules: Rules;

    #[doc(hidden)]
    fn rules(params: &Params) -> Result<Self::Rules, Error>;

    #[doc(hidden)]
    fn hasher(rules: Self::Rules) -> HasherId;

    #[doc(hidden)]
    fn hash(rules: Self::Rules, key: &[u8], seed: u128) -> u64;
}

/// A [`Scheme`] known at compile time. This trait is sealed.
pub trait FixedScheme: Scheme {
    #[doc(hidden)]
    const RULES: Self::Rules;

    #[doc(hidden)]
    const PLACEMENT: Placement;
}

/// What the engine knows of a scheme. All hashers share one type, and so one kick loop.
pub trait Rules: Copy {
    fn placement(self) -> Placement;
}

/// The rules of [`Placement::Standard`].
#[derive(Clone, Copy, Debug)]
pub struct Standard;

impl Rules for Standard {
    #[inline(always)]
    fn placement(self) -> Placement {
        Placement::Standard
    }
}

impl<H: KeyHasher> Scheme for H {
    type Rules = Standard;

    fn rules(params: &Params) -> Result<Standard, Error> {
        same(Field::Placement, Placement::Standard, params.placement)?;
        same(Field::Hasher, H::ID, params.hasher)?;
        Ok(Standard)
    }

    #[inline(always)]
    fn hasher(_: Standard) -> HasherId {
        H::ID
    }

    #[inline(always)]
    fn hash(_: Standard, key: &[u8], seed: u128) -> u64 {
        <H as KeyHasher>::hash(key, seed)
    }
}

impl<H: KeyHasher> FixedScheme for H {
    const RULES: Standard = Standard;
    const PLACEMENT: Placement = Placement::Standard;
}

/// The textbook algorithm: [`Placement::Classic`] with [`Murmur3`]. It takes [`Fp8`](crate::Fp8)
/// and a power of two of buckets, and with seed 0 it is exact to the bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classic;

impl Rules for Classic {
    #[inline(always)]
    fn placement(self) -> Placement {
        Placement::Classic
    }
}

impl Scheme for Classic {
    type Rules = Self;

    fn rules(params: &Params) -> Result<Self, Error> {
        same(Field::Placement, Placement::Classic, params.placement).map(|()| Self)
    }

    #[inline(always)]
    fn hasher(_: Self) -> HasherId {
        HasherId::Murmur3
    }

    #[inline(always)]
    fn hash(_: Self, key: &[u8], seed: u128) -> u64 {
        <Murmur3 as KeyHasher>::hash(key, seed)
    }
}

impl FixedScheme for Classic {
    const RULES: Self = Self;
    const PLACEMENT: Placement = Placement::Classic;
}
