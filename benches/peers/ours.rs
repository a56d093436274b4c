//! Our filters as contenders, one key a call or in batches.

use cuckoo_std::{
    AnyLayout, AnyScheme, Builder, FilterMut, Fp16, GrowableFilter, HeapFilter, Layout, Params,
    Scheme, SharedHeapFilter, Writer, Xxh3, keys_for,
};

use crate::GROWTH;
use crate::measure::{Contender, Sample, measure, one_by_one};
use crate::workload::{BenchKey, Workload};

pub const SINGLE: bool = false;
pub const BATCH: bool = true;

struct Ours<F, const IS_BATCH: bool>(F);

/// The verbs have the same names and shapes on every filter type.
macro_rules! contenders {
    ($([$($generics:tt)*] $filter:ty;)+) => {$(
        impl<K: BenchKey, const IS_BATCH: bool, $($generics)*> Contender<K> for Ours<$filter, IS_BATCH> {
            #[inline(never)]
            fn insert(&mut self, keys: &[K], results: &mut [bool]) {
                let filter = &mut self.0;
                if IS_BATCH {
                    filter.insert_many(keys, |i, result| results[i] = result.is_ok());
                } else {
                    one_by_one(keys, results, |key| filter.insert(key).is_ok());
                }
            }

            #[inline(never)]
            fn contains(&self, keys: &[K], results: &mut [bool]) {
                if IS_BATCH {
                    self.0.contains_many(keys, |i, found| results[i] = found);
                } else {
                    one_by_one(keys, results, |key| self.0.contains(key));
                }
            }

            #[inline(never)]
            fn remove(&mut self, keys: &[K], results: &mut [bool]) {
                let filter = &mut self.0;
                if IS_BATCH {
                    filter.remove_many(keys, |i, removed| results[i] = removed);
                } else {
                    one_by_one(keys, results, |key| filter.remove(key));
                }
            }

            fn bytes(&self) -> usize {
                self.0.params().image_len().unwrap()
            }
        }
    )+};
}

contenders! {
    [L: Layout, S: Scheme] HeapFilter<L, S>;
    [] FilterMut<'_>;
    [] GrowableFilter;
    [] Writer<'_, AnyLayout, AnyScheme>;
}

/// What a user gets who gives a number of keys and an error rate.
pub fn default<K: BenchKey, const IS_BATCH: bool>(work: &Workload<K>) -> Sample {
    measure(work, || Ours::<_, IS_BATCH>(HeapFilter::new(work.keys.len(), work.rate).unwrap()))
}

/// The same through iterators.
pub fn iterating(work: &Workload<u64>) -> Sample {
    measure(work, || Iterating(HeapFilter::new(work.keys.len(), work.rate).unwrap()))
}

struct Iterating(HeapFilter);

impl Contender<u64> for Iterating {
    const CAN_REMOVE: bool = false;

    fn insert(&mut self, keys: &[u64], results: &mut [bool]) {
        results.fill(self.0.extend(keys.iter().copied()).is_ok());
    }

    fn contains(&self, keys: &[u64], results: &mut [bool]) {
        for ((_, found), result) in self.0.answers(keys.iter().copied()).zip(results) {
            *result = found;
        }
    }

    fn remove(&mut self, _: &[u64], results: &mut [bool]) {
        results.fill(false);
    }

    fn bytes(&self) -> usize {
        self.0.params().image_len().unwrap()
    }
}

pub fn params(work: &Workload<impl BenchKey>, bits: u32) -> Params {
    Params { seed: fastrand::u128(..), ..Params::new(work.slots / 4, bits) }
}

pub fn heap<L: Layout, S: Scheme, const IS_BATCH: bool>(
    work: &Workload<impl BenchKey>,
    params: Params,
) -> Sample {
    measure(work, || Ours::<_, IS_BATCH>(HeapFilter::<L, S>::from_params(params).unwrap()))
}

pub fn fp16<K: BenchKey, const IS_BATCH: bool>(work: &Workload<K>) -> Sample {
    heap::<Fp16, Xxh3, IS_BATCH>(work, params(work, 16))
}

pub fn run_time<const BITS: u32, const COMPACT: bool, const IS_BATCH: bool>(
    work: &Workload<u64>,
) -> Sample {
    heap::<AnyLayout, AnyScheme, IS_BATCH>(work, Params { compact: COMPACT, ..params(work, BITS) })
}

/// Memory that gets huge pages, as that of a heap filter does.
pub fn buffer(params: Params) -> Vec<u8> {
    <HeapFilter>::from_params(params).unwrap().into_image()
}

pub fn borrowed<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let params = params(work, 16);
    let mut buffer = buffer(params);
    measure(work, || Ours::<_, IS_BATCH>(FilterMut::create(&mut buffer, params).unwrap()))
}

pub fn new_shared(work: &Workload<u64>) -> SharedHeapFilter {
    SharedHeapFilter::new(keys_for(work.slots / 4)).unwrap()
}

pub fn shared<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let mut filter = None;
    measure(work, || Ours::<_, IS_BATCH>(filter.insert(new_shared(work)).try_writer().unwrap()))
}

pub fn grown<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let builder = Builder::new(work.keys.len() / GROWTH).error_rate(work.rate);
    measure(work, || Ours::<_, IS_BATCH>(builder.build_growable().unwrap()))
}
