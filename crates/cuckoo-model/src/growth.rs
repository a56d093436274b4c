//! Growth, merging and removal.

use arbitrary::{Arbitrary, Unstructured};
use cuckoo_std::{Error, GrowableFilter, HeapFilter};

use crate::batch::reports;
use crate::image_of;
use crate::input::{self, AnyKey, Keys};
use crate::model::Model;

#[derive(Arbitrary, Debug)]
enum Op {
    Grow(Keys),
    GrowInBatch(Keys),
    Remove { from: u8, len: u8 },
    Double,
    StopGrowing,
    Merge(Keys),
}

/// No growth, merge or removal loses a key, a doubling changes no answer, and a merge or doubling
/// that fails changes nothing.
pub fn growth(bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    let mut filter: HeapFilter = HeapFilter::from_params(input::params(&mut input)).unwrap();
    filter.set_kick_limit(20);
    let mut model = Model::default();

    for op in input::rest(input) {
        let before = filter.clone();
        match op {
            Op::Grow(keys) => grow(&mut filter, &mut model, keys, |growable, keys| {
                keys.iter().map(|key| growable.insert(key).is_ok()).collect()
            }),
            Op::GrowInBatch(keys) => grow(&mut filter, &mut model, keys, |growable, keys| {
                reports(keys.len(), |each| growable.insert_many(keys, |i, ok| each(i, ok.is_ok())))
            }),
            Op::Remove { from, len } => {
                model.take(from, len).iter().for_each(|key| assert!(filter.remove(key)));
            }
            Op::Double => grow(&mut filter, &mut model, Keys::Each(Vec::new()), |growable, _| {
                match growable.reserve(growable.capacity() + 1 - growable.len()) {
                    Ok(()) => assert!(growable.slots() > before.slots()),
                    Err(error) => assert_eq!(error, Error::GrowthLimit),
                }
                assert!((0..200u32).all(|key| growable.count(key) == before.count(key)));
                Vec::new()
            }),
            Op::StopGrowing => {
                grow(&mut filter, &mut model, Keys::Each(Vec::new()), |growable, _| {
                    growable.stop_growing().unwrap();
                    assert_eq!(growable.slots(), before.slots());
                    Vec::new()
                })
            }
            Op::Merge(keys) => {
                let mut other: HeapFilter = HeapFilter::from_params(filter.params()).unwrap();
                other.set_kick_limit(2);
                let mut keys = keys.into_vec();
                keys.retain(|key| other.insert(key).is_ok());
                match filter.merge(&other) {
                    Ok(()) => model.keys.extend(keys),
                    Err(error) => assert!(matches!(error, Error::Full(_)) && filter == before),
                }
            }
        }
        model.check(&filter);
    }
    assert_eq!(HeapFilter::read_from(&*image_of(&filter)).ok(), Some(filter));
}

/// Inserts through a growable filter, if this one can be that.
fn grow(
    filter: &mut HeapFilter,
    model: &mut Model,
    keys: Keys,
    insert: impl FnOnce(&mut GrowableFilter, &[AnyKey]) -> Vec<bool>,
) {
    let Ok(mut growable) = GrowableFilter::try_from(filter.clone()) else { return };
    let keys = keys.into_vec();
    let accepted = insert(&mut growable, &keys);
    model.keys.extend(keys.into_iter().zip(accepted).filter_map(|(key, ok)| ok.then_some(key)));
    *filter = growable.into();
}
