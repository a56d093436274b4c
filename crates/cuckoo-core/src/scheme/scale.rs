//! Maps a hash onto `0..range` by multiplication, so that a table can have any size.

/// The high half of `hash * range`.
#[inline(always)]
pub fn scale32(hash: u32, range: u32) -> u32 {
    ((u64::from(hash) * u64::from(range)) >> 32) as u32
}

/// The high 32 bits of `hash * range`. Half of the hash would spread unevenly over a billion
/// buckets. Vector units and 32-bit cores have these two multiplications, but no wider one.
#[inline(always)]
pub fn scale64(hash: u64, range: u32) -> u32 {
    let carry = scale32(hash as u32, range);
    (((hash >> 32) * u64::from(range) + u64::from(carry)) >> 32) as u32
}
