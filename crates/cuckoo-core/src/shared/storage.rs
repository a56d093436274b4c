//! A shared table as the storage of a filter.

use core::borrow::Borrow;
use core::sync::atomic::Ordering::Relaxed;

use super::Transit;
use super::sync::{
    AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicUsize, const_unless_loom, repeat,
};
use crate::filter::{Storage, StorageMut};
use crate::geometry::{EMPTY, Geometry};
use crate::key::{FilterHashing, Seed};
use crate::scheme::StoredDetail;
use crate::table::{self, Atomic, Table, TableMut};
use crate::{HEADER_LEN, HasherId, KeyMode, Layout, SLOTS, Scheme};

/// All that a writer can change and readers see, apart from the table.
#[repr(C)]
pub struct Published {
    // The writer stores these often, so `transit` keeps them off the cache lines that readers load.
    pub len: AtomicUsize,
    pub has_writer: AtomicBool,
    pub kicks_withheld: AtomicU16,
    transit: Transit,
    seed: [AtomicU32; 4],
    key_mode: AtomicU8,
    detail: [AtomicU8; 12],
}

impl Published {
    const_unless_loom! {
        pub fn new(seed: u128) -> Self {
            let Seed([a, b, c, d]) = Seed::new(seed);
            Self {
                len: AtomicUsize::new(0),
                has_writer: AtomicBool::new(false),
                kicks_withheld: AtomicU16::new(0),
                transit: Transit::new(),
                seed: [AtomicU32::new(a), AtomicU32::new(b), AtomicU32::new(c), AtomicU32::new(d)],
                key_mode: AtomicU8::new(KeyMode::Raw as u8),
                detail: repeat!(AtomicU8::new(0); size_of::<crate::kind::Detail>()),
            }
        }
    }

    /// Unlike [`set_hashing`](Self::set_hashing), this needs no copy of the counters on the stack.
    #[inline(always)]
    pub fn with_hashing(hashing: &FilterHashing<impl Scheme>) -> Self {
        let key_mode = AtomicU8::new(hashing.mode as u8);
        let detail = hashing.detail().map(AtomicU8::new);
        Self { key_mode, detail, ..Self::new(hashing.seed.get()) }
    }

    #[inline(always)]
    pub fn hashing<S: Scheme>(&self, chosen: HasherId) -> FilterHashing<S> {
        let [a, b, c, d] = &self.seed;
        let seed = Seed([a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]);
        let mode = KeyMode::from_code(self.key_mode.load(Relaxed)).unwrap_or_default();
        let detail = if mode.has_detail() { self.detail() } else { S::Detail::NONE };
        FilterHashing { seed, mode, chosen, detail }
    }

    #[cold]
    fn detail<D: StoredDetail>(&self) -> D {
        D::keep(&self.detail.each_ref().map(|byte| byte.load(Relaxed)))
    }

    pub fn set_hashing(&self, hashing: &FilterHashing<impl Scheme>) {
        self.seed.iter().zip(hashing.seed.0).for_each(|(word, value)| word.store(value, Relaxed));
        self.detail
            .iter()
            .zip(hashing.detail())
            .for_each(|(byte, value)| byte.store(value, Relaxed));
        self.key_mode.store(hashing.mode as u8, Relaxed);
    }
}

pub struct Atomics<'a, L, G> {
    pub(super) words: &'a [AtomicU32],
    pub(super) published: &'a Published,
    /// That of the filter's image. The words have a lane for each slot, whatever it is.
    pub(super) layout: L,
    pub(super) geometry: G,
}

impl<L: Layout, G> Atomics<'_, L, G> {
    #[inline(always)]
    fn atomic(&self) -> impl TableMut {
        Atomic::new(self.words, &self.published.transit, self.layout.width())
    }
}

impl<L: Layout, G: Geometry> Storage for Atomics<'_, L, G> {
    type Geometry = G;

    #[inline(always)]
    fn table(&self) -> impl Table {
        self.atomic()
    }

    #[inline(always)]
    fn geometry(&self) -> impl Borrow<G> {
        &self.geometry
    }

    fn layout(&self) -> (u32, bool) {
        self.layout.describe()
    }

    /// Packs a few buckets at a time into a small image.
    fn export<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        const RUN: u32 = 16;
        let (table, buckets, (bits, compact)) =
            (self.table(), self.geometry.buckets(), self.layout());
        for start in (0..buckets).step_by(RUN as usize) {
            let (mut image, len) = ([0; HEADER_LEN + 16 * RUN as usize], RUN.min(buckets - start));
            for bucket in 0..len {
                let residents = table.bucket(start + bucket);
                table::in_image_mut(&mut image, &self.layout).swap_all(
                    bucket,
                    [EMPTY; SLOTS],
                    residents,
                );
            }
            let nibbles = len * (bits - u32::from(compact));
            sink(image.get(HEADER_LEN..HEADER_LEN + nibbles as usize / 2).unwrap_or_default())?;
        }
        Ok(())
    }
}

impl<L: Layout, G: Geometry> StorageMut for Atomics<'_, L, G> {
    #[inline(always)]
    fn open(&mut self) -> (impl TableMut, impl Borrow<G>) {
        (self.atomic(), &self.geometry)
    }

    fn import(&mut self, image: &[u8]) {
        let (source, mut table) = (table::in_image(image, &self.layout), self.atomic());
        for bucket in 0..self.geometry.buckets() {
            table.swap_all(bucket, table.bucket(bucket), source.bucket(bucket));
        }
    }

    fn clear(&mut self) {
        self.words.iter().for_each(|word| word.store(0, Relaxed));
    }

    #[inline(always)]
    fn publish_len(&mut self, len: usize) {
        self.published.len.store(len, Relaxed);
    }

    fn publish_hashing(&mut self, hashing: &FilterHashing<impl Scheme>) {
        self.published.set_hashing(hashing);
    }
}
