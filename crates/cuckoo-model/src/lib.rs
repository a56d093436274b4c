//! The naive model that filters are checked against.
//!
//! Each scenario turns arbitrary bytes into a filter and operations on it, and panics if the filter
//! and the model disagree. The fuzzer feeds it bytes, and so does [`for_random_inputs`].

#![forbid(unsafe_code)]

mod batch;
mod growth;
mod image;
mod input;
mod model;
mod paged;
mod patches;
mod rollback;
mod subject;
mod window;

pub use batch::batch;
pub use crc32fast::hash as crc32;
pub use growth::growth;
pub use image::{image, image_of, repair_checksums};
pub use paged::{paged, paged_answer, verify_in_chunks};
pub use patches::{apply_patch, patch_between, patches, repair_patch_checksums};
pub use rollback::rollback;
pub use subject::Specimen;
pub use window::window;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// The READMEs' Rust snippets are tested here, in a crate that is never packaged without them.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../cuckoo-core/README.md")]
#[doc = include_str!("../../cuckoo-std/README.md")]
struct Readme;

/// Runs a scenario on the same `cases` random inputs each time, and shrinks one that fails.
/// `CUCKOO_MAX_CASES` lowers their number, for an emulator.
pub fn for_random_inputs(cases: u32, scenario: impl Fn(&[u8])) {
    let cases =
        std::env::var("CUCKOO_MAX_CASES").map_or(cases, |most| cases.min(most.parse().unwrap()));
    let rng_seed = RngSeed::Fixed(0x00c0_ffee);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&vec(any::<u8>(), 0..600), |input| {
        scenario(&input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
