//! Our filters beside the peers, as one table. `docs/performance.md` describes the method.

mod busy;
#[allow(unsafe_code)]
mod c_abi;
mod measure;
mod ours;
mod table;
mod theirs;
mod workload;

use cuckoo_std::{Classic, Fp8, Params, Xxh3};

use ours::{BATCH, SINGLE};
use table::Role::{Baseline, Context, Ours};
use table::{Entry, Run, race};
use workload::{BenchKey, Text};

/// How many times their first capacity the growing filters are given.
const GROWTH: usize = 100;

/// The error rate of 16-bit fingerprints.
const RATE_16: f64 = 0.000125;

/// Sizes as a power of two of slots, each with its number of rounds.
const SMALL_AND_LARGE: &[(u32, usize)] = &[(12, 1001), (24, 3)];

fn main() {
    table::print_header();

    for (name, rate) in [("1%", 0.01), ("0.1%", 0.001), ("0.01%", 0.0001), ("1e-6", 1e-6)] {
        let mut entries = against_peers(ours::default::<u64, SINGLE>, ours::default::<u64, BATCH>);
        entries.insert(2, ("ours, iterators", Ours, ours::iterating));
        race(&format!("default at {name}"), rate, &[(12, 1001), (20, 7), (25, 1)], &entries);
    }

    let mut entries = against_peers(ours::fp16::<u64, SINGLE>, ours::fp16::<u64, BATCH>);
    entries.push(("fastbloom", Context, theirs::fastbloom));
    entries.push(("HashSet", Context, theirs::hash_set));
    race("16 bits", RATE_16, &[(12, 1001), (20, 7), (25, 1)], &entries);

    let entries = against_peers(ours::default::<Text, SINGLE>, ours::default::<Text, BATCH>);
    race("string keys", 0.001, &[(12, 1001), (22, 3)], &entries);

    race::<u64>(
        "8 bits",
        0.03,
        SMALL_AND_LARGE,
        &[
            ("ours", Ours, |work| ours::heap::<Fp8, Xxh3, SINGLE>(work, ours::params(work, 8))),
            ("ours, batch", Ours, |work| {
                ours::heap::<Fp8, Xxh3, BATCH>(work, ours::params(work, 8))
            }),
            ("ours, classic", Ours, |work| {
                ours::heap::<Fp8, Classic, SINGLE>(work, Params::classic(work.slots / 4))
            }),
            ("cuckoofilter", Baseline, theirs::cuckoofilter),
        ],
    );

    race("run time", RATE_16, SMALL_AND_LARGE, &run_time::<SINGLE>());
    race("run time, batch", RATE_16, SMALL_AND_LARGE, &run_time::<BATCH>());

    race::<u64>(
        "shared",
        RATE_16,
        SMALL_AND_LARGE,
        &[
            ("ours", Ours, ours::shared::<SINGLE>),
            ("ours, batch", Ours, ours::shared::<BATCH>),
            ("atomic-cuckoo-filter", Baseline, theirs::atomic),
        ],
    );

    race::<u64>(
        "busy writer",
        RATE_16,
        &[(12, 21), (24, 3)],
        &[
            ("ours", Ours, busy::ours::<SINGLE>),
            ("ours, batch", Ours, busy::ours::<BATCH>),
            ("atomic-cuckoo-filter", Baseline, busy::atomic),
        ],
    );

    race::<u64>(
        "grown 100-fold",
        0.001,
        &[(16, 51), (23, 1)],
        &[
            ("ours", Ours, ours::grown::<SINGLE>),
            ("ours, batch", Ours, ours::grown::<BATCH>),
            ("autoscale_cuckoo_filter", Baseline, theirs::autoscale::<u64, true, SINGLE>),
            ("scalable_cuckoo_filter", Baseline, theirs::scalable::<u64, true>),
            ("qfilter", Baseline, theirs::qfilter::<u64, true>),
        ],
    );
}

fn against_peers<K: BenchKey>(single: Run<K>, batch: Run<K>) -> Vec<Entry<K>> {
    vec![
        ("ours", Ours, single),
        ("ours, batch", Ours, batch),
        ("autoscale_cuckoo_filter", Baseline, theirs::autoscale::<K, false, SINGLE>),
        ("autoscale_cuckoo_filter, batch", Baseline, theirs::autoscale::<K, false, BATCH>),
        ("scalable_cuckoo_filter", Baseline, theirs::scalable::<K, false>),
        ("atomic-cuckoo-filter", Baseline, theirs::atomic),
        ("qfilter", Baseline, theirs::qfilter::<K, false>),
    ]
}

/// Our other ways to hold a table, against the compile-time one.
fn run_time<const IS_BATCH: bool>() -> Vec<Entry<u64>> {
    vec![
        ("Fp16", Baseline, ours::fp16::<u64, IS_BATCH>),
        ("16 bits", Ours, ours::run_time::<16, false, IS_BATCH>),
        ("13 bits", Ours, ours::run_time::<13, false, IS_BATCH>),
        ("17 bits", Ours, ours::run_time::<17, false, IS_BATCH>),
        ("13 bits, compact", Ours, ours::run_time::<13, true, IS_BATCH>),
        ("17 bits, compact", Ours, ours::run_time::<17, true, IS_BATCH>),
        ("borrowed image", Ours, ours::borrowed::<IS_BATCH>),
        ("C ABI", Ours, c_abi::fp16::<IS_BATCH>),
    ]
}
