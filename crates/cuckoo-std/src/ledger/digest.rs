//! The 96 bits that stand for a key in a ledger.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use crate::{Error, Field, HasherId, Key, KeyHasher, KeyMode, Murmur3, Params, SipHash, Xxh3};

/// Sets are cut by the top bits of their digests into shards, which fit a cache and a core each.
pub const SHARD_BITS: u32 = 6;
pub const SHARDS: usize = 1 << SHARD_BITS;

/// Turns the filter's seed into that of the extra bits.
const EXTRA_SEED: u128 = 0x9e37_79b9_7f4a_7c15;

/// A little-endian number: the filter's own 64-bit hash above 32 extra bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Digest {
    extra: [u8; 4],
    hash: [u8; 8],
}

impl Digest {
    #[inline(always)]
    pub fn new(hash: u64, extra: u32) -> Self {
        Self { extra: extra.to_le_bytes(), hash: hash.to_le_bytes() }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        u64::from_le_bytes(self.hash)
    }

    #[inline(always)]
    pub fn extra(self) -> u32 {
        u32::from_le_bytes(self.extra)
    }

    /// The `bits` bits of the hash that follow its top `skipped`.
    #[inline(always)]
    pub fn digit(self, skipped: u32, bits: u32) -> usize {
        (self.hash() << skipped >> (u64::BITS - bits)) as usize
    }

    #[inline(always)]
    pub fn shard(self) -> usize {
        self.digit(0, SHARD_BITS)
    }

    #[inline(always)]
    pub fn value(self) -> u128 {
        u128::from(self.hash()) << 64 | u128::from(self.extra())
    }
}

impl Ord for Digest {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.value().cmp(&other.value())
    }
}

impl PartialOrd for Digest {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key for Digest {
    #[inline(always)]
    fn hash_with(&self, _: impl FnOnce(&[u8]) -> u64) -> u64 {
        self.hash()
    }
}

/// The parameters that decide a key's digest.
#[derive(Clone, Copy)]
pub struct Hashing {
    hasher: HasherId,
    key_mode: KeyMode,
    seed: u128,
}

impl Hashing {
    pub fn of(Params { hasher, key_mode, seed, .. }: Params) -> Self {
        Self { hasher, key_mode, seed }
    }

    /// Fails with [`Error::Mismatch`] if the two would give a key different digests.
    pub fn ensure_same(self, other: Self) -> Result<(), Error> {
        let params = |Self { hasher, key_mode, seed }| Params {
            hasher,
            key_mode,
            seed,
            ..Params::new(0, 0)
        };
        params(self).ensure_same(&params(other))
    }

    /// Fills `digests` with those of `keys`.
    pub fn digest(self, keys: &[impl AsRef<[u8]>], digests: &mut [Digest]) -> Result<(), Error> {
        match self.hasher {
            HasherId::Xxh3 => self.digest_with::<Xxh3>(keys, digests),
            HasherId::Murmur3 => self.digest_with::<Murmur3>(keys, digests),
            HasherId::SipHash => self.digest_with::<SipHash>(keys, digests),
            HasherId::Custom(_) => return Err(Error::Mismatch(Field::Hasher)),
        }
        Ok(())
    }

    fn digest_with<H: KeyHasher>(self, keys: &[impl AsRef<[u8]>], digests: &mut [Digest]) {
        let Self { key_mode, seed, .. } = self;
        for (digest, key) in digests.iter_mut().zip(keys) {
            let hash = key_mode.hash(
                key.as_ref(),
                #[inline(always)]
                |key| H::hash(key, seed),
            );
            let extra = key_mode.hash(
                key.as_ref(),
                #[inline(always)]
                |key| Xxh3::hash(key, seed ^ EXTRA_SEED),
            );
            *digest = Digest::new(hash, extra as u32);
        }
    }
}
