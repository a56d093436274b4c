//! Where the engine's loads and stores go.

use core::hint::cold_path;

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

    /// A kick is about to take `fingerprint` out of `bucket`, with nowhere to put it yet.
    #[inline(always)]
    fn hold(&mut self, _fingerprint: Fingerprint, _bucket: u32) {}

    /// The kicks are over, and every stored fingerprint is back in a bucket.
    #[inline(always)]
    fn release(&mut self) {}

    /// A fingerprint is about to be overwritten, and a copy of it in its other bucket will stay.
    #[inline(always)]
    fn moving(&mut self) {}
}

/// For a range that is always in bounds. Nothing here may panic, so a miss yields nothing.
#[inline(always)]
pub fn or_empty<T: Default>(part: Option<T>) -> T {
    part.unwrap_or_else(|| {
        cold_path();
        T::default()
    })
}

impl Memory for [u8] {
    #[inline(always)]
    fn load<C: Codec>(&self, codec: C, bucket: u32) -> C::Word {
        let (start, shift) = codec.position(bucket);
        match codec.window(self, bucket) {
            Some(window) => C::Word::read(window) >> shift,
            None if C::EXACT => or_empty(None),
            None => load_tail::<C::Word>(self, start) >> shift,
        }
    }

    #[inline(always)]
    fn flip<C: Codec>(&mut self, codec: C, bucket: u32, flips: C::Word) {
        let (start, shift) = codec.position(bucket);
        match codec.window_mut(self, bucket) {
            Some(window) => (C::Word::read(window) ^ flips << shift).write(window),
            None if C::EXACT => or_empty(None),
            None => flip_tail(self, start, flips << shift),
        }
    }

    #[inline(always)]
    fn prefetch<C: Codec>(&self, codec: C, bucket: u32) {
        let start = self.as_ptr().wrapping_add(codec.position(bucket).0);
        cpu::prefetch(start);
        // Such a window can end in the next cache line.
        if !(C::EXACT && C::WINDOW.is_power_of_two()) {
            cpu::prefetch(start.wrapping_add(C::WINDOW - 1));
        }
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
