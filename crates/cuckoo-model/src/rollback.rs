//! Single operations on every scheme, layout and storage.

use arbitrary::{Arbitrary, Unstructured};
use cuckoo_std::{
    Classic, Compact9, Compact13, Compact17, CuckooFilter, FilterMut, Fp8, Fp12, Fp16, Fp32, Full,
    HeapFilter, Murmur3, SharedFilter, SharedHeapFilter, SipHash,
};

use crate::image_of;
use crate::input::{self, AnyKey, Keys};
use crate::model::Model;
use crate::subject::Subject;

#[derive(Arbitrary, Debug)]
enum Op {
    Insert(Keys),
    InsertIfAbsent(AnyKey),
    Remove { from: u8, len: u8 },
    Probe(AnyKey),
    SetKickLimit(u16),
    ClearAndRestore,
}

/// After every FULL the filter is byte-identical, and no key of the model is ever missing.
pub fn rollback(bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    match input::next::<u8>(&mut input) % 24 {
        0 => drive(&mut CuckooFilter::<8, Fp8, Classic>::new(), input),
        1 => drive(&mut CuckooFilter::<2, Fp8>::new(), input),
        2 => drive(&mut CuckooFilter::<10, Fp12, Murmur3>::new(), input),
        3 => drive(&mut CuckooFilter::<16, Fp16>::new(), input),
        4 => drive(&mut CuckooFilter::<6, Fp32, SipHash>::new(), input),
        5 => drive(&mut CuckooFilter::<12, Compact9>::new(), input),
        6 => drive(&mut CuckooFilter::<8, Compact13>::new(), input),
        7 => drive(&mut CuckooFilter::<4, Compact17>::new(), input),
        8 => drive(&mut SharedFilter::<4, Fp8, Classic>::new().try_writer().unwrap(), input),
        9 => drive(&mut SharedFilter::<10, Fp16>::new().try_writer().unwrap(), input),
        10 => drive(&mut SharedFilter::<6, Fp32>::new().try_writer().unwrap(), input),
        11..14 => {
            let filter: SharedHeapFilter =
                SharedHeapFilter::from_params(input::params(&mut input)).unwrap();
            drive(&mut filter.try_writer().unwrap(), input);
        }
        14..19 => {
            let mut filter: HeapFilter =
                HeapFilter::from_params(input::params(&mut input)).unwrap();
            drive(&mut filter, input);
        }
        _ => {
            // At an odd address, and ending where the allocation does.
            let params = input::params(&mut input);
            let mut buffer = vec![0xff; 1 + params.image_len().unwrap()];
            drive(&mut FilterMut::create(&mut buffer[1..], params).unwrap(), input);
        }
    }
}

fn drive(subject: &mut impl Subject, input: Unstructured) {
    let mut model = Model::default();
    for op in input::rest(input) {
        match op {
            Op::Insert(keys) => {
                let mut refusals = 0;
                for key in keys.into_vec() {
                    refusals += usize::from(!insert(subject, &mut model, key));
                    if refusals == 3 {
                        break;
                    }
                }
            }
            Op::InsertIfAbsent(key) => {
                let is_absent = model.lookalikes(subject, &key) == 0;
                match subject.insert_if_absent(&key) {
                    Ok(added) => {
                        assert_eq!(added, is_absent);
                        model.keys.extend(added.then_some(key));
                    }
                    Err(_) => assert!(is_absent),
                }
            }
            Op::Remove { from, len } => {
                model.take(from, len % 16).iter().for_each(|key| assert!(subject.remove(key)));
            }
            Op::Probe(key) => {
                let lookalikes = model.lookalikes(subject, &key);
                assert_eq!(subject.probe(&key).1, lookalikes > 0);
                assert!(lookalikes > 0 || !subject.remove(&key));
            }
            Op::SetKickLimit(limit) => subject.set_kick_limit(limit % 600),
            Op::ClearAndRestore => {
                let image = image_of(subject);
                subject.clear();
                Model::default().check(subject);
                subject.restore(&image);
            }
        }
        model.check(subject);
    }
}

fn insert(subject: &mut impl Subject, model: &mut Model, key: AnyKey) -> bool {
    let before = image_of(subject);
    let Err(full) = subject.insert(&key) else {
        model.keys.push(key);
        return true;
    };
    assert_eq!(image_of(subject), before, "FULL changed {subject:?}");
    let spot = subject.probe(&key).0;
    let most_copies = if spot.first == spot.second { 4 } else { 8 };
    let is_saturated = model.lookalikes(subject, &key) == most_copies;
    assert_eq!(full, if is_saturated { Full::TooManyCopies } else { Full::Crowded });
    false
}
