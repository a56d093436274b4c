//! Reads many IPv6 addresses side by side.
//!
//! The lengths of an address's groups and the place of its `::` are as good as random, so a reader
//! that branches on them mostly waits. Here the digits and the colons of each text become masks,
//! which settle the grammar and say where the groups end. Each step is done for all texts before
//! the next one, and the compiler turns most of them into vector code.

use core::net::Ipv6Addr;

use super::address::in_brackets;
use super::group::GROUP;
use crate::arch::{Aligned, with_widest_vectors};
use crate::compat::{chunks, chunks_mut};

/// The groups in an address, and the most digits in one.
const GROUPS: usize = 8;
const DIGITS: usize = 4;

const LONGEST: usize = GROUPS * (DIGITS + 1) - 1;

/// A text among zeros. It starts at [`DIGITS`], so that its first group is read like any other.
type Row = [u8; ROW];
const ROW: usize = u64::BITS as usize;

/// The bits of a [`symbol`] that say what it is. Below them is the value of a digit.
const IS_DIGIT: u32 = 4;
const IS_COLON: u32 = 5;

/// What a group of texts turned out to be.
pub struct Parsed {
    /// Those of each text's [`Shape`].
    ends: [u64; GROUP],
    octets: [[u8; 16]; GROUP],
}

impl Parsed {
    pub const NONE: Self = Self { ends: [0; GROUP], octets: [[0; 16]; GROUP] };

    /// Reads the first [`GROUP`] of `texts`. Only eight or more hex digits and colons, bare or in
    /// brackets, give an address, and only where vectors make this the quicker way.
    #[inline(never)]
    pub fn read(&mut self, texts: &[&[u8]]) {
        with_widest_vectors(
            #[inline(always)]
            |cpu| {
                if cpu.has_vectors() && !texts.iter().all(|text| is_dotted(text)) {
                    self.read_side_by_side(texts);
                } else {
                    self.ends = [0; GROUP];
                }
            },
        )
    }

    #[inline(always)]
    pub fn get(&self, i: usize) -> Option<Ipv6Addr> {
        (self.ends[i % GROUP] != 0).then(|| self.octets[i % GROUP].into())
    }

    #[inline(always)]
    fn read_side_by_side(&mut self, texts: &[&[u8]]) {
        let (Aligned(rows), mut lens) = (&mut Aligned([[0; ROW]; GROUP]), [0; GROUP]);
        for (i, text) in texts.iter().enumerate().take(GROUP) {
            lens[i] = copy(in_brackets(text).unwrap_or(text), &mut rows[i]).unwrap_or(0);
        }
        for byte in rows.as_flattened_mut() {
            *byte = symbol(*byte);
        }
        let (digits, colons) = (masks(rows, IS_DIGIT), masks(rows, IS_COLON));
        let (mut spelled, mut words) = ([0; GROUP], [[0; GROUPS]; GROUP]);
        // An array for each field, or this loop would not vectorise.
        for i in 0..GROUP {
            Shape { ends: self.ends[i], spelled: spelled[i] } =
                shape(digits[i], colons[i], lens[i]);
        }
        for i in 0..GROUP {
            words[i] = words_of(&rows[i], Shape { ends: self.ends[i], spelled: spelled[i] });
        }
        let groups = chunks_mut(self.octets.as_flattened_mut());
        for (group, &word) in groups.iter_mut().zip(words.as_flattened()) {
            *group = group_at_end(word).to_be_bytes();
        }
    }
}

/// Whether a text begins or ends as IPv4 does. Many logs have no other kind.
#[inline(always)]
fn is_dotted(text: &[u8]) -> bool {
    [text.first_chunk::<4>(), text.last_chunk()]
        .into_iter()
        .flatten()
        .any(|end| end.contains(&b'.'))
}

/// Puts a text of a fitting length in its row, and returns that length.
#[inline(always)]
fn copy(text: &[u8], row: &mut Row) -> Option<usize> {
    let last = text.len().checked_sub(8).filter(|_| text.len() <= LONGEST)?;
    // In words that may overlap, as one copy would branch on the length.
    for word in 0..LONGEST.div_ceil(8) {
        let at = last.min(8 * word);
        *row.get_mut(DIGITS + at..)?.first_chunk_mut::<8>()? = *text.get(at..)?.first_chunk()?;
    }
    Some(text.len())
}

#[inline(always)]
fn symbol(byte: u8) -> u8 {
    match (byte.wrapping_sub(b'0'), (byte | 0x20).wrapping_sub(b'a')) {
        (decimal @ ..10, _) => 1 << IS_DIGIT | decimal,
        (_, letter @ ..6) => 1 << IS_DIGIT | (letter + 10),
        _ => u8::from(byte == b':') << IS_COLON,
    }
}

/// For each text, a bit for each of its symbols that has this `flag`.
#[inline(always)]
fn masks(rows: &[Row; GROUP], flag: u32) -> [u64; GROUP] {
    let (mut bytes, mut masks) = ([[0; 8]; GROUP], [0; GROUP]);
    for (byte, &word) in bytes.as_flattened_mut().iter_mut().zip(chunks(rows.as_flattened())) {
        let flags = u64::from_le_bytes(word) >> flag & 0x0101_0101_0101_0101;
        // The product has all eight in its highest byte.
        *byte = (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    for (mask, bytes) in masks.iter_mut().zip(bytes) {
        *mask = u64::from_le_bytes(bytes) >> DIGITS;
    }
    masks
}

/// Where the groups of a text are.
struct Shape {
    /// A bit for the place after each group, or none if the text is no address.
    ends: u64,
    /// A bit for each group of the address that the `::` does not stand for.
    spelled: u64,
}

#[inline(always)]
fn shape(digits: u64, colons: u64, len: usize) -> Shape {
    // A gap is a `::`, and is marked at its second colon.
    let (gaps, ends) = (colons & colons << 1, !digits & digits << 1);
    let strangers = (digits | colons) ^ ((1 << len) - 1);
    let fifth_digits = digits & digits << 1 & digits << 2 & digits << 3 & digits << 4;
    let loose_colons = colons & !(digits << 1 & digits >> 1) & !(gaps | gaps >> 1);
    let more_gaps = gaps & gaps.wrapping_sub(1);
    let groups = u64::from(ends.count_ones());
    let miscount = if gaps == 0 { groups ^ GROUPS as u64 } else { groups / GROUPS as u64 };
    let flaws = strangers | fifth_digits | loose_colons | more_gaps | miscount;
    let before_gap = (ends & gaps.wrapping_sub(1)).count_ones();
    Shape { ends: if flaws == 0 { ends } else { 0 }, spelled: !(0xff >> groups << before_gap) }
}

/// For each group, the last four symbols up to its end, or zeros.
#[inline(always)]
fn words_of(row: &Row, Shape { mut ends, spelled }: Shape) -> [u32; GROUPS] {
    let mut words = [0; GROUPS];
    for (group, word) in words.iter_mut().enumerate() {
        let is_spelled = spelled >> group & 1;
        let Some(&symbols) =
            row.get(ends.trailing_zeros() as usize % ROW..).and_then(<[u8]>::first_chunk)
        else {
            break;
        };
        *word = u32::from_be_bytes(symbols) & (is_spelled as u32).wrapping_neg();
        ends &= ends.wrapping_sub(is_spelled);
    }
    words
}

/// The value of the digits that a word ends with.
#[inline(always)]
fn group_at_end(word: u32) -> u16 {
    let others = !word & 0x0101_0101 << IS_DIGIT;
    let digits = word & 0x0f0f_0f0f & others.wrapping_sub(1);
    let pairs = (digits | digits >> 4) & 0x00ff_00ff;
    (pairs | pairs >> 8) as u16
}
