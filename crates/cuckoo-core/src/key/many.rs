//! Hashes a run of keys in the way that suits their type.

use super::{Hashing, Key};
use crate::arch::{prefetch, set_bits};

/// Hashes the first `N` of `keys`, and meanwhile fetches the bytes of as many more.
#[inline(always)]
pub fn hash_many<K: Key, const N: usize>(keys: &[K], hashing: impl Hashing) -> [u64; N] {
    const { assert!(N <= u64::BITS as usize && N % 2 == 0) };
    let (keys, later) = keys.split_at(keys.len().min(N));
    let mut hashes = [0; N];
    if K::VARIES_IN_LENGTH {
        let mut later = later.iter();
        for like_keys in by_length(keys) {
            for i in set_bits(like_keys) {
                later.next().inspect(prefetch_bytes);
                if let Some(key) = keys.get(i) {
                    hashes[i % N] = key.hash_by(hashing);
                }
            }
        }
    } else if let Some(keys) = keys.first_chunk::<N>() {
        // Given one key a turn, the compiler picks half-width vectors.
        for i in (0..N).step_by(2) {
            (hashes[i], hashes[i + 1]) = (keys[i].hash_by(hashing), keys[i + 1].hash_by(hashing));
        }
    } else {
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = key.hash_by(hashing);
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
    for (i, key) in keys.iter().enumerate() {
        let len = key.hash_with(|bytes| bytes.len() as u64);
        by_sixteens[(len.wrapping_sub(1) / 16).min(7) as usize] |= 1 << i;
    }
    let [a, b, c, d, e, f, g, h] = by_sixteens;
    [a, b, c | d, e | f, g | h]
}
