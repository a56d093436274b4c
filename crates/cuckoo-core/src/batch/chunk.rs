//! A run of keys, hashed and located together so that the arithmetic vectorises.

use core::num::NonZeroU64;

use crate::cpu::{prefetch, vectorized};
use crate::scheme::{Locator, Rules, Shape, with_constant};
use crate::{Key, Placement, Scheme, Spot};

/// Keys in a chunk. This decides where a batch insert places them, so it is the same everywhere.
pub const CHUNK: usize = 64;

/// The spots of up to [`CHUNK`] keys.
#[derive(Clone, Copy)]
pub struct Chunk {
    len: usize,
    fingerprints: [u32; CHUNK],
    firsts: [u32; CHUNK],
    seconds: [u32; CHUNK],
}

impl Chunk {
    pub const EMPTY: Self =
        Self { len: 0, fingerprints: [0; CHUNK], firsts: [0; CHUNK], seconds: [0; CHUNK] };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(CHUNK)
    }

    /// Past the length, this is some other spot in the table.
    #[inline(always)]
    pub fn spot(&self, i: usize) -> Spot {
        Spot { fingerprint: self.fingerprints[i], first: self.firsts[i], second: self.seconds[i] }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, spot: Spot) {
        (self.fingerprints[i], self.firsts[i], self.seconds[i]) =
            (spot.fingerprint, spot.first, spot.second);
    }

    /// As many of `spots` as fit.
    pub fn take(spots: impl Iterator<Item = Spot>) -> Self {
        let mut chunk = Self::EMPTY;
        for spot in spots.take(CHUNK) {
            chunk.set(chunk.len % CHUNK, spot);
            chunk.len += 1;
        }
        chunk
    }

    /// Takes the spots of the first [`CHUNK`] of `keys`.
    #[inline(never)]
    pub fn fill<S: Scheme, K: Key>(&mut self, locator: &Locator<S>, keys: &[K]) {
        let (keys, later) = keys.split_at(keys.len().min(CHUNK));
        self.len = keys.len();
        if keys.is_empty() {
            return;
        }
        // Each usual case gets a loop of its own, because a branch in a loop keeps it scalar.
        vectorized(
            #[inline(always)]
            |_| {
                let locator = Locator::<S> { ..*locator };
                let hashes = if locator.is_unfolded_xxh3::<K>() {
                    hash_all(
                        keys,
                        later,
                        #[inline(always)]
                        |key| locator.unfolded_xxh3(key),
                    )
                } else {
                    hash_all(
                        keys,
                        later,
                        #[inline(always)]
                        |key| locator.hash(key),
                    )
                };
                with_constant!(locator.rules.placement(), |placement| {
                    self.locate(placement, locator.shape, &hashes)
                });
            },
        );
    }

    #[inline(always)]
    fn locate(&mut self, placement: Placement, shape: Shape, hashes: &[u64; CHUNK]) {
        for (i, &hash) in hashes.iter().enumerate() {
            self.set(i, placement.locate::<true>(hash, shape));
        }
    }
}

/// Hashes `keys`, and meanwhile fetches the bytes of as many `later` ones.
#[inline(always)]
fn hash_all<K: Key>(keys: &[K], later: &[K], hash: impl Fn(&K) -> u64) -> [u64; CHUNK] {
    let mut hashes = [0; CHUNK];
    if K::VARIES_IN_LENGTH {
        let mut later = later.iter();
        for like_keys in by_length(keys) {
            for i in set_bits(like_keys) {
                later.next().inspect(prefetch_bytes);
                if let Some(key) = keys.get(i) {
                    hashes[i] = hash(key);
                }
            }
        }
    } else if let Some(keys) = keys.first_chunk::<CHUNK>() {
        // Given one key a turn, the compiler picks half-width vectors.
        for i in (0..CHUNK).step_by(2) {
            (hashes[i], hashes[i + 1]) = (hash(&keys[i]), hash(&keys[i + 1]));
        }
    } else {
        for (slot, key) in hashes.iter_mut().zip(keys) {
            *slot = hash(key);
        }
    }
    hashes
}

/// Keys are hashed out of order, so the CPU cannot guess where the next ones are.
#[inline(always)]
fn prefetch_bytes(key: &impl Key) {
    key.hash_with(|bytes| {
        prefetch(bytes.as_ptr());
        prefetch(bytes.as_ptr_range().end);
        0
    });
}

/// Groups keys, as masks, by the path that XXH3 takes for them. Its branches on the length are
/// then predictable.
#[inline(always)]
fn by_length(keys: &[impl Key]) -> [u64; 5] {
    let mut by_sixteens = [0u64; 8];
    for (i, key) in keys.iter().take(CHUNK).enumerate() {
        let len = key.hash_with(|bytes| bytes.len() as u64);
        by_sixteens[(len.wrapping_sub(1) / 16).min(7) as usize] |= 1 << i;
    }
    let [a, b, c, d, e, f, g, h] = by_sixteens;
    [a, b, c | d, e | f, g | h]
}

/// The positions in a chunk that `mask` has set, from the lowest.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = NonZeroU64::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}
