//! Takes a key all the way to its spot.

use super::{Rules, Scheme, Shape, Spot};
use crate::seed::Seed;
use crate::{HasherId, Key, KeyHasher, KeyMode, Xxh3};

/// Everything that decides where a key belongs, and none of the table.
pub struct Locator<S: Scheme> {
    pub rules: S::Rules,
    pub seed: Seed,
    pub key_mode: KeyMode,
    pub shape: Shape,
}

impl<S: Scheme> Locator<S> {
    #[inline(always)]
    pub fn locate(&self, key: impl Key) -> Spot {
        self.rules.placement().locate::<false>(self.hash(key), self.shape)
    }

    #[inline(always)]
    pub fn hash(&self, key: impl Key) -> u64 {
        if self.is_plain_xxh3() {
            return self.plain_xxh3(key);
        }
        // Not rare, but a call in a loop would otherwise cost the usual case its registers.
        core::hint::cold_path();
        // By value: a reference would make every caller put the locator in memory.
        let &Self { rules, key_mode, seed, .. } = self;
        key.hash_with(move |bytes| hash_slowly::<S>(rules, key_mode, bytes, seed))
    }

    /// The usual case, which is worth inlining: an integer then hashes in a few instructions.
    #[inline(always)]
    fn is_plain_xxh3(&self) -> bool {
        S::hasher(self.rules) == HasherId::Xxh3 && self.key_mode.is_binary()
    }

    #[inline(always)]
    fn plain_xxh3(&self, key: impl Key) -> u64 {
        key.hash_with(
            #[inline(always)]
            |bytes| <Xxh3 as KeyHasher>::hash(bytes, self.seed.get()),
        )
    }

    /// A batch also inlines the trimming of text, which is how the command reads keys.
    #[inline(always)]
    pub fn is_unfolded_xxh3<K: Key>(&self) -> bool {
        let is_trimmed_text = K::VARIES_IN_LENGTH && self.key_mode == KeyMode::Trimmed;
        S::hasher(self.rules) == HasherId::Xxh3 && (self.key_mode.is_binary() || is_trimmed_text)
    }

    #[inline(always)]
    pub fn unfolded_xxh3<K: Key>(&self, key: &K) -> u64 {
        key.hash_with(
            #[inline(always)]
            |bytes| {
                self.plain_xxh3(if K::VARIES_IN_LENGTH { self.key_mode.trim(bytes) } else { bytes })
            },
        )
    }
}

#[inline(never)]
fn hash_slowly<S: Scheme>(rules: S::Rules, key_mode: KeyMode, key: &[u8], seed: Seed) -> u64 {
    key_mode.hash(key, move |bytes| hash_bytes::<S>(rules, bytes, seed))
}

/// In firmware, one copy of the hash function serves folded and unfolded keys.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn hash_bytes<S: Scheme>(rules: S::Rules, bytes: &[u8], seed: Seed) -> u64 {
    S::hash(rules, bytes, seed.get())
}
