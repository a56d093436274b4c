//! Where the engine's loads and stores go.

use crate::bucket::Fingerprint;
use crate::layout::Codec;
use crate::word::{Word, copy_prefix};
use crate::{Spot, cpu};

/// The stored bits of a table. Every size of filter is lowered to one of two implementations,
/// bytes and atomics, so that a second size adds no second engine to a firmware image.
///
/// The provided methods do nothing unless readers run beside the writer.
pub trait Memory {
    /// Whether readers run beside the writer.
    const IS_SHARED: bool = false;

    /// The stored bits of a bucket, with arbitrary bits above them.
    fn load<C: Codec>(&self, codec: C, bucket: u32) -> C::Word;

    /// XORs `flips` into the stored bits of a bucket.
    fn flip<C: Codec>(&mut self, codec: C, bucket: u32, flips: C::Word);

    fn prefetch<C: Codec>(&self, codec: C, bucket: u32);

    /// Passes the whole table to `sink`, in pieces.
    fn export<E>(&self, sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E>;

    /// Overwrites the table with one of the same size.
    fn import(&mut self, table: &[u8]);

    fn clear(&mut self);

    /// Answers a lookup, given a `probe` of the key's two buckets.
    #[inline(always)]
    fn look_up(&self, _spot: Spot, probe: impl Fn() -> bool) -> bool {
        probe()
    }

    /// A kick is about to take `fingerprint` out of `bucket`.
    #[inline(always)]
    fn hold(&mut self, _fingerprint: Fingerprint, _bucket: u32) {}

    /// The kicks are over, and every stored fingerprint is back in a bucket.
    #[inline(always)]
    fn release(&mut self) {}

    /// One of several equal fingerprints is about to be removed.
    #[inline(always)]
    fn removing_twin(&mut self) {}
}

/// The byte where a bucket starts, and the bit within that byte.
#[inline(always)]
fn position<C: Codec>(codec: C, bucket: u32) -> (usize, u32) {
    if C::EXACT {
        return (bucket as usize * C::WINDOW, 0);
    }
    let nibble = bucket as usize * codec.nibbles();
    (nibble / 2, (nibble % 2 * 4) as u32)
}

impl Memory for [u8] {
    #[inline(always)]
    fn load<C: Codec>(&self, codec: C, bucket: u32) -> C::Word {
        let (start, shift) = position(codec, bucket);
        match self.get(start..start + C::WINDOW) {
            Some(window) => C::Word::read(window) >> shift,
            None if C::EXACT => C::Word::ZERO,
            None => load_tail::<C::Word>(self, start) >> shift,
        }
    }

    #[inline(always)]
    fn flip<C: Codec>(&mut self, codec: C, bucket: u32, flips: C::Word) {
        let (start, shift) = position(codec, bucket);
        match self.get_mut(start..start + C::WINDOW) {
            Some(window) => (C::Word::read(window) ^ flips << shift).write(window),
            None if C::EXACT => {}
            None => flip_tail(self, start, flips << shift),
        }
    }

    #[inline(always)]
    fn prefetch<C: Codec>(&self, codec: C, bucket: u32) {
        cpu::prefetch(self.as_ptr().wrapping_add(position(codec, bucket).0));
    }

    fn export<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        sink(self)
    }

    fn import(&mut self, table: &[u8]) {
        copy_prefix(self, table);
    }

    fn clear(&mut self) {
        self.fill(0);
    }
}

/// The table may end less than a word after the start of its last buckets.
#[cold]
fn load_tail<W: Word>(table: &[u8], start: usize) -> W {
    W::read(table.get(start..).unwrap_or_default())
}

#[cold]
fn flip_tail<W: Word>(table: &mut [u8], start: usize, flips: W) {
    let tail = table.get_mut(start..).unwrap_or_default();
    (W::read(tail) ^ flips).write(tail);
}
