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

use crate::bucket::{Bucket, fingerprint_mask};
use crate::parts::Parts;
use crate::word::Word;

/// The rank of four descending nibbles among all such, by the combinatorial number system.
#[inline(always)]
const fn code_of([a, b, c, d]: [u32; 4]) -> u32 {
    let [twos, threes, fours] = &MULTISETS;
    (fours[a as usize % 16] + threes[b as usize % 16] + twos[c as usize % 16]) as u32 + d
}

/// The number of ways to pick two, three or four out of `n` values, with repetition.
static MULTISETS: [[u16; 16]; 3] = {
    let mut ways = [[0; 16]; 3];
    let mut n = 1;
    while n < 16 {
        ways[0][n] = ways[0][n - 1] + n as u16;
        ways[1][n] = ways[1][n - 1] + ways[0][n];
        ways[2][n] = ways[2][n - 1] + ways[1][n];
        n += 1;
    }
    ways
};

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
pub fn decode<P: Parts>(stored: Bucket<P>) -> Bucket<P> {
    let code = stored.words.reduce(
        #[inline(always)]
        |mut word| {
            let mut nibbles = 0;
            for lane in 0..P::LANES {
                word = word >> (stored.lanes.bits - 4);
                nibbles |= word.low_u32() & 0xF << (4 * lane);
            }
            nibbles
        },
        |lower, upper| upper << 8 | lower,
    );
    with_nibbles(stored, TOPS[code as usize % TOPS.len()].into())
}

/// Sorts whole fingerprints, so that a bucket has one encoding and a rollback restores the same
/// bytes. The order is descending, so that free slots come last, as they do in a plain bucket.
#[inline(always)]
pub fn encode<P: Parts>(bucket: Bucket<P>) -> Bucket<P> {
    let order = |a: u32, b: u32| (a.max(b), a.min(b));
    let [a, b, c, d] = bucket.fingerprints();
    let ((a, b), (c, d)) = (order(a, b), order(c, d));
    let ((a, c), (b, d)) = (order(a, c), order(b, d));
    let (b, c) = order(b, c);
    let top = |fingerprint: u32| fingerprint >> (bucket.lanes.bits - 4);
    let code = code_of([top(a), top(b), top(c), top(d)]);
    with_nibbles(Bucket::new([a, b, c, d], bucket.lanes), code)
}

/// Replaces the top nibbles of the four lanes with those of `nibbles`.
#[inline(always)]
fn with_nibbles<P: Parts>(Bucket { words, lanes }: Bucket<P>, nibbles: u32) -> Bucket<P> {
    let rest = lanes.bits - 4;
    let words = P::from_fn(
        #[inline(always)]
        |n| {
            let mut tops = P::Word::ZERO;
            for lane in (0..P::LANES).rev() {
                tops = (tops | (nibbles >> (8 * n) & 0xF << (4 * lane)).into()) << rest;
            }
            words.get(n) & lanes.splat(fingerprint_mask(rest)) | tops
        },
    );
    Bucket { words, lanes }
}
