//! Where the engine's loads and stores go.

use core::hint::cold_path;

use crate::bucket::Fingerprint;
use crate::layout::{Codec, Stored};
use crate::word::{Word, copy_prefix};
use crate::{Spot, cpu};

/// The stored bits of a table. Every size of filter is lowered to one of two implementations,
/// bytes and atomics, so that a second size adds no second engine to a firmware image.
///
/// The provided methods do nothing unless readers run beside the writer.
pub trait Memory {
    /// Whether readers run beside the writer.
    const IS_SHARED: bool = false;

    /// Every bucket of the table is there. Nothing here may panic, so any other is `None`.
    fn load<C: Codec>(&self, codec: C, bucket: u32) -> Option<Stored<C>>;

    /// XORs `flips` into the stored bits of a bucket.
    fn flip<C: Codec>(&mut self, codec: C, bucket: u32, flips: Stored<C>);

    /// XORs `change` into the slot that starts at bit `start` of a plain bucket.
    #[inline(always)]
    fn flip_slot<C: Codec>(&mut self, codec: C, bucket: u32, start: u32, change: u32) {
        self.flip(codec, bucket, Stored::<C>::from(change) << start);
    }

    /// The bytes, if vector instructions may load from it.
    #[inline(always)]
    fn bytes(&self) -> Option<&[u8]> {
        None
    }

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

    /// `fingerprint` is about to be overwritten, and a copy of it in its other bucket will stay.
    #[inline(always)]
    fn moving(&mut self, _fingerprint: Fingerprint) {}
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
    fn load<C: Codec>(&self, codec: C, bucket: u32) -> Option<Stored<C>> {
        let Some(window) = codec.window(self, bucket) else { return or_empty(None) };
        Some(Stored::<C>::read(window) >> codec.position(bucket).1)
    }

    #[inline(always)]
    fn flip<C: Codec>(&mut self, codec: C, bucket: u32, flips: Stored<C>) {
        let Some(window) = codec.window_mut(self, bucket) else { return cold_path() };
        flip_window(window, flips << codec.position(bucket).1);
    }

    #[inline(always)]
    fn flip_slot<C: Codec>(&mut self, codec: C, bucket: u32, start: u32, change: u32) {
        if !C::IS_WIDE {
            return self.flip(codec, bucket, Stored::<C>::from(change) << start);
        }
        // Eight bytes of the window hold all of the slot, and need no `u128`.
        let Some(window) = codec.window_mut(self, bucket) else { return cold_path() };
        let bit = codec.position(bucket).1 + start;
        let byte = (bit / 8).min(8);
        flip_window(&mut window[byte as usize..][..8], u64::from(change) << (bit - 8 * byte));
    }

    #[inline(always)]
    fn bytes(&self) -> Option<&[u8]> {
        Some(self)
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

#[inline(always)]
fn flip_window<W: Word>(window: &mut [u8], flips: W) {
    (W::read(window) ^ flips).write(window);
}
