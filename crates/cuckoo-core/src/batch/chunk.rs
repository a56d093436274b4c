//! A run of keys, hashed and located together so that the arithmetic vectorises.

use crate::cpu::vectorized;
use crate::scheme::{Locator, Rules, Shape};
use crate::{Key, Placement, Scheme, Spot};

/// Keys in a chunk. This decides where a batch insert places them, so it is the same everywhere.
pub const CHUNK: usize = 64;

/// The spots of up to [`CHUNK`] keys.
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

    /// Past the length, this is the spot of some earlier key, or bucket 0.
    #[inline(always)]
    pub fn spot(&self, i: usize) -> Spot {
        Spot { fingerprint: self.fingerprints[i], first: self.firsts[i], second: self.seconds[i] }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, spot: Spot) {
        (self.fingerprints[i], self.firsts[i], self.seconds[i]) =
            (spot.fingerprint, spot.first, spot.second);
    }

    /// Takes the spots of `keys`, of which there are at most [`CHUNK`].
    #[inline(never)]
    pub fn fill<S: Scheme>(&mut self, locator: &Locator<S>, keys: &[impl Key]) {
        self.len = keys.len();
        let mut hashes = [0; CHUNK];
        // Each usual case gets a loop of its own, because a branch in a loop keeps it scalar.
        vectorized(
            #[inline(always)]
            || {
                let pairs = hashes.iter_mut().zip(keys);
                if locator.is_plain_xxh3() {
                    for (hash, key) in pairs {
                        *hash = locator.plain_xxh3(key);
                    }
                } else {
                    for (hash, key) in pairs {
                        *hash = locator.hash(key);
                    }
                }
                match locator.rules.placement() {
                    Placement::Standard => self.locate(Placement::Standard, locator.shape, &hashes),
                    Placement::Classic => self.locate(Placement::Classic, locator.shape, &hashes),
                    growing => self.locate(growing, locator.shape, &hashes),
                }
            },
        );
    }

    #[inline(always)]
    fn locate(&mut self, placement: Placement, shape: Shape, hashes: &[u64; CHUNK]) {
        for (i, &hash) in hashes.iter().enumerate().take(self.len()) {
            self.set(i, placement.locate(hash, shape));
        }
    }
}
