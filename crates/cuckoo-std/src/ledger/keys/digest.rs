//! The 96 bits that stand for a key in a ledger.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use crate::kind::{self, Detail, Query};
use crate::{Error, Field, HasherId, Key, KeyHasher, KeyMode, Params, Xxh3};

/// Sets are cut by the top bits of their digests into shards, which cores work on side by side.
pub const SHARD_BITS: u32 = 5;
pub const SHARDS: usize = 1 << SHARD_BITS;

/// More top bits cut a set into cells, the least that can be read of it.
pub const CELL_BITS: u32 = 12;
pub const CELLS: usize = 1 << CELL_BITS;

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
    pub fn cell(self) -> usize {
        self.digit(0, CELL_BITS)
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

/// What the bytes of a key are. The two differ only in a filter of domains or of addresses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyForm {
    /// What a program gives to `insert`: a name or an address, in any spelling.
    Given,
    /// What `Domain::store` or `IpRange::store` has made of an entry.
    Stored,
}

/// The parameters that decide a key's digest, and what a filter needs to find such keys.
#[derive(Clone, Copy)]
pub struct Hashing {
    hasher: HasherId,
    seed: u128,
    pub key_mode: KeyMode,
    pub detail: Detail,
}

impl Hashing {
    pub fn of(Params { hasher, key_mode, detail, seed, .. }: Params) -> Self {
        Self { hasher, key_mode, detail, seed }
    }

    /// Fails with [`Error::Mismatch`] if the filter would give a key another digest.
    pub fn ensure_suits(self, filter: Params) -> Result<(), Error> {
        let is_hex = |mode| matches!(mode, KeyMode::Hex | KeyMode::Digests);
        let are_hex = is_hex(self.key_mode) && is_hex(filter.key_mode);
        let key_mode = if are_hex { filter.key_mode } else { self.key_mode };
        filter.ensure_same(&Params { hasher: self.hasher, seed: self.seed, key_mode, ..filter })
    }

    /// The parameters with which the filter finds these keys as well as its own.
    pub fn admit_to(self, filter: Params) -> Result<Params, Error> {
        self.ensure_suits(filter)?;
        kind::unite(&filter, &Params { key_mode: self.key_mode, detail: self.detail, ..filter })
    }

    /// Whether an entry can be several keys, and a query several probes. All of an entry's keys but
    /// one are its echoes, which the lowest extra bit marks.
    pub fn has_echoes(self) -> bool {
        matches!(self.key_mode, KeyMode::Domains | KeyMode::Addresses)
    }

    /// Fills `digests` with those of `keys`.
    pub fn digest(
        self,
        keys: &[impl AsRef<[u8]>],
        form: KeyForm,
        digests: &mut [Digest],
    ) -> Result<(), Error> {
        let Self { hasher, key_mode, seed, .. } = self;
        hasher.hash(&[], seed).ok_or(Error::Mismatch(Field::Hasher))?;
        let hash = |key: &[u8]| hasher.hash(key, seed).unwrap_or_default();
        let pairs = digests.iter_mut().zip(keys.iter().map(AsRef::as_ref));
        let extra = |key: &[u8]| self.extra(key);
        if form == KeyForm::Given && self.has_echoes() {
            for (digest, key) in pairs {
                let hash = kind::entry_hash(key_mode, Query::Text(key), hash);
                let extra = kind::entry_hash(key_mode, Query::Text(key), extra);
                *digest = Digest::new(hash, extra as u32);
            }
        } else if hasher == HasherId::Xxh3 && !key_mode.folds() {
            // Side by side, the two hashes share their branches on the key's length.
            for (digest, key) in pairs {
                let key = key_mode.trim(key);
                *digest = Digest::new(Xxh3::hash(key, seed), self.extra(key) as u32);
            }
        } else {
            for (digest, key) in pairs {
                *digest = Digest::new(key_mode.hash(key, hash), key_mode.hash(key, extra) as u32);
            }
        }
        Ok(())
    }

    /// The hash whose low half is the extra bits of a stored key.
    #[inline(always)]
    fn extra(self, key: &[u8]) -> u64 {
        let hash = Xxh3::hash(key, self.seed ^ EXTRA_SEED);
        if self.has_echoes() {
            hash & !1 | u64::from(kind::is_echo(self.key_mode, key))
        } else {
            hash
        }
    }
}
