//! Criterion benchmarks of each operation, in time per key.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use cuckoo_std::{Fp16, HeapFilter, Params, Xxh3};

type Filter = HeapFilter<Fp16, Xxh3>;

fn keys(range: std::ops::Range<usize>) -> Vec<u64> {
    range.map(|key| key as u64).collect()
}

fn filled(slots: usize, keys: &[u64]) -> Filter {
    let mut filter = Filter::from_params(Params::new(slots / 4, 16)).unwrap();
    filter.insert_many(keys, |_, result| result.unwrap());
    filter
}

/// Times `work`, which handles `keys` keys, on a new copy of `filter` each time.
fn bench(
    criterion: &mut Criterion,
    name: &str,
    filter: &Filter,
    keys: usize,
    work: impl Fn(&mut Filter),
) {
    let mut group = criterion.benchmark_group(format!("2^{} slots", filter.slots().ilog2()));
    group.throughput(Throughput::Elements(keys as u64)).sample_size(10);
    group.bench_function(name, |bencher| {
        bencher.iter_batched_ref(|| filter.clone(), &work, BatchSize::PerIteration);
    });
}

fn operations(c: &mut Criterion, slots: usize) {
    let len = slots * 94 / 100;
    let stored = keys(0..len);
    let (empty, full) = (filled(slots, &[]), filled(slots, &stored));
    // Half of these are stored, in an order that the branch predictor cannot learn.
    let queries: Vec<u64> = (0..len).map(|_| fastrand::u64(..2 * len as u64)).collect();

    bench(c, "insert", &empty, len, |f| stored.iter().for_each(|key| f.insert(key).unwrap()));
    bench(c, "insert_many", &empty, len, |f| assert_eq!(f.insert_many(&stored, |_, _| {}), len));
    bench(c, "contains", &full, len, |f| {
        _ = black_box(queries.iter().filter(|key| f.contains(key)).count())
    });
    bench(c, "contains_many", &full, len, |f| _ = black_box(f.contains_many(&queries, |_, _| {})));
    bench(c, "remove", &full, len, |f| assert!(stored.iter().all(|key| f.remove(key))));
    bench(c, "remove_many", &full, len, |f| assert_eq!(f.remove_many(&stored, |_, _| {}), len));

    let fill_up = |f: &mut Filter| (len as u64..).take_while(|key| f.insert(key).is_ok()).count();
    bench(c, "94% to FULL", &full, fill_up(&mut full.clone()), |f| _ = fill_up(f));

    let (busy, turns) = (slots as u64 * 95 / 100, slots as u64 / 4);
    let churn = |f: &mut Filter, keys: std::ops::Range<u64>| {
        keys.for_each(|key| assert!(f.remove(key) && f.insert(key + busy).is_ok()));
    };
    // Every key is replaced once beforehand, so that the state is steady.
    let mut steady = filled(slots, &keys(0..busy as usize));
    churn(&mut steady, 0..busy);
    bench(c, "churn at 95%", &steady, turns as usize, |f| churn(f, busy..busy + turns));

    let (one, other) = stored.split_at(len / 2);
    let other_filter = filled(slots, other);
    bench(c, "merge", &filled(slots, one), other.len(), |f| f.merge(&other_filter).unwrap());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("filter");
    full.save(&path).unwrap();
    bench(c, "save", &full, len, |f| f.save(&path).unwrap());
    bench(c, "load", &empty, len, |_| assert_eq!(HeapFilter::load(&path).unwrap().len(), len));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for slots in [1 << 12, 1 << 24] {
        operations(&mut criterion, slots);
    }
    criterion.final_summary();
}
