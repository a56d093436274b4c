//! The peers as contenders, each through its fastest calls.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use crate::GROWTH;
use crate::measure::{Contender, Sample, measure, one_by_one};
use crate::workload::{BenchKey, OneShotXxh3, Workload};

type BuildXxh3 = BuildHasherDefault<OneShotXxh3>;
type Autoscale<K> = autoscale_cuckoo_filter::CuckooFilter<K, OneShotXxh3>;
pub type Atomic = atomic_cuckoo_filter::CuckooFilter<OneShotXxh3>;

/// A filter and its calls.
struct Calls<F, I, C, R, B> {
    filter: F,
    insert: I,
    contains: C,
    remove: R,
    bytes: B,
}

fn calls<K: BenchKey, F>(
    filter: F,
    insert: impl Fn(&mut F, &K) -> bool,
    contains: impl Fn(&F, &K) -> bool,
    remove: impl Fn(&mut F, &K) -> bool,
    bytes: impl Fn(&F) -> usize,
) -> impl Contender<K> {
    let contains = move |filter: &F, keys: &[K], results: &mut [bool]| {
        one_by_one(keys, results, |key| contains(filter, key));
    };
    Calls { filter, insert, contains, remove, bytes }
}

impl<K, F, I, C, R, B> Contender<K> for Calls<F, I, C, R, B>
where
    I: Fn(&mut F, &K) -> bool,
    C: Fn(&F, &[K], &mut [bool]),
    R: Fn(&mut F, &K) -> bool,
    B: Fn(&F) -> usize,
{
    #[inline(never)]
    fn insert(&mut self, keys: &[K], results: &mut [bool]) {
        one_by_one(keys, results, |key| (self.insert)(&mut self.filter, key));
    }

    #[inline(never)]
    fn contains(&self, keys: &[K], results: &mut [bool]) {
        (self.contains)(&self.filter, keys, results);
    }

    #[inline(never)]
    fn remove(&mut self, keys: &[K], results: &mut [bool]) {
        one_by_one(keys, results, |key| (self.remove)(&mut self.filter, key));
    }

    fn bytes(&self) -> usize {
        (self.bytes)(&self.filter)
    }
}

/// The first size and the error rate of a filter that can grow. It gives its first table half of
/// the rate, so one that will not grow is asked for twice ours.
fn start<const GROWN: bool>(work: &Workload<impl BenchKey>) -> (usize, f64) {
    if GROWN { (work.keys.len() / GROWTH, work.rate) } else { (work.slots, 2.0 * work.rate) }
}

pub fn cuckoofilter<K: BenchKey>(work: &Workload<K>) -> Sample {
    measure(work, || {
        calls(
            cuckoofilter::CuckooFilter::<OneShotXxh3>::with_capacity(work.slots),
            |filter, key: &K| filter.add(key).is_ok(),
            |filter, key| filter.contains(key),
            |filter, key| filter.delete(key),
            |filter| filter.memory_usage(),
        )
    })
}

/// It is the one peer with a batch lookup, which `IS_BATCH` selects.
pub fn autoscale<K: BenchKey, const GROWN: bool, const IS_BATCH: bool>(
    work: &Workload<K>,
) -> Sample {
    let (capacity, rate) = start::<GROWN>(work);
    let builder =
        autoscale_cuckoo_filter::CuckooFilterBuilder::new().hasher(OneShotXxh3::default());
    measure(work, || Calls {
        filter: builder.initial_capacity(capacity).false_positive_probability(rate).finish::<K>(),
        insert: |filter: &mut Autoscale<K>, key: &K| {
            filter.add(key);
            true
        },
        contains: |filter: &Autoscale<K>, keys: &[K], results: &mut [bool]| {
            if IS_BATCH {
                filter.contains_batch_into::<K, K>(keys, results);
            } else {
                one_by_one(keys, results, |key| filter.contains(key));
            }
        },
        remove: |filter: &mut Autoscale<K>, key: &K| filter.remove(key),
        bytes: |filter: &Autoscale<K>| filter.bytes(),
    })
}

pub fn scalable<K: BenchKey, const GROWN: bool>(work: &Workload<K>) -> Sample {
    let (capacity, rate) = start::<GROWN>(work);
    let builder =
        scalable_cuckoo_filter::ScalableCuckooFilterBuilder::new().hasher(OneShotXxh3::default());
    measure(work, || {
        calls(
            builder.initial_capacity(capacity).false_positive_probability(rate).finish::<K>(),
            |filter, key: &K| {
                filter.insert(key);
                true
            },
            |filter, key| filter.contains(key),
            |filter, key| filter.remove(key),
            |filter| filter.bits() as usize / 8,
        )
    })
}

/// Its widths are powers of two.
fn atomic_bits(work: &Workload<impl BenchKey>) -> usize {
    ((8.0 / work.rate).log2().ceil() as usize).next_power_of_two()
}

pub fn new_atomic(work: &Workload<impl BenchKey>) -> Atomic {
    let builder = atomic_cuckoo_filter::CuckooFilterBuilder::default();
    builder.capacity(work.slots).fingerprint_size(atomic_bits(work)).build().unwrap()
}

pub fn atomic<K: BenchKey>(work: &Workload<K>) -> Sample {
    measure(work, || {
        calls(
            new_atomic(work),
            |filter, key: &K| filter.insert(key).is_ok(),
            |filter, key| filter.contains(key),
            |filter, key| filter.remove(key),
            |filter| filter.capacity() * atomic_bits(work) / 8,
        )
    })
}

pub fn qfilter<K: BenchKey, const GROWN: bool>(work: &Workload<K>) -> Sample {
    let len = work.keys.len() as u64;
    let first = len / GROWTH as u64;
    // It may grow as far as our growable filter may.
    let (first, most) = if GROWN { (first, first << 14) } else { (len, len) };
    measure(work, || {
        calls(
            qfilter::Filter::new_resizeable_with_hasher(first, most, work.rate, BuildXxh3::new())
                .unwrap(),
            |filter, key: &K| filter.insert_duplicated(key).is_ok(),
            |filter, key| filter.contains(key),
            |filter, key| filter.remove(key),
            |filter| filter.memory_usage(),
        )
    })
}

pub fn hash_set(work: &Workload<u64>) -> Sample {
    measure(work, || {
        calls(
            HashSet::with_capacity_and_hasher(work.keys.len(), BuildXxh3::new()),
            |set, &key: &u64| set.insert(key),
            |set, key| set.contains(key),
            |set, key| set.remove(key),
            // Seven in eight of its slots can be used, and each has a control byte.
            |set| set.capacity() / 7 * 8 * (size_of::<u64>() + 1),
        )
    })
}

pub fn fastbloom(work: &Workload<u64>) -> Sample {
    let builder = fastbloom::BloomFilter::with_false_pos(work.rate).hasher(BuildXxh3::new());
    measure(work, || builder.expected_items(work.keys.len()))
}

impl Contender<u64> for fastbloom::BloomFilter<BuildXxh3> {
    const CAN_REMOVE: bool = false;

    fn insert(&mut self, keys: &[u64], results: &mut [bool]) {
        one_by_one(keys, results, |key| {
            self.insert(key);
            true
        });
    }

    fn contains(&self, keys: &[u64], results: &mut [bool]) {
        one_by_one(keys, results, |key| self.contains(key));
    }

    fn remove(&mut self, _: &[u64], results: &mut [bool]) {
        results.fill(false);
    }

    fn bytes(&self) -> usize {
        self.num_bits() / 8
    }
}
