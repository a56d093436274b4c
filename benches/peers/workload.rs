//! The keys of one round, the same for every filter.

use std::hash::{Hash, Hasher};

use cuckoo_std::Key;
use fastrand::Rng;

/// Larger filters are looked up and removed from by a sample of this many keys.
const SAMPLE: usize = 1 << 22;

pub struct Workload<K> {
    /// The size of table that `keys` fill to 94%.
    pub slots: usize,
    /// The error rate that filters are asked for.
    pub rate: f64,
    pub keys: Vec<K>,
    /// Half of these are in `keys`, in random order.
    pub queries: Vec<K>,
    pub is_stored: Vec<bool>,
}

impl<K: BenchKey> Workload<K> {
    /// `fresh` must never give a key twice.
    pub fn new(
        slots: usize,
        rate: f64,
        rng: &mut Rng,
        mut fresh: impl FnMut(&mut Rng) -> K,
    ) -> Self {
        let keys: Vec<K> = (0..slots * 94 / 100).map(|_| fresh(rng)).collect();
        let is_stored: Vec<bool> = (0..keys.len().min(SAMPLE)).map(|_| rng.bool()).collect();
        let query =
            |&stored| if stored { keys[rng.usize(..keys.len())].clone() } else { fresh(rng) };
        Self { slots, rate, queries: is_stored.iter().map(query).collect(), keys, is_stored }
    }

    pub fn keys_to_remove(&self) -> &[K] {
        &self.keys[..self.keys.len().min(SAMPLE)]
    }
}

/// A key that both we and the peers hash as the same bytes.
pub trait BenchKey: Key + Hash + Eq + Clone + Send + Sync + 'static {
    fn random(rng: &mut Rng) -> Self;
}

impl BenchKey for u64 {
    fn random(rng: &mut Rng) -> Self {
        rng.u64(..)
    }
}

/// A string of 8 to 100 bytes. `str` would make the peers hash a terminator as well.
#[derive(Clone, PartialEq, Eq)]
pub struct Text(Box<[u8]>);

impl BenchKey for Text {
    fn random(rng: &mut Rng) -> Self {
        let mut bytes = vec![0; rng.usize(8..=100)];
        rng.fill(&mut bytes);
        bytes.iter_mut().for_each(|byte| *byte = *byte % 94 + b'!');
        Self(bytes.into())
    }
}

impl Hash for Text {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0);
    }
}

impl Key for Text {
    const VARIES_IN_LENGTH: bool = true;

    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        hash(&self.0)
    }
}

/// Our hash function for the peers, in one shot and with a seed that their compiler can fold.
#[derive(Clone, Copy, Default)]
pub struct OneShotXxh3(u64);

impl Hasher for OneShotXxh3 {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, 0x5eed);
    }

    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        self.write(&number.to_le_bytes());
    }

    #[inline(always)]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
