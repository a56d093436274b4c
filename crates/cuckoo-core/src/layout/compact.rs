//! Semi-sorted buckets, which save one bit a slot (Fan, Andersen, Kaminsky and Mitzenmacher, 2014).
//!
//! The order of a bucket's fingerprints carries no information. Sorted, their four top nibbles
//! have only 3,876 combinations, so a 12-bit code replaces 16 bits. The code takes the places of
//! the first three nibbles, which leaves every other bit where a plain bucket has it:
//!
//! ```text
//! plain    [ rest 0 | top 0 ][ rest 1 | top 1 ][ rest 2 | top 2 ][ rest 3 | top 3 ]
//! compact  [ rest 0 | code  ][ rest 1 | code  ][ rest 2 | code  ][ rest 3 ]
//! ```

use crate::bucket::{Bucket, Lanes, fingerprint_mask};
use crate::word::Word;

/// The rank of four descending nibbles among all such, by the combinatorial number system.
const fn code_of([a, b, c, d]: [u32; 4]) -> u32 {
    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
}

/// For each code, its nibbles with slot 0's lowest. Codes past the last give zeros.
static TOPS: [u16; 1 << 12] = {
    let mut table = [0; 1 << 12];
    let mut tops = 0;
    while tops < 1 << 16 {
        let [a, b, c, d] = [tops & 15, tops >> 4 & 15, tops >> 8 & 15, tops >> 12];
        if a >= b && b >= c && c >= d {
            table[code_of([a, b, c, d]) as usize] = tops as u16;
        }
        tops += 1;
    }
    table
};

#[inline(always)]
pub fn decode<W: Word>(stored: W, lanes: Lanes<W>) -> W {
    let rest = lanes.bits - 4;
    let (mut code, mut shifted) = (0, stored);
    for nibble in [0xF, 0xF0, 0xF00] {
        shifted = shifted >> rest;
        code |= shifted.low_u32() & nibble;
    }
    with_nibbles(stored, TOPS[code as usize % TOPS.len()].into(), lanes)
}

/// Sorts whole fingerprints, so that a bucket has one encoding and a rollback restores the same
/// bytes. The order is descending, so that free slots come last, as they do in a plain bucket.
#[inline(always)]
pub fn encode<W: Word>(bucket: Bucket<W>) -> W {
    let order = |a: u32, b: u32| (a.max(b), a.min(b));
    let [a, b, c, d] = bucket.fingerprints();
    let ((a, b), (c, d)) = (order(a, b), order(c, d));
    let ((a, c), (b, d)) = (order(a, c), order(b, d));
    let (b, c) = order(b, c);
    let sorted = [a, b, c, d];
    let Lanes { bits, .. } = bucket.lanes;
    let word = sorted.iter().rfold(W::ZERO, |word, &fingerprint| word << bits | fingerprint.into());
    with_nibbles(word, code_of(sorted.map(|fingerprint| fingerprint >> (bits - 4))), bucket.lanes)
}

/// Replaces the top nibbles of the four lanes with those of `nibbles`.
#[inline(always)]
fn with_nibbles<W: Word>(word: W, nibbles: u32, lanes: Lanes<W>) -> W {
    let rest = lanes.bits - 4;
    let mut tops = W::ZERO;
    for nibble in [0xF000, 0xF00, 0xF0, 0xF] {
        tops = (tops | W::from(nibbles & nibble)) << rest;
    }
    word & lanes.splat(fingerprint_mask(rest)) | tops
}
