//! Cuts a table into regions, each of which is a table in its own right.

use alloc::boxed::Box;

use crate::error::same;
use crate::filter::memory::zeroed;
use crate::geometry::{Geometry, Standard};
use crate::table::{AnyLayout, JobMut, Layout, TableMut, in_image_mut};
use crate::{Error, Field, HEADER_LEN, Params, Placement};

pub const MAX_REGIONS: usize = 64;

const MIN_REGION_LEN: u32 = 1 << 13;

/// A table needs a header's worth of bytes before it. So the last buckets of a region, its *seam*,
/// lend theirs to the next, and only a step on the whole table changes them.
pub const SEAM: u32 = 32;

/// The buckets of both sides that a word of [`FullBits`] stands for.
pub const SPAN: usize = 128;

/// Whether each bucket of one side is full. Unlike the table, these fit a cache.
pub type FullBits = [u64];

/// Where keys belong in a table, and how it is packed and cut.
#[derive(Clone, Copy)]
pub struct Shape {
    pub geometry: Standard,
    /// The buckets of a region, with its seam: a power of two.
    pub region_len: u32,
    region_bytes: usize,
    layout: AnyLayout,
}

impl Shape {
    pub fn of(params: &Params) -> Result<Self, Error> {
        fn layout<L: Layout>(params: &Params) -> Result<L, Error> {
            L::new(params)
        }
        same(Field::Placement, Placement::Standard, params.placement)?;
        let geometry = Standard::new(params);
        let region_len =
            geometry.buckets().div_ceil(MAX_REGIONS as u32).next_power_of_two().max(MIN_REGION_LEN);
        let region_bytes =
            Params { buckets: region_len as usize, ..*params }.image_len()? - HEADER_LEN;
        Ok(Self { geometry, region_len, region_bytes, layout: layout(params)? })
    }
}

/// Some buckets of a table, with `full`: what is known about which buckets are full.
pub struct Region<'a, F> {
    pub shape: &'a Shape,
    /// The number of its first bucket.
    pub start: u32,
    pub full: F,
    image: &'a mut [u8],
}

/// What a sweep knows: both sides of its region.
pub type BothSides<'a> = [&'a mut FullBits; 2];

/// What a round knows.
pub struct OneSide<'a> {
    /// The round's side of the region.
    pub ours: &'a mut FullBits,
    /// The other side of the whole table.
    pub refuges: &'a FullBits,
}

impl<F> Region<'_, F> {
    /// Runs the job that `make` gives on the region's buckets, which it numbers from 0.
    #[inline(always)]
    pub fn run<'s, J: JobMut>(&'s mut self, make: impl FnOnce(&'s mut F) -> J) -> J::Output {
        in_image_mut(self.image, &self.shape.layout).run_mut(make(&mut self.full))
    }
}

pub struct Table<'a> {
    pub shape: Shape,
    image: &'a mut [u8],
    full: [Box<FullBits>; 2],
}

impl<'a> Table<'a> {
    pub fn new(image: &'a mut [u8], shape: Shape) -> Result<Self, Error> {
        let words = (shape.geometry.buckets() as usize).div_ceil(SPAN);
        Ok(Self { shape, image, full: [zeroed(words)?, zeroed(words)?] })
    }

    pub fn regions(&mut self) -> impl Iterator<Item = Region<'_, BothSides<'_>>> {
        let words = self.shape.region_len as usize / SPAN;
        let [even, odd] = self.full.each_mut().map(|side| side.chunks_mut(words));
        cut(&self.shape, self.image, even.zip(odd).map(BothSides::from))
    }

    pub fn regions_on(&mut self, side: usize) -> impl Iterator<Item = Region<'_, OneSide<'_>>> {
        let OneSide { ours, refuges } = one_side(&mut self.full, side);
        let parts = ours.chunks_mut(self.shape.region_len as usize / SPAN);
        cut(&self.shape, self.image, parts.map(|ours| OneSide { ours, refuges }))
    }

    pub fn whole(&mut self, side: usize) -> Region<'_, OneSide<'_>> {
        let full = one_side(&mut self.full, side);
        Region { shape: &self.shape, start: 0, full, image: self.image }
    }
}

fn one_side([even, odd]: &mut [Box<FullBits>; 2], side: usize) -> OneSide<'_> {
    let (ours, refuges) = if side == 0 { (even, odd) } else { (odd, even) };
    OneSide { ours, refuges }
}

fn cut<'a, F>(
    shape: &'a Shape,
    image: &'a mut [u8],
    full: impl Iterator<Item = F>,
) -> impl Iterator<Item = Region<'a, F>> {
    let parts = full.zip(image.chunks_mut(shape.region_bytes)).zip(0..);
    parts.map(|((full, image), n)| Region { shape, start: n * shape.region_len, full, image })
}
