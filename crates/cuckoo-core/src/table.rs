//! A filter without its size and its hasher.
//!
//! Firmware has one copy of these operations for all its filters of one layout. Everywhere else
//! they are inlined, and the size is a constant again.

use crate::engine::{Engine, Step};
use crate::layout::with_codec;
use crate::memory::Memory;
use crate::scheme::{Rules, Shape};
use crate::{Full, Layout, Spot};

pub struct Table<'a, M: ?Sized, L, R> {
    pub memory: &'a mut M,
    pub layout: &'a L,
    pub rules: R,
    pub buckets: u32,
}

impl<M: Memory + ?Sized, L: Layout, R: Rules> Table<'_, M, L, R> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn insert(self, hash: u64, limit: u16, trace: impl FnMut(Step)) -> Result<(), Full> {
        let spot = self.locate(hash);
        let Self { memory, layout, rules, buckets } = self;
        with_codec!(L, layout, |codec| {
            let mut engine = Engine { memory, codec, rules, buckets };
            if engine.place(spot) { Ok(()) } else { engine.kick(spot, limit, trace) }
        })
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn remove(self, hash: u64) -> bool {
        let spot = self.locate(hash);
        let Self { memory, layout, rules, buckets } = self;
        with_codec!(L, layout, |codec| Engine { memory, codec, rules, buckets }.remove(spot))
    }

    #[inline(always)]
    fn locate(&self, hash: u64) -> Spot {
        let shape = Shape { buckets: self.buckets, bits: self.layout.bits() };
        self.rules.placement().locate::<false>(hash, shape)
    }
}
