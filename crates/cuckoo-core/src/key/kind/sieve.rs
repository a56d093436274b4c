//! Rules out at least 99 in 100 of the hashes that a table lacks, with one load each.
//!
//! A lookup reads two buckets and compares eight slots. A sieve is a small Bloom filter for each
//! bucket, of the fingerprints that a lookup which starts there would meet.

use alloc::boxed::Box;

use super::group::GROUP;
use crate::arch::Aligned;
use crate::filter::memory::zeroed;
use crate::geometry::{EMPTY, Fingerprint, Geometry, Standard};
use crate::{Error, HeapFilter};

/// The most buckets whose sieve stays in a near cache even with 16 words for each.
const SMALL: u32 = 4096;

pub struct Sieve {
    geometry: Standard,
    /// The bits that choose among the words of a bucket.
    spread: u32,
    words: Box<[u32]>,
}

impl Sieve {
    /// For a filter with the standard placement, as every one of addresses has.
    pub fn of(filter: &HeapFilter) -> Result<Self, Error> {
        let geometry = Standard::new(&filter.params());
        // A lookup meets eight fingerprints, so a word has about two, or far fewer where room is cheap.
        let spread = if geometry.buckets() <= SMALL { 4 } else { 2 };
        let mut words = zeroed(geometry.buckets().saturating_mul(1 << spread) as usize)?;
        for (residents, bucket) in filter.buckets().zip(0..) {
            for resident in residents.into_iter().filter(|&resident| resident != EMPTY) {
                // Either of its buckets may be the first of its key.
                for first in [bucket, geometry.refuge(bucket, resident)] {
                    let (index, bits) = place(resident, first, spread);
                    if let Some(word) = words.get_mut(index as usize) {
                        *word |= bits;
                    }
                }
            }
        }
        Ok(Self { geometry, spread, words })
    }

    /// Sets a bit for each hash that the table holds, and for a few others.
    #[inline(always)]
    pub fn sift(&self, hashes: &[u64; GROUP]) -> u64 {
        let Some(last) = self.words.len().checked_sub(1) else { return u64::MAX };
        let Aligned([fingerprints, firsts, indices, wanted]) = &mut Aligned([[0; GROUP]; 4]);
        for (i, &hash) in hashes.iter().enumerate() {
            (fingerprints[i], firsts[i]) = self.geometry.start::<true>(hash);
        }
        // In a loop without 64-bit numbers, a vector holds twice as many.
        for i in 0..GROUP {
            (indices[i], wanted[i]) = place(fingerprints[i], firsts[i], self.spread);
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
fn place(fingerprint: Fingerprint, first: u32, spread: u32) -> (u32, u32) {
    // A fingerprint may have fewer bits than the 19 that are used here.
    let mixed = fingerprint.wrapping_mul(0x2c1b_3c6d);
    let bit = |shift: u32| 1 << (mixed >> shift & 31);
    (first << spread | mixed >> (32 - spread), bit(23) | bit(18) | bit(13))
}
