//! Measures load, sizing and bits per key. Name the parts to run: `load`, `sizing`, `widths`,
//! `paper` or `billion`. Without a name, all but `billion` run.

use std::ops::Range;

use cuckoo_std::{Builder, HeapFilter, Params};

/// Passes the keys to `work` in batches, until it returns `false`.
fn in_batches(keys: Range<u64>, size: usize, mut work: impl FnMut(&[u64]) -> bool) {
    let mut batch = Vec::new();
    for start in keys.clone().step_by(size) {
        batch.clear();
        batch.extend(start..keys.end.min(start + size as u64));
        if !work(&batch) {
            return;
        }
    }
}

/// Inserts `keys`, in batches, and says whether all fitted.
fn insert(filter: &mut HeapFilter, keys: Range<u64>) -> bool {
    let len = filter.len() + keys.clone().count();
    in_batches(keys, 4096, |batch| filter.insert_many(batch, |_, _| {}) == batch.len());
    filter.len() == len
}

/// A filter at its first FULL, and the number of keys before that.
fn first_full(params: Params) -> (HeapFilter, usize) {
    let mut filter: HeapFilter = HeapFilter::from_params(params).unwrap();
    let mut len = 0;
    let batch_size = (params.buckets / 1024).clamp(1, 4096);
    in_batches(0..u64::MAX, batch_size, |batch| {
        let mut refused = None;
        filter.insert_many(batch, |i, result| refused = refused.or(result.err().map(|_| i)));
        len += refused.unwrap_or(batch.len());
        refused.is_none()
    });
    (filter, len)
}

/// The share of `keys` for which the filter answers MAYBE.
fn hit_rate(filter: &HeapFilter, keys: Range<u64>) -> f64 {
    let mut hits = 0;
    in_batches(keys.clone(), 4096, |batch| {
        hits += filter.contains_many(batch, |_, _| {});
        true
    });
    hits as f64 / keys.count() as f64
}

fn error_rate(filter: &HeapFilter, queries: u64) -> f64 {
    hit_rate(filter, 1 << 62..(1 << 62) + queries)
}

fn bits_per_key(filter: &HeapFilter, len: usize) -> f64 {
    filter.params().image_len().unwrap() as f64 * 8.0 / len as f64
}

fn load() {
    println!("| slots | seeds | 8 bits | 13 bits | 16 bits |\n| --- | --: | --: | --: | --: |");
    for (log_slots, seeds) in [(12, 201), (16, 51), (20, 11), (24, 5), (26, 5)] {
        let [narrow, default, wide] = [8, 13, 16].map(|bits| {
            let params = |seed| Params { seed, ..Params::new(1 << (log_slots - 2), bits) };
            let mut lens: Vec<usize> = (0..seeds).map(|seed| first_full(params(seed)).1).collect();
            lens.sort_unstable();
            100.0 * lens[lens.len() / 2] as f64 / (1 << log_slots) as f64
        });
        println!("| 2^{log_slots} | {seeds} | {narrow:.2}% | {default:.2}% | {wide:.2}% |");
    }
}

fn sizing() {
    println!("| keys | seeds | failures, 8 bits | 13 bits |\n| --: | --: | --: | --: |");
    for (buckets, seeds) in
        [10, 14, 20, 32, 64, 128, 256].map(|n| (n, 1_000_000)).into_iter().chain([(1024, 300_000)])
    {
        // The most keys that a size is promised to hold are the hardest case for it.
        let keys = cuckoo_std::keys_for(buckets);
        let [narrow, default] = [0.03, 0.001].map(|rate| {
            let build = |seed| Builder::new(keys).error_rate(rate).seed(seed).build().unwrap();
            // Neighbouring seeds would give related hashes for these neighbouring keys.
            let mut rng = fastrand::Rng::with_seed(0);
            (0..seeds).filter(|_| !insert(&mut build(rng.u128(..)), 0..keys as u64)).count()
        });
        println!("| {keys} | {seeds} | {narrow} | {default} |");
    }
}

fn widths() {
    const KEYS: usize = 1_000_000;
    println!(
        "| bits | queries | error | plain | compact | Bloom |\n| --: | --: | --: | --: | --: | --: |"
    );
    for bits in (8..=18).chain([20, 22, 24]) {
        let [plain, compact] = [false, true].map(|compact| {
            let params = Params { compact, ..Params::new(cuckoo_std::buckets_for(KEYS), bits) };
            let mut filter = HeapFilter::from_params(params).unwrap();
            assert!(insert(&mut filter, 0..KEYS as u64));
            filter
        });
        let queries = if bits < 20 { 20_000_000 } else { 400_000_000 };
        let error = error_rate(&compact, queries);
        let bloom = -error.log2() / 2f64.ln();
        let [plain, compact] = [plain, compact].map(|filter| bits_per_key(&filter, KEYS));
        println!(
            "| {bits} | {}M | {error:.2e} | {plain:.2} | {compact:.2} | {bloom:.2} |",
            queries / 1_000_000
        );
    }
}

/// Table 3 of Fan, Andersen, Kaminsky and Mitzenmacher (2014): 192 MiB, filled to the first FULL.
fn paper() {
    println!("| layout | keys | bits/key | error |\n| --- | --: | --: | --: |");
    for (name, bits, compact) in [("12 bits", 12, false), ("13 bits, compact", 13, true)] {
        let (filter, len) = first_full(Params { compact, ..Params::new(1 << 25, bits) });
        assert_eq!(filter.table().len(), 192 << 20);
        let (size, error) = (bits_per_key(&filter, len), 100.0 * error_rate(&filter, 10_000_000));
        println!("| {name} | {:.2}M | {size:.2} | {error:.3}% |", len as f64 / 1e6);
    }
}

fn billion() {
    const KEYS: u64 = 1_000_000_000;
    let params = Builder::new(KEYS as usize).seed(1).params().unwrap();
    let mut filter = HeapFilter::from_params(params).unwrap();
    assert!(insert(&mut filter, 0..KEYS) && hit_rate(&filter, 0..KEYS) == 1.0);
    let (measured, formula) = (error_rate(&filter, 100_000_000), filter.false_positive_rate());
    println!(
        "load {:.4}, error {measured:.3e}, by the formula {formula:.3e}",
        filter.load_factor()
    );
    for start in (KEYS..).step_by(4096) {
        if !insert(&mut filter, start..start + 4096) {
            return println!("load at the first FULL {:.4}", filter.load_factor());
        }
    }
}

fn main() {
    let mut names: Vec<String> =
        std::env::args().skip(1).filter(|name| name != "--bench").collect();
    if names.is_empty() {
        names = ["load", "sizing", "widths", "paper"].map(String::from).into();
    }
    for name in names {
        match &*name {
            "load" => load(),
            "sizing" => sizing(),
            "widths" => widths(),
            "paper" => paper(),
            "billion" => billion(),
            _ => panic!("no part is called {name}"),
        }
        println!();
    }
}
