//! Our filters as contenders, one key a call or in batches.

use cuckoo_std::{
    Allocate, AnyLayout, AnyScheme, Builder, Filter, FilterMut, Fp16, GrowableFilter, HeapBytes,
    Image, Layout, Params, Scheme, SharedHeapFilter, StorageMut, Writer, Xxh3, keys_for,
};

use crate::measure::{Contender, Sample, measure, one_by_one};
use crate::workload::{BenchKey, Workload};
use crate::{GROWTH, GROWTH_ERROR_RATE};

pub const SINGLE: bool = false;
pub const BATCH: bool = true;

struct Ours<F, const IS_BATCH: bool>(F);

/// The verbs have the same names and shapes on every filter type.
macro_rules! verbs {
    () => {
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
    };
}

impl<K: BenchKey, T: StorageMut, L: Layout, S: Scheme, const IS_BATCH: bool> Contender<K>
    for Ours<Filter<T, L, S>, IS_BATCH>
{
    verbs!();
}

impl<K: BenchKey, const IS_BATCH: bool> Contender<K> for Ours<GrowableFilter, IS_BATCH> {
    verbs!();
}

impl<K: BenchKey, const IS_BATCH: bool> Contender<K> for Ours<Writer<'_, Fp16, Xxh3>, IS_BATCH> {
    verbs!();
}

pub fn params(work: &Workload<impl BenchKey>, bits: u32) -> Params {
    Params { seed: fastrand::u128(..), ..Params::new(work.slots / 4, bits) }
}

pub fn heap<L: Layout, S: Scheme, const IS_BATCH: bool>(
    work: &Workload<impl BenchKey>,
    params: Params,
) -> Sample {
    measure(work, || {
        Ours::<_, IS_BATCH>(Filter::<Image<HeapBytes>, L, S>::allocate(params).unwrap())
    })
}

pub fn fp16<K: BenchKey, const IS_BATCH: bool>(work: &Workload<K>) -> Sample {
    heap::<Fp16, Xxh3, IS_BATCH>(work, params(work, 16))
}

pub fn run_time<const BITS: u32, const COMPACT: bool, const IS_BATCH: bool>(
    work: &Workload<u64>,
) -> Sample {
    heap::<AnyLayout, AnyScheme, IS_BATCH>(work, Params { compact: COMPACT, ..params(work, BITS) })
}

pub fn borrowed<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let params = params(work, 16);
    let mut buffer = HeapBytes::zeroed(params.image_len().unwrap()).unwrap();
    measure(work, || Ours::<_, IS_BATCH>(FilterMut::create(buffer.as_mut(), params).unwrap()))
}

pub fn new_shared(work: &Workload<u64>) -> SharedHeapFilter {
    SharedHeapFilter::new(keys_for(work.slots / 4)).unwrap()
}

pub fn shared<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let mut filter = None;
    measure(work, || Ours::<_, IS_BATCH>(filter.insert(new_shared(work)).try_writer().unwrap()))
}

pub fn grown<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let builder = Builder::new(work.keys.len() / GROWTH).error_rate(GROWTH_ERROR_RATE);
    measure(work, || Ours::<_, IS_BATCH>(builder.build_growable().unwrap()))
}
