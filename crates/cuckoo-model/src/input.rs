//! Keys and parameters from arbitrary bytes.

use arbitrary::{Arbitrary, Unstructured};
use cuckoo_std::{HasherId, Hashing, Key, KeyMode, Params, Placement};

/// The next value. When the bytes run out, values are made as if from zeros.
pub fn next<'a, T: Arbitrary<'a>>(input: &mut Unstructured<'a>) -> T {
    input.arbitrary().expect("these types take any bytes")
}

/// Values, until the bytes run out.
pub fn rest<'a, T: Arbitrary<'a>>(mut input: Unstructured<'a>) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || (!input.is_empty()).then(|| next(&mut input)))
}

/// A key of any sort.
#[derive(Arbitrary, Clone, Debug)]
pub enum AnyKey {
    /// One of few, so that copies pile up.
    Common(bool),
    Number(u32),
    Bytes(Vec<u8>),
    Hashed(u64),
}

impl Key for AnyKey {
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        match self {
            Self::Common(which) => hash(&[u8::from(*which)]),
            Self::Number(number) => number.hash_with(hash),
            Self::Bytes(bytes) => hash(bytes),
            Self::Hashed(value) => *value,
        }
    }

    fn hash_by(&self, hashing: impl Hashing) -> u64 {
        match self {
            Self::Number(number) => number.hash_by(hashing),
            _ => self.hash_with(|bytes| hashing.text(bytes)),
        }
    }
}

/// Many keys from few bytes, so that tables fill up.
#[derive(Arbitrary, Clone, Debug)]
pub enum Keys {
    Run { start: u16, len: u8 },
    Copies(AnyKey, u8),
    Each(Vec<AnyKey>),
}

impl Keys {
    pub fn into_vec(self) -> Vec<AnyKey> {
        match self {
            Self::Run { start, len } => {
                (start.into()..).take(len.into()).map(AnyKey::Number).collect()
            }
            Self::Copies(key, copies) => vec![key; usize::from(copies % 12)],
            Self::Each(keys) => keys,
        }
    }
}

/// A small filter of any placement, width, layout, hasher and key mode.
pub fn params(input: &mut Unstructured) -> Params {
    use {HasherId::*, KeyMode::*};
    let [placement, size, bits, spent, spare, hasher, key_mode]: [u8; 7] = next(input);
    let standard = Params {
        compact: next(input),
        hasher: [Xxh3, Xxh3, Murmur3, SipHash][usize::from(hasher % 4)],
        key_mode: [Raw, Raw, Hex, Trimmed, IgnoreCase, RawIgnoreCaseV1, Verbatim]
            [usize::from(key_mode % 7)],
        seed: next::<u8>(input).into(),
        ..Params::new(usize::from(size % 24 + 1) * 2, u32::from(bits % 25 + 8))
    };
    match placement % 4 {
        0 => Params::classic(1 << (size % 6)),
        1 => {
            let doublings = (spent % 3).min(32 - standard.bits as u8);
            let doublings_left = (spare % 6).min(standard.bits as u8 - 8);
            let placement = Placement::Growing { doublings, doublings_left };
            Params { buckets: (usize::from(size % 6 + 1) * 2) << doublings, placement, ..standard }
        }
        _ => standard,
    }
}
