//! Works on two buckets of a run-time layout in one AVX2 register.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::Cpu;
use crate::geometry::fingerprint_mask;
use crate::table::{Packing, Verb};
use crate::{MAX_BITS, MIN_BITS};

/// The vectors that take the buckets of one layout apart.
#[derive(Clone, Copy, Debug)]
pub struct Unpacker(&'static Vectors);

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
struct Vectors {
    /// The bit at which each half starts in its word, by which of the buckets start mid-byte.
    starts: [[u64; 4]; 4],
    /// Picks the words of the halves from two wide windows.
    words: [u64; 4],
    /// How far the second slot of a half is from the upper lane of its word.
    gap: [u64; 4],
    mask: [u32; 8],
    /// For two narrow buckets, a lane each: the packing's fields.
    lows: [u64; 2],
    highs: [u64; 2],
    top: [u64; 2],
}

/// How far each of two buckets is into its first byte, by which of them start in its middle.
static SKEWS: [[u64; 2]; 4] = [[0, 0], [4, 0], [0, 4], [4, 4]];

const WIDTHS: usize = (MAX_BITS - MIN_BITS + 1) as usize;

/// For each plain layout, and then for each compact one.
static VECTORS: [Vectors; 2 * WIDTHS] = {
    let mut all = [vectors(&Packing::in_image(MIN_BITS, false)); 2 * WIDTHS];
    let mut i = 0;
    while i < all.len() {
        all[i] = vectors(&Packing::in_image(MIN_BITS + (i % WIDTHS) as u32, i >= WIDTHS));
        i += 1;
    }
    all
};

const fn vectors(packing: &Packing) -> Vectors {
    let (mut starts, mut words) = ([[0; 4]; 4], [0; 4]);
    let mut i = 0;
    while i < 16 {
        let (skews, lane) = (i / 4, i % 4);
        let (byte, bit) = packing.half(packing.window as usize, lane as u32 % 2);
        starts[skews][lane] = bit as u64 + 4 * (skews as u64 >> (lane / 2) & 1);
        words[lane] = 0x0706_0504_0302_0100 + byte as u64 * 0x0101_0101_0101_0101;
        i += 1;
    }
    let (gap, mask) = ([32 - packing.bits as u64; 4], [fingerprint_mask(packing.bits); 8]);
    let (lows, highs, top) =
        ([packing.lows[0]; 2], [packing.highs[0]; 2], [packing.bits as u64 - 1; 2]);
    Vectors { starts, words, gap, mask, lows, highs, top }
}

impl Unpacker {
    pub fn new(packing: &Packing) -> Self {
        let index = (packing.bits - MIN_BITS) as usize + usize::from(packing.compact) * WIDTHS;
        Self(&VECTORS[index % VECTORS.len()])
    }
}

impl Cpu {
    /// The slots in two windows, whose buckets start `skews` nibbles into a byte. `None` if this CPU
    /// has no quicker way than the portable one.
    #[inline(always)]
    pub fn unpack(
        self,
        Unpacker(vectors): Unpacker,
        [a, b]: [&[u8]; 2],
        skews: [usize; 2],
    ) -> Option<[u32; 8]> {
        if !self.has_avx2 {
            return None;
        }
        let starts = &vectors.starts[(skews[0] + 2 * skews[1]) % 4];
        // SAFETY: `has_avx2` is set, and any bits are valid in a vector and in an array of its size.
        unsafe {
            let vector = |lanes: &[u64; 4]| transmute::<[u64; 4], __m256i>(*lanes);
            let words = if let (Some(&a), Some(&b)) = (a.first_chunk::<16>(), b.first_chunk()) {
                let windows = _mm256_set_m128i(
                    transmute::<[u8; 16], __m128i>(b),
                    transmute::<[u8; 16], __m128i>(a),
                );
                _mm256_shuffle_epi8(windows, vector(&vectors.words))
            } else {
                let twice = |window: &[u8; 8]| _mm256_set1_epi64x(i64::from_le_bytes(*window));
                _mm256_blend_epi32::<0xf0>(twice(a.first_chunk()?), twice(b.first_chunk()?))
            };
            let halves = _mm256_srlv_epi64(words, vector(starts));
            let seconds = _mm256_sllv_epi64(halves, vector(&vectors.gap));
            let slots = _mm256_blend_epi32::<0b1010_1010>(halves, seconds);
            Some(transmute::<__m256i, [u32; 8]>(_mm256_and_si256(
                slots,
                transmute::<[u32; 8], __m256i>(vectors.mask),
            )))
        }
    }

    /// What to XOR into the windows of two narrow buckets to do as the verb says. That comes with
    /// whether any slot suits it, and is `None` if this CPU has no quicker way than the portable one.
    ///
    /// All that waits for the loads stays in vector registers, and no address depends on them.
    #[inline(always)]
    pub fn flips(
        self,
        Unpacker(vectors): Unpacker,
        verb: Verb,
        windows: [u64; 2],
        skews: [usize; 2],
        fingerprint: u32,
    ) -> Option<([u64; 2], bool)> {
        if !self.has_avx2 {
            return None;
        }
        // SAFETY: `has_avx2` is set, and any bits are valid in a vector and in an array of its size.
        unsafe {
            let vector = |lanes: [u64; 2]| transmute::<[u64; 2], __m128i>(lanes);
            let lowest = |bits| _mm_and_si128(bits, _mm_sub_epi64(_mm_setzero_si128(), bits));
            // The mask shows that no shift is out of range, which saves the compiler's test for it.
            let starts = vector(SKEWS[(skews[0] + 2 * skews[1]) % 4]);
            let starts = _mm_and_si128(starts, vector([4; 2]));
            let everywhere = vector([vectors.lows[0].wrapping_mul(fingerprint.into()); 2]);
            let mut differences = _mm_srlv_epi64(vector(windows), starts);
            if verb == Verb::Take {
                differences = _mm_xor_si128(differences, everywhere);
            }
            let borrows = _mm_sub_epi64(differences, vector(vectors.lows));
            let marks =
                _mm_and_si128(borrows, _mm_andnot_si128(differences, vector(vectors.highs)));
            // The top bit of the slot that each bucket offers. The first bucket's offer wins.
            let offers = match verb {
                Verb::Take => lowest(marks),
                Verb::Put => {
                    let either = _mm_or_si128(marks, _mm_shuffle_epi32::<0b0100_1110>(marks));
                    _mm_and_si128(marks, lowest(either))
                }
            };
            let is_free = _mm_cmpeq_epi64(_mm_slli_si128::<8>(offers), _mm_setzero_si128());
            let slot = _mm_sub_epi64(
                _mm_add_epi64(offers, offers),
                _mm_srlv_epi64(offers, vector(vectors.top)),
            );
            let flips = _mm_sllv_epi64(_mm_and_si128(slot, everywhere), starts);
            let flips = transmute::<__m128i, [u64; 2]>(_mm_and_si128(flips, is_free));
            Some((flips, _mm_testz_si128(marks, marks) == 0))
        }
    }
}
