//! The window against what programs use in its place. With `endure`, ten billion keys through a
//! small one.
//!
//! Every contender checks and records the same keys with the same hash, in a window that is already
//! full. The filters are sized for an error rate of 0.1%.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};
use std::hint::black_box;
use std::mem;
use std::time::Instant;

use cuckoo_std::{Builder, HeapWindow, KeyHasher, Xxh3};
use fastbloom::BloomFilter;

const RATE: f64 = 0.001;

/// Keys are made in blocks of this many, outside the time.
const BLOCK: usize = 4096;

/// XXH3 of one integer, as the window takes it.
#[derive(Default)]
struct OneShot(u64);

impl Hasher for OneShot {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = Xxh3::hash(bytes, 1);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type SameHash = BuildHasherDefault<OneShot>;

/// Checks and records each key of a block, and counts the new ones.
type Contender = Box<dyn FnMut(&[u64]) -> usize>;

fn window(last: usize) -> HeapWindow {
    Builder::new(last).error_rate(RATE).seed(1).build_window().unwrap()
}

fn single_calls(last: usize) -> Contender {
    let mut window = window(last);
    Box::new(move |keys| keys.iter().filter(|&&key| window.insert(key).unwrap()).count())
}

fn batches(last: usize) -> Contender {
    let mut window = window(last);
    Box::new(move |keys| window.insert_many(keys, |_, result| assert!(result.is_ok())))
}

/// A key goes into the newer filter. When that has a window of keys, the older starts afresh.
fn two_blooms(last: usize) -> Contender {
    let hasher = SameHash::default();
    let bloom = || BloomFilter::with_false_pos(RATE / 2.0).expected_items(last);
    let (mut newer, mut older, mut count) = (bloom(), bloom(), 0);
    let mut is_new = move |key: u64| {
        if count == last {
            mem::swap(&mut newer, &mut older);
            newer.clear();
            count = 0;
        }
        count += 1;
        let hash = hasher.hash_one(key);
        !(newer.insert_hash(hash) || older.contains_hash(hash))
    };
    Box::new(move |keys| keys.iter().filter(|&&key| is_new(key)).count())
}

/// It is spared renewals, which would need a count for each key.
fn set_and_queue(last: usize) -> Contender {
    let mut set = HashSet::with_capacity_and_hasher(last + 1, SameHash::default());
    let mut queue = VecDeque::with_capacity(last + 1);
    let mut is_new = move |key: u64| {
        let is_new = set.insert(key);
        if is_new {
            queue.push_back(key);
            if queue.len() > last {
                set.remove(&queue.pop_front().unwrap());
            }
        }
        is_new
    };
    Box::new(move |keys| keys.iter().filter(|&&key| is_new(key)).count())
}

/// Keys of which a share repeat one from the last half of a window.
struct Stream {
    rng: fastrand::Rng,
    next: u64,
    reach: u64,
    repeats: f32,
}

impl Stream {
    /// The nanoseconds for each of about `keys` keys, and the share that were new.
    fn feed(&mut self, contender: &mut Contender, keys: usize) -> (f64, f64) {
        let (blocks, mut seconds, mut new) = (keys.div_ceil(BLOCK), 0.0, 0);
        for _ in 0..blocks {
            let block: [u64; BLOCK] = std::array::from_fn(|_| {
                let is_repeat = self.rng.f32() < self.repeats;
                self.next += u64::from(!is_repeat);
                self.next - if is_repeat { self.rng.u64(..self.reach) } else { 0 }
            });
            let start = Instant::now();
            new += contender(black_box(&block));
            seconds += start.elapsed().as_secs_f64();
        }
        (seconds * 1e9 / (blocks * BLOCK) as f64, new as f64 / (blocks * BLOCK) as f64)
    }
}

fn race(last: usize, repeats: f32) {
    let times = [two_blooms, set_and_queue, single_calls, batches].map(|make| {
        let rng = fastrand::Rng::with_seed(1);
        let mut stream = Stream { rng, next: 1 << 40, reach: last as u64 / 4, repeats };
        let mut contender = make(last);
        stream.feed(&mut contender, last + last / 6);
        // A round takes in a whole period of the window, from its lowest load to its highest.
        let keys = (last / 6).max(1_000_000);
        let rounds = (0..(5_000_000 / keys).max(1)).map(|_| stream.feed(&mut contender, keys));
        let (time, new) = rounds.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!((new + f64::from(repeats) - 1.0).abs() < 0.01, "{new} of the keys were new");
        format!("{time:.1}")
    });
    println!("| {last} | {}% | {} |", repeats * 100.0, times.join(" | "));
}

/// Asks for each key at the last moment at which it must be known.
fn endure(last: u64, kick_limit: u16, billions: u64) {
    let builder = Builder::new(last as usize).kick_limit(kick_limit).seed(1);
    let mut window = builder.build_window().unwrap();
    println!("the last {last} in {} bytes, with {kick_limit} kicks", window.table().len());
    for billion in 0..billions {
        let (mut missed, mut refused, mut false_positives) = (0u64, 0u64, 0u64);
        for key in billion * 1_000_000_000..(billion + 1) * 1_000_000_000 {
            missed +=
                u64::from(key.checked_sub(last).is_some_and(|oldest| !window.contains(oldest)));
            let result = window.insert(key);
            refused += u64::from(result.is_err());
            false_positives += u64::from(result == Ok(false));
        }
        let rate = false_positives as f64 / 1e7;
        println!("billion {}: {missed} missed, {refused} refused, {rate:.4}% errors", billion + 1);
        assert_eq!((missed, refused), (0, 0));
    }
}

/// Takes `endure [WINDOW KICKS BILLIONS]`, or the sizes of windows to race at.
fn main() {
    let numbers: Vec<u64> = std::env::args().filter_map(|arg| arg.parse().ok()).collect();
    if std::env::args().any(|arg| arg == "endure") {
        let [last, kicks, billions] = numbers.try_into().unwrap_or([1500, 500, 10]);
        return endure(last, kicks as u16, billions);
    }
    let peers = "two `fastbloom` | `HashSet` and queue";
    println!("| window | repeats | {peers} | single calls | batches |");
    println!("{}|", "| --- ".repeat(6));
    for last in if numbers.is_empty() { vec![1000, 1_000_000, 50_000_000] } else { numbers } {
        for repeats in [0.0, 0.5] {
            race(last as usize, repeats);
        }
    }
}
