//! One face for every type of filter.

use cuckoo_std::{
    BufferFilter, CuckooFilter, FilterRef, FixedLayout, FixedScheme, Full, GrowableFilter,
    HeapFilter, Layout, Scheme, Spot, Writer, WriterGuard,
};

use crate::input::AnyKey;

/// A filter that can be looked at.
pub trait Specimen: std::fmt::Debug {
    /// Its image.
    fn image(&self) -> Vec<u8>;
    /// Its `len`, and how many slots are in use.
    fn lens(&self) -> [usize; 2];
    /// Its `locate`, `contains` and `count` for a key.
    fn probe(&self, key: &AnyKey) -> (Spot, bool, usize);
}

/// A filter of fixed size that can be changed.
pub trait Subject: Specimen {
    fn insert(&mut self, key: &AnyKey) -> Result<(), Full>;
    fn insert_if_absent(&mut self, key: &AnyKey) -> Result<bool, Full>;
    fn remove(&mut self, key: &AnyKey) -> bool;
    fn clear(&mut self);
    fn set_kick_limit(&mut self, limit: u16);
    fn restore(&mut self, image: &[u8]);
}

// The types have these verbs as inherent methods, which take precedence over the traits'.

macro_rules! specimens {
    ($([$($generics:tt)*] $type:ty;)+) => {$(
        impl<$($generics)*> Specimen for $type {
            fn image(&self) -> Vec<u8> {
                let mut image = Vec::new();
                self.write_image(|chunk| std::io::Write::write_all(&mut image, chunk)).unwrap();
                image
            }

            fn lens(&self) -> [usize; 2] {
                [self.len(), self.buckets().flatten().filter(|&slot| slot != 0).count()]
            }

            fn probe(&self, key: &AnyKey) -> (Spot, bool, usize) {
                (self.locate(key), self.contains(key), self.count(key))
            }
        }
    )+};
}

macro_rules! subjects {
    ($([$($generics:tt)*] $type:ty;)+) => {$(
        specimens!([$($generics)*] $type;);

        impl<$($generics)*> Subject for $type {
            fn insert(&mut self, key: &AnyKey) -> Result<(), Full> {
                self.insert(key)
            }

            fn insert_if_absent(&mut self, key: &AnyKey) -> Result<bool, Full> {
                self.insert_if_absent(key)
            }

            fn remove(&mut self, key: &AnyKey) -> bool {
                self.remove(key)
            }

            fn clear(&mut self) {
                self.clear();
            }

            fn set_kick_limit(&mut self, limit: u16) {
                self.set_kick_limit(limit);
            }

            fn restore(&mut self, image: &[u8]) {
                self.restore(image).expect("a filter takes its own image");
            }
        }
    )+};
}

specimens! {
    [L: Layout, S: Scheme] FilterRef<'_, L, S>;
    [] GrowableFilter;
    [L: Layout, S: Scheme] WriterGuard<'_, L, S>;
}

subjects! {
    [const N: usize, L: FixedLayout, S: FixedScheme] CuckooFilter<N, L, S>;
    [B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme] BufferFilter<B, L, S>;
    [L: Layout, S: Scheme] HeapFilter<L, S>;
    [L: Layout, S: Scheme] Writer<'_, L, S>;
}
