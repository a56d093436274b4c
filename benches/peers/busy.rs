//! Lookups while another thread inserts and removes keys as fast as it can.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::measure::{Sample, one_by_one, time};
use crate::workload::Workload;
use crate::{ours, theirs};

pub fn ours<const IS_BATCH: bool>(work: &Workload<u64>) -> Sample {
    let filter = ours::new_shared(work);
    let mut writer = filter.try_writer().unwrap();
    writer.insert_many(&work.keys, |_, result| result.unwrap());
    let look_up = |keys: &[u64], found: &mut [bool]| {
        if IS_BATCH {
            filter.contains_many(keys, |i, answer| found[i] = answer);
        } else {
            one_by_one(keys, found, |key| filter.contains(key));
        }
    };
    beside_writer(work, look_up, |key| writer.insert(key).is_ok() && writer.remove(key))
}

pub fn atomic(work: &Workload<u64>) -> Sample {
    let filter = theirs::new_atomic(work);
    work.keys.iter().for_each(|key| _ = filter.insert(key));
    let look_up =
        |keys: &[u64], found: &mut [bool]| one_by_one(keys, found, |key| filter.contains(key));
    beside_writer(work, look_up, |key| filter.insert(&key).is_ok() && filter.remove(&key))
}

/// The insert time is the writer's for one insert and one removal.
fn beside_writer(
    work: &Workload<u64>,
    look_up: impl Fn(&[u64], &mut [bool]),
    mut insert_and_remove: impl FnMut(u64) -> bool + Send,
) -> Sample {
    /// On a cache line of its own, so that the writer's polling does not slow the reader.
    #[repr(align(128))]
    struct Done(AtomicBool);

    let (started, done) = (Barrier::new(2), Done(AtomicBool::new(false)));
    let mut sample = Sample {
        bits_per_key: 16.0 * work.slots as f64 / work.keys.len() as f64,
        ..Sample::default()
    };
    let mut found = vec![true; work.queries.len()];
    std::thread::scope(|threads| {
        let writer = threads.spawn(|| {
            started.wait();
            let start = Instant::now();
            let pairs =
                (0..).take_while(|_| !done.0.load(Relaxed)).map(&mut insert_and_remove).count();
            start.elapsed().as_secs_f64() * 1e9 / pairs as f64
        });
        started.wait();
        // A small workload would be over before the writer is awake.
        let repeats = (1 << 20) / found.len() + 1;
        (sample.times[1], ()) = time(repeats * found.len(), || {
            (0..repeats).for_each(|_| look_up(&work.queries, &mut found))
        });
        done.0.store(true, Relaxed);
        sample.times[0] = writer.join().ok();
    });
    sample.grade(&found, &work.is_stored);
    sample
}
