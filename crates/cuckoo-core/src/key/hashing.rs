//! A filter's hasher, seed and key mode, which together take a key to its hash.

use core::net::IpAddr;

use super::asking::with_query;
use super::kind::{self, Detail, Query};
use super::many::hash_many;
use super::{HashFunction, HasherId, Key, KeyHasher, KeyMode, Seed, Xxh3};
use crate::compat::cold_path;
use crate::error::same;
use crate::scheme::{FixedScheme, Scheme, StoredDetail};
use crate::sealed::Sealed;
use crate::{Error, Field, Params};

/// How a filter hashes, as [`Key::hash_by`] gets it. This trait is sealed.
pub trait Hashing: Copy + Sealed {
    /// Hashes bytes that the filter's [`KeyMode`] may trim and fold.
    fn text(self, text: &[u8]) -> u64;

    /// Hashes bytes of which every one counts.
    fn binary(self, bytes: &[u8]) -> u64;

    /// Whether a number should be passed to [`text`](Self::text) by its spelling.
    #[inline(always)]
    fn spells(self) -> bool {
        false
    }

    /// Hashes an address, if the filter is of a [`kind`](crate::kind) that knows them.
    #[inline(always)]
    fn address(self, _address: IpAddr) -> Option<u64> {
        None
    }
}

/// Everything that decides a key's hash. With a fixed scheme and seed 0 it is all zero bytes.
pub struct FilterHashing<S: Scheme> {
    pub seed: Seed,
    pub mode: KeyMode,
    /// Counts only if the scheme leaves the choice open.
    pub chosen: HasherId,
    pub detail: S::Detail,
}

impl<S: FixedScheme> FilterHashing<S> {
    pub const fn raw(seed: u128) -> Self {
        let (seed, detail) = (Seed::new(seed), StoredDetail::NONE);
        Self { seed, mode: KeyMode::Raw, chosen: HasherId::Xxh3, detail }
    }
}

impl<S: Scheme> FilterHashing<S> {
    /// Fails if the scheme lacks the code for the hasher or for the kind of key.
    pub fn new(params: &Params) -> Result<Self, Error> {
        let (seed, detail) = (Seed::new(params.seed), S::Detail::keep(&params.detail));
        let hashing = Self { seed, mode: params.key_mode, chosen: params.hasher, detail };
        same(Field::Hasher, hashing.hasher(), params.hasher)?;
        if S::Hasher::FIXED.is_none() && matches!(params.hasher, HasherId::Custom(_)) {
            return Err(Error::Mismatch(Field::Hasher));
        }
        same(Field::KeyMode, hashing.has_probes(), params.key_mode.has_probes())?;
        Ok(hashing)
    }

    #[inline(always)]
    pub fn hasher(&self) -> HasherId {
        S::Hasher::FIXED.unwrap_or(self.chosen)
    }

    #[inline(always)]
    pub fn detail(&self) -> Detail {
        self.detail.get()
    }

    /// Whether a lookup must go through [`covers`](Self::covers).
    #[inline(always)]
    pub fn has_probes(&self) -> bool {
        S::Detail::HAS_PROBES && self.mode.has_probes()
    }

    /// The usual case, which is worth inlining: an integer then hashes in a few instructions.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        (self.hasher() == HasherId::Xxh3) & self.mode.is_binary()
    }

    #[inline(always)]
    pub fn hash(&self, key: impl Key) -> u64 {
        if self.is_usual() {
            return key.hash_by(Usual { seed: self.seed, mode: KeyMode::Raw });
        }
        // Not rare, but a call in a loop would otherwise cost the usual case its registers.
        cold_path();
        key.hash_by(self)
    }

    /// Hashes the first `N` of `keys`, and meanwhile fetches the bytes of as many more. `N` is at
    /// most 64.
    #[inline(always)]
    pub fn hash_many<K: Key, const N: usize>(&self, keys: &[K]) -> [u64; N] {
        // Text is trimmed inline too, because that is how the command reads keys.
        let is_text = K::VARIES_IN_LENGTH && !self.mode.folds() && !self.mode.has_probes();
        if self.is_usual() || is_text && self.hasher() == HasherId::Xxh3 {
            let mode = if K::VARIES_IN_LENGTH { self.mode } else { KeyMode::Raw };
            hash_many(keys, Usual { seed: self.seed, mode })
        } else {
            hash_many(keys, self)
        }
    }

    /// Answers a lookup in a filter that [has probes](Self::has_probes), given whether the table
    /// `holds` a hash.
    #[inline(never)]
    pub fn covers(&self, key: impl Key, holds: impl Fn(u64) -> bool) -> bool {
        let holds: &dyn Fn(u64) -> bool = &holds;
        with_query(&key, |query| self.covers_query(query, holds))
            .unwrap_or_else(|| holds(key.hash_by(self)))
    }

    fn covers_query(&self, query: Query<'_>, holds: &dyn Fn(u64) -> bool) -> bool {
        kind::covers(self.mode, &self.detail(), query, |bytes| self.binary(bytes), holds)
    }

    #[inline(never)]
    fn entry_hash(&self, query: Query<'_>) -> u64 {
        kind::entry_hash(self.mode, query, |bytes| self.binary(bytes))
    }
}

impl<S: Scheme> Clone for FilterHashing<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Scheme> Copy for FilterHashing<S> {}

impl<S: Scheme> Sealed for &FilterHashing<S> {}

impl<S: Scheme> Hashing for &FilterHashing<S> {
    #[inline(never)]
    fn text(self, text: &[u8]) -> u64 {
        if self.has_probes() {
            return self.entry_hash(Query::Text(text));
        }
        self.mode.hash(text, move |bytes| self.binary(bytes))
    }

    // In firmware, one copy of the hash function serves folded and unfolded keys.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn binary(self, bytes: &[u8]) -> u64 {
        S::Hasher::hash_as(self.chosen, bytes, self.seed.get())
    }

    #[inline(always)]
    fn spells(self) -> bool {
        self.mode.spells()
    }

    #[inline(always)]
    fn address(self, address: IpAddr) -> Option<u64> {
        self.has_probes().then(|| self.entry_hash(Query::Address(address)))
    }
}

/// XXH3, in a mode that does not fold.
#[derive(Clone, Copy)]
struct Usual {
    seed: Seed,
    mode: KeyMode,
}

impl Sealed for Usual {}

impl Hashing for Usual {
    #[inline(always)]
    fn text(self, text: &[u8]) -> u64 {
        self.binary(self.mode.trim(text))
    }

    #[inline(always)]
    fn binary(self, bytes: &[u8]) -> u64 {
        Xxh3::hash(bytes, self.seed.get())
    }

    #[inline(always)]
    fn spells(self) -> bool {
        self.mode.spells()
    }
}
