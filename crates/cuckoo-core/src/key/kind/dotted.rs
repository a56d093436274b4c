//! Reads many IPv4 addresses side by side.
//!
//! The last two numbers of an address are within its last eight bytes, and the first two within its
//! first eight. So each text becomes two words, and the rest is arithmetic without a branch, which
//! the compiler turns into vector code. A word has its last character in its lowest byte.

use core::net::Ipv4Addr;

use super::group::GROUP;
use crate::arch::with_widest_vectors;

/// The one length of address that does not fill a word.
pub const SHORTEST: usize = "0.0.0.0".len();

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Words are XORed with this, so that the byte of a digit is its value.
const ZEROS: u64 = b'0' as u64 * EACH_BYTE;

/// What that makes of a dot. No digit has its bit 4.
const DOT: u64 = (b'.' ^ b'0') as u64;

/// What a group of texts turned out to be. A value above 32 bits stands for no address.
pub struct Parsed([u64; GROUP]);

impl Parsed {
    /// Reads the first [`GROUP`] of `texts`. Those of the [`SHORTEST`] length give no address.
    #[inline(never)]
    pub fn of(texts: &[&[u8]]) -> Self {
        with_widest_vectors(
            #[inline(always)]
            |_| {
                let [mut heads, mut tails, mut lens, mut parsed] = [[0; GROUP]; 4];
                for (i, text) in texts.iter().enumerate().take(GROUP) {
                    if let (Some(&head), Some(&tail)) = (text.first_chunk(), text.last_chunk()) {
                        (heads[i], tails[i]) = (u64::from_be_bytes(head), u64::from_be_bytes(tail));
                        lens[i] = text.len() as u64;
                    }
                }
                for i in 0..GROUP {
                    parsed[i] = parse(heads[i] ^ ZEROS, tails[i] ^ ZEROS, lens[i]);
                }
                Self(parsed)
            },
        )
    }

    #[inline(always)]
    pub fn get(&self, i: usize) -> Option<Ipv4Addr> {
        u32::try_from(self.0[i % GROUP]).ok().map(Ipv4Addr::from)
    }
}

/// The address in a text of `len` bytes, or all ones.
#[inline(always)]
fn parse(head: u64, tail: u64, len: u64) -> u64 {
    let low = Pair::at_end(tail);
    let bits_left = len.wrapping_mul(8).wrapping_sub(low.bits);
    // With a dot before it and without what `low` took, the head ends as the tail does.
    let high = Pair::at_end((DOT << 56 | head >> 8) >> (56u64.wrapping_sub(bits_left) % 64));
    let flaws = low.flaws | high.flaws | (high.bits ^ bits_left.wrapping_add(8));
    if flaws == 0 { high.octets << 16 | low.octets } else { u64::MAX }
}

/// Two numbers, each behind a dot.
struct Pair {
    octets: u64,
    /// How much of the word they take.
    bits: u64,
    /// Zero if they are sound.
    flaws: u64,
}

impl Pair {
    #[inline(always)]
    fn at_end(word: u64) -> Self {
        const LOW_BYTES: u64 = 0xff << 32 | 0xff;
        let (second, second_bits, before_second) = last_number(word);
        let (first, first_bits, before_first) = last_number(before_second >> 8);
        // One number in each half of a word, so that both are worked out at once.
        let digits = first << 32 | second;
        let place = |n: u32| digits >> (8 * n) & LOW_BYTES;
        let values = place(0) + 10 * place(1) + 100 * place(2);
        let not_digits = (digits | digits.wrapping_add(6 * EACH_BYTE)) & (0xf0 * EACH_BYTE);
        let not_dots = ((before_first ^ DOT) | (before_second ^ DOT)) & 0xff;
        Self {
            octets: (values >> 24 | values) & 0xffff,
            bits: first_bits + second_bits + 16,
            flaws: not_digits | not_dots | values & !LOW_BYTES,
        }
    }
}

/// The last one to three bytes, up to what may be a dot. With them come their width, and the rest.
#[inline(always)]
fn last_number(word: u64) -> (u64, u64, u64) {
    let may_be_dot = |byte: u32| word >> (8 * byte) & 0x10 != 0;
    let longer = if may_be_dot(2) { 16 } else { 24 };
    let bits = if may_be_dot(1) { 8 } else { longer };
    (word & ((1 << bits) - 1), bits, word >> bits)
}
