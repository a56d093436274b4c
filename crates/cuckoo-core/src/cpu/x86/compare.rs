//! Compares the eight slots of two buckets with a value at once. Each equal slot sets bits of the
//! result, the first bucket's lowest.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::Isa;
use crate::SLOTS;
use crate::bucket::fingerprint_mask;
use crate::layout::lead;

impl Isa {
    /// For buckets whose slots are lanes already, of 8 or 16 bits. An equal slot sets two bits.
    #[inline(always)]
    pub fn equal_lanes(self, [first, second]: [u64; 2], bits: u32, value: u32) -> Option<u32> {
        if super::is_forced_portable() {
            return None;
        }
        // SAFETY: these need only SSE2, which is enabled for this target, and touch no memory.
        unsafe {
            let widen = |word: u64| match bits {
                8 => _mm_unpacklo_epi8(_mm_cvtsi32_si128(word as i32), _mm_setzero_si128()),
                _ => _mm_cvtsi64_si128(word as i64),
            };
            let lanes = _mm_unpacklo_epi64(widen(first), widen(second));
            Some(_mm_movemask_epi8(_mm_cmpeq_epi16(lanes, _mm_set1_epi16(value as i16))) as u32)
        }
    }

    /// For plain buckets of more than 16 bits a slot, given their windows and whether they start in
    /// the middle of a byte. An equal slot sets one bit.
    #[inline(always)]
    pub fn equal_slots(
        self,
        [first, second]: [&[u8; 16]; 2],
        is_middle: [bool; 2],
        bits: u32,
        value: u32,
    ) -> Option<u32> {
        if !self.has_avx2 {
            return None;
        }
        let Width { mask, unpacks } = &WIDTHS[bits as usize % WIDTHS.len()];
        let Unpack { bytes, down, next_bytes, up } =
            &unpacks[usize::from(is_middle[0])][usize::from(is_middle[1])];
        // SAFETY: `has_avx2` is set, and the one load is of two arrays of 16 bytes.
        unsafe {
            let pair = _mm256_loadu2_m128i(second.as_ptr().cast(), first.as_ptr().cast());
            let low = _mm256_srlv_epi32(_mm256_shuffle_epi8(pair, vector(bytes)), vector(down));
            let high = _mm256_sllv_epi32(_mm256_shuffle_epi8(pair, vector(next_bytes)), vector(up));
            let slots = _mm256_and_si256(_mm256_or_si256(low, high), vector(mask));
            let equal = _mm256_cmpeq_epi32(slots, _mm256_set1_epi32(value as i32));
            Some(_mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u32)
        }
    }
}

type Lanes = [u32; 2 * SLOTS];

#[inline(always)]
fn vector(lanes: &Lanes) -> __m256i {
    // SAFETY: the two have one size, and any bits are valid in both.
    unsafe { transmute(*lanes) }
}

/// Moves each slot of two buckets into a lane: four bytes of its bucket, shifted down. A slot can
/// reach into a fifth, so it also gets the four from one byte on, shifted up.
#[derive(Clone, Copy)]
struct Unpack {
    bytes: Lanes,
    down: Lanes,
    next_bytes: Lanes,
    up: Lanes,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Width {
    mask: Lanes,
    /// By which of the two buckets start in the middle of a byte.
    unpacks: [[Unpack; 2]; 2],
}

/// For 17 to 32 bits, by their remainder.
static WIDTHS: [Width; 16] = {
    let mut widths = [width(32); _];
    let mut bits = 17;
    while bits < 32 {
        widths[bits as usize % 16] = width(bits);
        bits += 1;
    }
    widths
};

const fn width(bits: u32) -> Width {
    let unpacks = [
        [unpack(bits, [0, 0]), unpack(bits, [0, 4])],
        [unpack(bits, [4, 0]), unpack(bits, [4, 4])],
    ];
    Width { mask: [fingerprint_mask(bits); _], unpacks }
}

const fn unpack(bits: u32, first_bits: [u32; 2]) -> Unpack {
    let mut unpack = Unpack { bytes: [0; _], down: [0; _], next_bytes: [0; _], up: [0; _] };
    let lead = 8 * lead(16, bits as usize) as u32;
    let mut lane = 0;
    while lane < 2 * SLOTS {
        let start = lead + first_bits[lane / SLOTS] + (lane % SLOTS) as u32 * bits;
        unpack.bytes[lane] = 0x0302_0100 + start / 8 * 0x0101_0101;
        unpack.next_bytes[lane] = unpack.bytes[lane] + 0x0101_0101;
        (unpack.down[lane], unpack.up[lane]) = (start % 8, 8 - start % 8);
        lane += 1;
    }
    unpack
}
