//! A multiset of keys, and what a filter that holds them must answer.

use std::collections::HashMap;

use cuckoo_std::Spot;

use crate::Specimen;
use crate::input::AnyKey;

#[derive(Clone, Default)]
pub struct Model {
    pub keys: Vec<AnyKey>,
}

/// What keys that a filter cannot tell apart have in common: a fingerprint and a pair of buckets.
pub type Class = (u32, u32, u32);

pub fn class(Spot { fingerprint, first, second }: Spot) -> Class {
    (fingerprint, first.min(second), first.max(second))
}

impl Model {
    /// Takes out up to `len` stored keys, picked by `from`.
    pub fn take(&mut self, from: u8, len: u8) -> Vec<AnyKey> {
        let start = usize::from(from) * self.keys.len() / 256;
        self.keys.drain(start..self.keys.len().min(start + usize::from(len))).collect()
    }

    /// How many stored keys look like `key`.
    pub fn lookalikes(&self, filter: &impl Specimen, key: &AnyKey) -> usize {
        let wanted = class(filter.probe(key).0);
        self.keys.iter().filter(|key| class(filter.probe(key).0) == wanted).count()
    }

    /// The filter holds one fingerprint for each key, and nothing else.
    pub fn check(&self, filter: &impl Specimen) {
        let classes: Vec<Class> = self.keys.iter().map(|key| class(filter.probe(key).0)).collect();
        let mut copies = HashMap::<Class, usize>::new();
        classes.iter().for_each(|&class| *copies.entry(class).or_default() += 1);
        for (key, class) in self.keys.iter().zip(classes) {
            let (_, is_found, count) = filter.probe(key);
            assert!(is_found, "{key:?} is missing from {filter:?}");
            assert_eq!(count, copies[&class], "copies of {key:?} in {filter:?}");
        }
        assert_eq!(filter.lens(), [self.keys.len(); 2]);
    }
}
