//! The scheme that is chosen at run time.

use super::{Placement, Rules, Scheme};
use crate::{Error, Field, HasherId, KeyHasher, Murmur3, Params, SipHash, Xxh3};

/// Any placement with any built-in hasher, as the filter's [`Params`] say.
///
/// Firmware that knows its hasher should name it, and so link no other.
#[derive(Clone, Copy, Debug)]
// Aligned, so that one load fetches it.
#[repr(align(8))]
pub struct AnyScheme {
    hasher: HasherId,
    placement: Placement,
}

impl Rules for AnyScheme {
    #[inline(always)]
    fn placement(self) -> Placement {
        self.placement
    }
}

impl Scheme for AnyScheme {
    type Rules = Self;

    fn rules(&Params { hasher, placement, .. }: &Params) -> Result<Self, Error> {
        match hasher {
            HasherId::Custom(_) => Err(Error::Mismatch(Field::Hasher)),
            _ => Ok(Self { hasher, placement }),
        }
    }

    #[inline(always)]
    fn hasher(rules: Self) -> HasherId {
        rules.hasher
    }

    #[inline(always)]
    fn hash(rules: Self, key: &[u8], seed: u128) -> u64 {
        match rules.hasher {
            HasherId::Murmur3 => <Murmur3 as KeyHasher>::hash(key, seed),
            HasherId::SipHash => <SipHash as KeyHasher>::hash(key, seed),
            _ => <Xxh3 as KeyHasher>::hash(key, seed),
        }
    }
}
