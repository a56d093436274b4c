//! What the vector code does, in plain arithmetic.
//!
//! Two buckets come as four *halves*: words that each have two slots, the first bucket's first.
//! A search sets bit `n` of its result for slot `n` of the eight.

use crate::geometry::fingerprint_mask;

/// The eight slots, given the bit at which each half starts in its word.
#[inline(always)]
pub fn unpack(words: [u64; 4], starts: [&[u64; 2]; 2], bits: u32) -> [u32; 8] {
    let mut slots = [0; 8];
    for (i, slot) in slots.iter_mut().enumerate() {
        let half = words[i / 2] >> (starts[i / 4][i / 2 % 2] % 64);
        *slot = (half >> (i as u32 % 2 * bits)) as u32 & fingerprint_mask(bits);
    }
    slots
}

#[inline(always)]
pub fn equal(slots: [u32; 8], wanted: u32) -> u32 {
    let mut found = 0;
    for (i, &slot) in slots.iter().enumerate() {
        found |= u32::from(slot == wanted) << i;
    }
    found
}

/// Searches two buckets whose slots have 8, 16 or 32 bits, each given as a number of 128.
#[inline(always)]
pub fn equal_lanes(buckets: [[u64; 2]; 2], bits: u32, wanted: u32) -> u32 {
    let [[a, b], [c, d]] = buckets;
    let slots = match bits {
        32 => unpack([a, b, c, d], [&[0, 0]; 2], bits),
        _ => unpack([a, a, c, c], [&[0, u64::from(2 * bits)]; 2], bits),
    };
    equal(slots, wanted)
}
