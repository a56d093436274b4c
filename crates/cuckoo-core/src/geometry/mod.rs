//! From a hash to its spot: a fingerprint and two buckets.
//!
//! Either bucket follows from the other and the fingerprint. So a resident can be kicked to its
//! other bucket, its refuge, without knowing its key.

mod any;
mod classic;
mod growing;
mod scale;
mod standard;

pub use any::AnyGeometry;
pub use classic::ClassicGeometry;
pub use growing::Growing;
pub use standard::Standard;

use crate::Params;

/// The few bits of a key's hash that stand for it in the table. Never [`EMPTY`].
pub type Fingerprint = u32;

/// What a free slot holds.
pub const EMPTY: Fingerprint = 0;

/// The largest fingerprint of `bits` bits.
#[inline(always)]
pub const fn fingerprint_mask(bits: u32) -> Fingerprint {
    u32::MAX >> (32 - bits)
}

/// The rule by which a hash becomes a fingerprint and two buckets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Placement {
    /// For any even number of buckets. Fills to about 97%.
    #[default]
    Standard,
    /// The textbook's, for a power of two of buckets, 8-bit fingerprints and Murmur3.
    Classic,
    /// Like `Standard`, but the table can double without its keys. Each doubling moves one bit
    /// from every fingerprint into its bucket number.
    Growing {
        /// How often the table has doubled.
        doublings: u8,
        /// How often it still can.
        doublings_left: u8,
    },
    /// A table that was `Growing`, and has given up the bits for further doublings.
    Grown {
        /// How often the table has doubled.
        doublings: u8,
        /// How many bits each fingerprint has shed.
        shed: u8,
    },
}

/// Where a key belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// Side by side, the two buckets would be stored apart and loaded as one, which stalls.
#[repr(C)]
pub struct Spot {
    /// The key's first bucket.
    pub first: u32,
    /// What stands for the key in the table. Never 0.
    pub fingerprint: u32,
    /// Its other bucket.
    pub second: u32,
}

impl Spot {
    #[inline(always)]
    pub(crate) fn buckets(self) -> [u32; 2] {
        [self.first, self.second]
    }

    /// A spot with no choice of bucket.
    #[inline(always)]
    pub(crate) fn only(bucket: u32, fingerprint: Fingerprint) -> Self {
        Self { fingerprint, first: bucket, second: bucket }
    }
}

/// The spots of `N` keys, field by field, so that the work on them vectorises.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(target_feature = "sse2", repr(align(64)))]
pub struct Spots<const N: usize> {
    pub fingerprints: [Fingerprint; N],
    pub firsts: [u32; N],
    pub seconds: [u32; N],
}

impl<const N: usize> Spots<N> {
    pub const ZERO: Self = Self { fingerprints: [0; N], firsts: [0; N], seconds: [0; N] };

    #[inline(always)]
    pub fn get(&self, i: usize) -> Spot {
        Spot { fingerprint: self.fingerprints[i], first: self.firsts[i], second: self.seconds[i] }
    }

    /// Asks about each of the first `len` in turn.
    #[inline(always)]
    pub fn answer(&self, len: usize, answers: &mut [bool; N], mut ask: impl FnMut(Spot) -> bool) {
        for (i, answer) in answers.iter_mut().enumerate().take(len) {
            *answer = ask(self.get(i));
        }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, spot: Spot) {
        (self.fingerprints[i], self.firsts[i], self.seconds[i]) =
            (spot.fingerprint, spot.first, spot.second);
    }
}

/// A [`Placement`], for a table of one size and fingerprint width.
pub trait Geometry: Copy {
    /// For valid parameters. A type that knows one placement only takes no notice of theirs.
    fn new(params: &Params) -> Self;

    fn placement(&self) -> Placement;

    fn buckets(&self) -> u32;

    /// The fingerprint and the first bucket. Vector code gets there by other instructions.
    fn start<const IN_VECTOR: bool>(&self, hash: u64) -> (Fingerprint, u32);

    /// The other bucket of a fingerprint that is in `bucket`. This is its own inverse.
    fn refuge(&self, bucket: u32, fingerprint: Fingerprint) -> u32;

    #[inline(always)]
    fn locate(&self, hash: u64) -> Spot {
        let (fingerprint, first) = self.start::<false>(hash);
        Spot { fingerprint, first, second: self.refuge(first, fingerprint) }
    }

    #[inline(always)]
    fn locate_many<const N: usize>(&self, hashes: &[u64; N], spots: &mut Spots<N>) {
        for (i, &hash) in hashes.iter().enumerate() {
            let (fingerprint, first) = self.start::<true>(hash);
            spots.set(i, Spot { fingerprint, first, second: self.refuge(first, fingerprint) });
        }
    }

    /// The refuge of each resident of two buckets.
    #[inline(always)]
    fn refuges(&self, buckets: [u32; 2], residents: [Fingerprint; 8]) -> [u32; 8] {
        let mut refuges = residents;
        for (i, refuge) in refuges.iter_mut().enumerate() {
            *refuge = self.refuge(buckets[i / 4], *refuge);
        }
        refuges
    }

    /// Whether a key takes the emptier of its buckets, and not the first that has room.
    #[inline(always)]
    fn balances(&self) -> bool {
        true
    }

    /// The slot that a kick must evict, if that is not left to the engine.
    #[inline(always)]
    fn prescribed_victim(&self, _kick: u16) -> Option<u8> {
        None
    }
}
