//! The core, through its public interface. One binary, so that it is linked once.

#![cfg(not(loom))]

mod classic;
mod full_table;
mod golden;
mod images;
mod iterators;
mod keys;
mod kinds;
mod model;
mod paged;
mod patches;
mod placing;
mod shared;
mod sizes;
mod spelling;
mod statistics;
mod window;

use cuckoo_core::{BufferFilter, Params};

type VecFilter = BufferFilter<Vec<u8>>;

fn filter(params: Params) -> VecFilter {
    BufferFilter::create(vec![0; params.image_len().unwrap()], params).unwrap()
}

/// Every width, plain and compact.
fn every_layout(buckets: usize) -> impl Iterator<Item = Params> {
    (8..=32).flat_map(move |bits| {
        [false, true].map(|compact| Params { compact, ..Params::new(buckets, bits) })
    })
}

/// Inserts keys up to the first FULL, and returns the load.
fn fill(filter: &mut VecFilter, keys: impl IntoIterator<Item: cuckoo_core::Key>) -> f64 {
    assert!(keys.into_iter().any(|key| filter.insert(key).is_err()), "too few keys to fill it");
    filter.load_factor()
}
