//! Rules out 99 in 100 of the hashes that a table lacks, with one load each.
//!
//! A lookup reads two buckets and compares eight slots. A sieve is a small Bloom filter for each
//! bucket, of the fingerprints that a lookup which starts there would meet.

use alloc::boxed::Box;

use super::group::GROUP;
use crate::filter::memory::zeroed;
use crate::geometry::{EMPTY, Fingerprint, Geometry, Standard};
use crate::{Error, HeapFilter};

/// A lookup meets eight fingerprints, so each word has about two.
const WORDS_FOR_A_BUCKET: u32 = 4;

pub struct Sieve {
    geometry: Standard,
    words: Box<[u32]>,
}

impl Sieve {
    /// For a filter with the standard placement, as every one of addresses has.
    pub fn of(filter: &HeapFilter) -> Result<Self, Error> {
        let geometry = Standard::new(&filter.params());
        let mut words = zeroed(geometry.buckets().saturating_mul(WORDS_FOR_A_BUCKET) as usize)?;
        for (residents, bucket) in filter.buckets().zip(0..) {
            for resident in residents.into_iter().filter(|&resident| resident != EMPTY) {
                // Either of its buckets may be the first of its key.
                for first in [bucket, geometry.refuge(bucket, resident)] {
                    let (index, bits) = place(resident, first);
                    if let Some(word) = words.get_mut(index as usize) {
                        *word |= bits;
                    }
                }
            }
        }
        Ok(Self { geometry, words })
    }

    /// Sets a bit for each hash that the table holds, and for a few others.
    #[inline(always)]
    pub fn sift(&self, hashes: &[u64; GROUP]) -> u64 {
        let Some(last) = self.words.len().checked_sub(1) else { return u64::MAX };
        let [mut indices, mut wanted] = [[0; GROUP]; 2];
        for (i, &hash) in hashes.iter().enumerate() {
            let (fingerprint, first) = self.geometry.start::<true>(hash);
            (indices[i], wanted[i]) = place(fingerprint, first);
        }
        let mut passed = 0;
        for i in 0..GROUP {
            // No index is beyond the last, but a check would keep the loop from vectorising.
            let word = self.words[last.min(indices[i] as usize)];
            passed |= u64::from(wanted[i] & !word == 0) << i;
        }
        passed
    }
}

/// The word for a fingerprint whose key starts at the bucket `first`, and its three bits there.
#[inline(always)]
fn place(fingerprint: Fingerprint, first: u32) -> (u32, u32) {
    // A fingerprint may have fewer bits than the 17 that are used here.
    let mixed = fingerprint.wrapping_mul(0x2c1b_3c6d);
    let bit = |shift: u32| 1 << (mixed >> shift & 31);
    (first.wrapping_mul(WORDS_FOR_A_BUCKET) | mixed >> 30, bit(25) | bit(20) | bit(15))
}
