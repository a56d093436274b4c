//! Searches the eight slots of two buckets at once. `arch::portable` says what each method does.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::Cpu;
use crate::arch::{Level, portable};

impl Cpu {
    #[inline(always)]
    pub fn equal(self, slots: [u32; 8], wanted: u32) -> u32 {
        if !self.has_avx2 {
            return portable::equal(slots, wanted);
        }
        // SAFETY: `has_avx2` is set, and any bits are valid in a vector.
        unsafe {
            let slots = transmute::<[u32; 8], __m256i>(slots);
            let equal = _mm256_cmpeq_epi32(slots, _mm256_set1_epi32(wanted as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u32
        }
    }

    #[inline(always)]
    pub fn equal_lanes(self, buckets: [[u64; 2]; 2], bits: u32, wanted: u32) -> u32 {
        if !Level::Sse2.is_allowed() {
            return portable::equal_lanes(buckets, bits, wanted);
        }
        let [[a, b], [c, d]] = buckets.map(|[low, high]| [low as i64, high as i64]);
        // SAFETY: these need only SSE2, which is enabled for this target, and touch no memory.
        unsafe {
            let (zero, wanted) = (_mm_setzero_si128(), wanted as i32);
            let as_bytes = |lanes| _mm_packs_epi16(lanes, zero);
            let equal = match bits {
                8 => {
                    let lanes = _mm_set_epi32(0, 0, c as i32, a as i32);
                    return _mm_movemask_epi8(_mm_cmpeq_epi8(lanes, _mm_set1_epi8(wanted as i8)))
                        as u8 as u32;
                }
                16 => _mm_cmpeq_epi16(_mm_set_epi64x(c, a), _mm_set1_epi16(wanted as i16)),
                _ => _mm_packs_epi32(
                    _mm_cmpeq_epi32(_mm_set_epi64x(b, a), _mm_set1_epi32(wanted)),
                    _mm_cmpeq_epi32(_mm_set_epi64x(d, c), _mm_set1_epi32(wanted)),
                ),
            };
            _mm_movemask_epi8(as_bytes(equal)) as u32
        }
    }
}
