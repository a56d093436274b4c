//! The classic scheme against the textbook, written out naively.

use cuckoo_core::{Classic, CuckooFilter, Fp8, Params, Spot, Step};
use murmur3::murmur3_32_of_slice as murmur3;

#[derive(Clone)]
struct Textbook(Vec<[u32; 4]>);

impl Textbook {
    fn locate(&self, key: &[u8]) -> (u32, usize, usize) {
        let fingerprint = (murmur3(key, 0x9747_b28c) & 0xff).max(1);
        let first = murmur3(key, 0) as usize % self.0.len();
        (fingerprint, first, self.alternate(first, fingerprint))
    }

    fn alternate(&self, bucket: usize, fingerprint: u32) -> usize {
        bucket ^ (u64::from(fingerprint) * 0x5bd1_e995 % self.0.len() as u64) as usize
    }

    fn replace(&mut self, bucket: usize, old: u32, new: u32) -> bool {
        self.0[bucket].iter_mut().find(|slot| **slot == old).map(|slot| *slot = new).is_some()
    }

    fn insert(&mut self, key: &[u8]) -> bool {
        let (mut hand, mut bucket, second) = self.locate(key);
        if self.replace(bucket, 0, hand) || self.replace(second, 0, hand) {
            return true;
        }
        let before = self.clone();
        for kick in 0..500 {
            std::mem::swap(&mut hand, &mut self.0[bucket][kick % 4]);
            bucket = self.alternate(bucket, hand);
            if self.replace(bucket, 0, hand) {
                return true;
            }
        }
        *self = before;
        false
    }

    fn remove(&mut self, key: &[u8]) -> bool {
        let (fingerprint, first, second) = self.locate(key);
        self.replace(first, fingerprint, 0) || self.replace(second, fingerprint, 0)
    }
}

#[test]
fn every_slot_matches_the_textbook() {
    for buckets in [1, 2, 8, 64, 512] {
        let (mut ours, mut textbook) =
            (crate::filter(Params::classic(buckets)), Textbook(vec![[0; 4]; buckets]));
        for n in 0..buckets * 7 + 50 {
            let key = format!("key{n}");
            assert_eq!(ours.insert(&*key).is_ok(), textbook.insert(key.as_bytes()));
            if n % 3 == 0 {
                let key = format!("key{}", n / 2);
                assert_eq!(ours.remove(&*key), textbook.remove(key.as_bytes()));
            }
            assert!(ours.buckets().eq(textbook.0.iter().copied()), "{buckets} buckets, key {n}");
        }
    }
}

#[test]
fn keys_have_their_known_spots() {
    let filter = CuckooFilter::<8, Fp8, Classic>::new();
    assert_eq!(filter.locate("tulip"), Spot { fingerprint: 241, first: 3, second: 6 });
    assert_eq!(filter.locate("z136"), Spot { fingerprint: 1, first: 1, second: 4 });
}

#[test]
fn a_trace_shows_500_kicks_and_then_their_reverse() {
    let mut filter = CuckooFilter::<1, Fp8, Classic>::new();
    ["a", "b", "c", "d"].iter().for_each(|key| filter.insert(key).unwrap());
    let mut steps = Vec::new();
    assert!(filter.insert_traced("e", |step| steps.push(step)).is_err());

    let (kicks, undos) = steps.split_at(500);
    assert!(kicks.iter().zip(0u32..).all(|(kick, n)| !kick.undo && u32::from(kick.slot) == n % 4));
    let reverse =
        |kick: &Step| Step { undo: true, placed: kick.evicted, evicted: kick.placed, ..*kick };
    assert!(kicks.iter().rev().map(reverse).eq(undos.iter().copied()));
}
