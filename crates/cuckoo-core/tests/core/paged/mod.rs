//! An image a little at a time.

mod chunks;
#[cfg(all(feature = "embedded-storage", feature = "embedded-storage-async"))]
mod flash;
mod lookups;
mod trailer;

use cuckoo_core::{HasherId, Params, Placement};

use crate::{every_layout, filter};

/// Every layout and placement.
fn every_shape() -> impl Iterator<Item = Params> {
    let placement = Placement::Growing { doublings: 2, doublings_left: 1 };
    let growing = [false, true].map(|compact| Params { placement, compact, ..Params::new(40, 13) });
    let placement = Placement::Grown { doublings: 2, shed: 1 };
    let grown = Params { placement, ..Params::new(40, 12) };
    let keyed = Params { hasher: HasherId::SipHash, seed: 7 << 70, ..Params::new(2, 9) };
    every_layout(38).chain(growing).chain([grown, keyed, Params::classic(32), Params::classic(1)])
}

/// The image of a filter that has the integers from 0 up to its first FULL.
fn full_image(params: Params) -> Vec<u8> {
    let mut filter = filter(params);
    crate::fill(&mut filter, 0u32..);
    filter.seal().to_vec()
}

#[test]
fn random_changes_to_an_image_get_the_same_verdict_and_answers_as_in_memory() {
    let images: Vec<_> = every_shape().map(full_image).collect();
    cuckoo_model::for_random_inputs(1000, |bytes| {
        let Some((&[which, changes], rest)) = bytes.split_first_chunk() else { return };
        let mut input =
            [&rest[..rest.len().min(2)], &images[usize::from(which) % images.len()]].concat();
        for change in rest.chunks_exact(2).skip(1).take(usize::from(changes % 4)) {
            let place = usize::from(change[0]) % input.len();
            input[place] ^= 1 << (change[1] % 8);
        }
        cuckoo_model::paged(&input);
    });
}
