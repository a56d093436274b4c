//! What the vector code does, in plain arithmetic.
//! A search of two buckets sets bit `n` of its result for slot `n` of the eight.

use crate::geometry::fingerprint_mask;

/// The eight slots of four words that each start with two.
#[inline(always)]
pub fn unpack(halves: [u64; 4], bits: u32) -> [u32; 8] {
    let mut slots = [0; 8];
    for (i, slot) in slots.iter_mut().enumerate() {
        *slot = (halves[i / 2] >> (i as u32 % 2 * bits)) as u32 & fingerprint_mask(bits);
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
    let halves = if bits == 32 { [a, b, c, d] } else { [a, a >> (2 * bits), c, c >> (2 * bits)] };
    equal(unpack(halves, bits), wanted)
}
