//! Times one filter on one workload, and checks every answer.

use std::hint::black_box;
use std::time::Instant;

use crate::workload::{BenchKey, Workload};

/// A filter under test. Each operation writes one result for each key.
pub trait Contender<K> {
    const CAN_REMOVE: bool = true;

    fn insert(&mut self, keys: &[K], results: &mut [bool]);
    fn contains(&self, keys: &[K], results: &mut [bool]);
    fn remove(&mut self, keys: &[K], results: &mut [bool]);
    fn bytes(&self) -> usize;
}

/// One call a key.
#[inline(always)]
pub fn one_by_one<K>(keys: &[K], results: &mut [bool], mut call: impl FnMut(&K) -> bool) {
    for (key, result) in keys.iter().zip(results) {
        *result = call(key);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// Nanoseconds a key for insert, lookup and remove.
    pub times: [Option<f64>; 3],
    pub bits_per_key: f64,
    pub absent_queries: usize,
    pub false_positives: usize,
    /// Keys that were refused, not found or not removed.
    pub failures: usize,
}

impl Sample {
    pub fn grade(&mut self, answers: &[bool], is_stored: &[bool]) {
        for (&found, &stored) in answers.iter().zip(is_stored) {
            self.absent_queries += usize::from(!stored);
            self.false_positives += usize::from(found && !stored);
            self.failures += usize::from(stored && !found);
        }
    }
}

pub fn time<R>(keys: usize, work: impl FnOnce() -> R) -> (Option<f64>, R) {
    let start = Instant::now();
    let result = black_box(work());
    (Some(start.elapsed().as_secs_f64() * 1e9 / keys as f64), result)
}

/// Insertion includes making the filter, because some touch their memory then and others later.
#[inline(never)]
pub fn measure<K: BenchKey, C: Contender<K>>(
    work: &Workload<K>,
    make: impl FnOnce() -> C,
) -> Sample {
    let mut sample = Sample::default();
    let mut results = vec![true; work.keys.len()];
    let failures = |results: &[bool]| results.iter().filter(|&&ok| !ok).count();

    let mut filter;
    (sample.times[0], filter) = time(work.keys.len(), || {
        let mut filter = black_box(make());
        filter.insert(&work.keys, &mut results);
        filter
    });
    sample.failures += failures(&results);
    sample.bits_per_key = filter.bytes() as f64 * 8.0 / work.keys.len() as f64;

    let answers = &mut results[..work.queries.len()];
    (sample.times[1], ()) = time(answers.len(), || filter.contains(&work.queries, answers));
    sample.grade(answers, &work.is_stored);

    if C::CAN_REMOVE {
        let keys = work.keys_to_remove();
        let removed = &mut results[..keys.len()];
        (sample.times[2], ()) = time(keys.len(), || filter.remove(keys, removed));
        sample.failures += failures(removed);
    }
    sample
}
