//! The hash functions that turn a key into 64 bits.

use core::fmt;

/// A seeded 64-bit hash function whose output is the same on every target, for ever.
///
/// ```
/// use cuckoo_core::{CuckooFilter, Fp16, HasherId, KeyHasher};
///
/// /// For keys that are digests already.
/// struct FirstBytes;
///
/// impl KeyHasher for FirstBytes {
///     const ID: HasherId = HasherId::Custom(1);
///
///     fn hash(key: &[u8], _seed: u128) -> u64 {
///         key.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
///     }
/// }
///
/// let digests = CuckooFilter::<64, Fp16, FirstBytes>::new();
/// ```
pub trait KeyHasher {
    /// Stored in images, so that opening one with another hasher is an error.
    const ID: HasherId;

    /// Hashes `key`.
    fn hash(key: &[u8], seed: u128) -> u64;
}

/// Names a hash function at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum HasherId {
    /// [`Xxh3`].
    #[default]
    Xxh3,
    /// [`Murmur3`].
    Murmur3,
    /// [`SipHash`].
    SipHash,
    /// A [`KeyHasher`] of your own, under a number of your choice.
    Custom(u8),
}

impl HasherId {
    /// Hashes `key` with the function that this names. `None` for a custom one, which only its own
    /// type knows.
    #[inline(always)]
    pub fn hash(self, key: &[u8], seed: u128) -> Option<u64> {
        match self {
            Self::Xxh3 => Some(Xxh3::hash(key, seed)),
            Self::Murmur3 => Some(Murmur3::hash(key, seed)),
            Self::SipHash => Some(SipHash::hash(key, seed)),
            Self::Custom(_) => None,
        }
    }
}

impl fmt::Display for HasherId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Xxh3 => f.write_str("xxh3"),
            Self::Murmur3 => f.write_str("murmur3"),
            Self::SipHash => f.write_str("siphash"),
            Self::Custom(number) => write!(f, "custom hasher {number}"),
        }
    }
}

/// XXH3-64, the default and the fastest. It uses the low 64 bits of the seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Xxh3;

impl KeyHasher for Xxh3 {
    const ID: HasherId = HasherId::Xxh3;

    #[inline(always)]
    fn hash(key: &[u8], seed: u128) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(key, seed as u64)
    }
}

/// Two runs of MurmurHash3 x86_32, for small flash. It uses the low 32 bits of the seed.
///
/// The two runs are not independent: keys of eight bytes collide as if the hash had 52 bits. So
/// each million keys add 3e-10 to the error rate, at any fingerprint width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Murmur3;

impl KeyHasher for Murmur3 {
    const ID: HasherId = HasherId::Murmur3;

    #[inline]
    fn hash(key: &[u8], seed: u128) -> u64 {
        let half = |seed| u64::from(murmur3::murmur3_32_of_slice(key, seed));
        half(seed as u32) << 32 | half(seed as u32 ^ 0x9747_b28c)
    }
}

/// SipHash-1-3 keyed by all 128 bits of the seed, for keys that an adversary picks. The seed must
/// be random and secret, and an image contains it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SipHash;

impl KeyHasher for SipHash {
    const ID: HasherId = HasherId::SipHash;

    #[inline]
    fn hash(key: &[u8], seed: u128) -> u64 {
        siphasher::sip::SipHasher13::new_with_keys(seed as u64, (seed >> 64) as u64).hash(key)
    }
}

/// The hash function of a filter type: one [`KeyHasher`], or [`AnyHasher`].
pub trait HashFunction {
    /// `None` if the choice is made at run time.
    const FIXED: Option<HasherId>;

    fn hash_as(chosen: HasherId, key: &[u8], seed: u128) -> u64;
}

impl<H: KeyHasher> HashFunction for H {
    const FIXED: Option<HasherId> = Some(H::ID);

    #[inline(always)]
    fn hash_as(_: HasherId, key: &[u8], seed: u128) -> u64 {
        H::hash(key, seed)
    }
}

/// Whichever built-in hasher an image names.
#[derive(Debug)]
pub struct AnyHasher;

impl HashFunction for AnyHasher {
    const FIXED: Option<HasherId> = None;

    #[inline(always)]
    fn hash_as(chosen: HasherId, key: &[u8], seed: u128) -> u64 {
        // An image with a custom hasher does not open.
        chosen.hash(key, seed).unwrap_or_default()
    }
}
