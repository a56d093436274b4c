//! Runs the entries of a race in turns, and prints their rows.

use fastrand::Rng;

use crate::measure::Sample;
use crate::workload::{BenchKey, Workload};

pub enum Role {
    /// Compared with the fastest baseline in each column.
    Ours,
    Baseline,
    /// Shown, but it cannot remove keys or is no filter.
    Context,
}

pub type Run<K> = fn(&Workload<K>) -> Sample;
pub type Entry<K> = (&'static str, Role, Run<K>);

pub fn print_header() {
    println!("| race | slots | filter | insert | lookup | remove | bits/key | error | failed |");
    println!("| --- | --- | --- | --: | --: | --: | --: | --: | --: |");
}

/// Runs the race at each size, given as a power of two, and with its number of rounds.
///
/// Words on the command line select rows: each must occur in the race, size or filter. Several
/// spellings can be given with `|` between them.
pub fn race<K: BenchKey>(race: &str, rate: f64, sizes: &[(u32, usize)], entries: &[Entry<K>]) {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for &(log_slots, rounds) in sizes {
        let label = |name| format!("| {race} | 2^{log_slots} | {name} |");
        let is_selected =
            |name| words.iter().all(|word| word.split('|').any(|part| label(name).contains(part)));
        let entries: Vec<_> = entries.iter().filter(|(name, ..)| is_selected(*name)).collect();
        if entries.is_empty() {
            continue;
        }

        let mut rng = Rng::with_seed(log_slots.into());
        let mut samples = vec![Vec::new(); entries.len()];
        for _ in 0..rounds {
            let work = Workload::new(1 << log_slots, rate, &mut rng, K::random);
            for ((_, _, run), samples) in entries.iter().zip(&mut samples) {
                samples.push(run(&work));
            }
        }

        let rows: Vec<_> =
            entries.iter().zip(samples.iter().map(|samples| summarize(samples))).collect();
        let baselines = || rows.iter().filter(|((_, role, _), _)| matches!(role, Role::Baseline));
        let best =
            |column: usize| baselines().filter_map(|(_, row)| row.times[column]).reduce(f64::min);
        for &((name, role, _), row) in &rows {
            let is_ours = matches!(role, Role::Ours);
            assert!(!is_ours || row.failures == 0, "{name} gave a wrong answer");
            let [insert, lookup, remove] =
                [0, 1, 2].map(|column| match (row.times[column], best(column)) {
                    (Some(time), Some(best)) if is_ours => {
                        format!("{time:.1} (**{:.2}x**)", best / time)
                    }
                    (Some(time), _) => format!("{time:.1}"),
                    (None, _) => String::new(),
                });
            let Sample { bits_per_key, failures, .. } = row;
            let error = 100.0 * row.false_positives as f64 / row.absent_queries as f64;
            let label = label(name);
            println!(
                "{label} {insert} | {lookup} | {remove} | {bits_per_key:.1} | {error:.4}% | {failures} |"
            );
        }
    }
}

/// Medians of the times and the size, and totals of the counts.
fn summarize(samples: &[Sample]) -> Sample {
    let median = |value: &dyn Fn(&Sample) -> Option<f64>| {
        let mut values: Vec<f64> = samples.iter().filter_map(value).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let total = |count: fn(&Sample) -> usize| samples.iter().map(count).sum();
    Sample {
        times: [0, 1, 2].map(|column| median(&|sample| sample.times[column])),
        bits_per_key: median(&|sample| Some(sample.bits_per_key)).unwrap_or_default(),
        absent_queries: total(|sample| sample.absent_queries),
        false_positives: total(|sample| sample.false_positives),
        failures: total(|sample| sample.failures),
    }
}
