//! Batches, against the model and against single calls.

use arbitrary::{Arbitrary, Unstructured};
use cuckoo_std::HeapFilter;

use crate::image_of;
use crate::input::{self, Keys};
use crate::model::Model;

#[derive(Arbitrary, Debug)]
enum Op {
    Insert(Keys),
    Contains(Keys),
    Remove { from: u8, len: u8 },
    RemoveAbsent(Keys),
}

/// Batches report every key, in order, and a refused key leaves no trace. Returns the final image,
/// which must not depend on the instruction set.
pub fn batch(bytes: &[u8]) -> Vec<u8> {
    let mut input = Unstructured::new(bytes);
    let mut filter: HeapFilter = HeapFilter::from_params(input::params(&mut input)).unwrap();
    // Most of a batch is refused once the table is full, and long chains show nothing new. From a
    // limit of 32 on, a batch plans its first kicks.
    filter.set_kick_limit((input::next::<u8>(&mut input) % 128).into());
    let mut model = Model::default();

    for op in input::rest(input) {
        match op {
            Op::Insert(keys) => {
                let (keys, before) = (keys.into_vec(), filter.clone());
                let accepted = reports(keys.len(), |each| {
                    filter.insert_many(&keys, |i, result| each(i, result.is_ok()))
                });
                assert!(accepted.contains(&true) || filter == before);
                model.keys.extend(
                    keys.into_iter().zip(accepted).filter_map(|(key, ok)| ok.then_some(key)),
                );
            }
            Op::Contains(keys) => {
                let keys = keys.into_vec();
                let found = reports(keys.len(), |each| filter.contains_many(&keys, each));
                assert!(keys.iter().map(|key| filter.contains(key)).eq(found));
            }
            Op::Remove { from, len } => {
                let keys = model.take(from, len);
                let removed = reports(keys.len(), |each| filter.remove_many(&keys, each));
                assert!(!removed.contains(&false));
            }
            Op::RemoveAbsent(keys) => {
                let mut keys = keys.into_vec();
                keys.retain(|key| !filter.contains(key));
                let removed = reports(keys.len(), |each| filter.remove_many(&keys, each));
                assert!(!removed.contains(&true));
            }
        }
        model.check(&filter);
    }
    image_of(&filter)
}

/// Collects what a batch of `len` keys reports, and checks the order and the count.
pub fn reports(len: usize, run: impl FnOnce(&mut dyn FnMut(usize, bool)) -> usize) -> Vec<bool> {
    let mut results = Vec::new();
    let successes = run(&mut |i, result| {
        assert_eq!(i, results.len());
        results.push(result);
    });
    assert_eq!(results.len(), len);
    assert_eq!(successes, results.iter().filter(|&&result| result).count());
    results
}
