//! Maps a hash onto `0..range` by multiplication, so that a table can have any size.

/// The high half of `hash * range`.
#[inline(always)]
pub fn scale32(hash: u32, range: u32) -> u32 {
    multiply_high(hash, range, 0)
}

/// The high 32 bits of `hash * range`. Half of the hash would spread unevenly over a billion
/// buckets.
#[inline(always)]
pub fn scale64<const IN_VECTOR: bool>(hash: u64, range: u32) -> u32 {
    if cfg!(target_pointer_width = "64") && !IN_VECTOR {
        return ((u128::from(hash) * u128::from(range)) >> 64) as u32;
    }
    // Vector units and 32-bit cores have no such wide multiplication.
    multiply_high((hash >> 32) as u32, range, scale32(hash as u32, range))
}

/// The high half of `a * b + carry`.
#[inline(always)]
fn multiply_high(a: u32, b: u32, carry: u32) -> u32 {
    // A Cortex-M0 multiplies to 32 bits only, and would call a slow routine for 64.
    if cfg!(all(target_arch = "arm", not(target_has_atomic = "8"))) {
        return by_limbs(a, b, carry);
    }
    ((u64::from(a) * u64::from(b) + u64::from(carry)) >> 32) as u32
}

/// The same by long multiplication in base 2^16. A product and two more limbs just fit 32 bits.
///
/// The optimiser recognises the usual form of the last step, and would call the routine again.
#[inline(always)]
fn by_limbs(a: u32, b: u32, carry: u32) -> u32 {
    let (low, high) = (|n: u32| n & 0xffff, |n: u32| n >> 16);
    let first = low(a) * low(b) + low(carry);
    let second = high(a) * low(b) + high(carry) + high(first);
    let middle = u64::from(second) + u64::from(low(a) * high(b));
    high(a) * high(b) + (middle >> 16) as u32
}

#[cfg(test)]
mod tests {
    use super::{by_limbs, multiply_high};
    use crate::geometry::standard::mix;

    #[test]
    fn limbs_give_the_exact_product() {
        let values = || [0, 1, 0xffff, 1 << 16, u32::MAX].into_iter().chain((1..60).map(mix));
        for (a, b) in values().flat_map(|a| values().map(move |b| (a, b))) {
            assert!(values().all(|carry| by_limbs(a, b, carry) == multiply_high(a, b, carry)));
        }
    }
}
