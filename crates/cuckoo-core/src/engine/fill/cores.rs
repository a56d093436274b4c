//! Spreads work over the cores, where there is a standard library to do it.

use alloc::vec::Vec;

/// What `work` makes of each job, in their order.
///
/// Each thread takes a run of jobs, so a region tends to stay in one core's cache from round to
/// round.
#[cfg(feature = "std")]
pub fn on_every_core<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    use std::sync::{LazyLock, Mutex, PoisonError};
    use std::thread;

    /// More would spend longer starting than working.
    const MAX_THREADS: usize = 8;
    static THREADS: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS));

    let len = jobs.len();
    let threads = if len > 1 { len.min(*THREADS) } else { 1 };
    let slots: Vec<_> = jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
    // After its own run, a thread goes on to the jobs of any that is slow or could not start.
    let work_from = |first: usize| {
        let others = (0..len).rev();
        for slot in (first..len).take(len.div_ceil(threads)).chain(others).map(|i| &slots[i]) {
            if let Ok(mut slot) = slot.try_lock() {
                slot.1 = slot.0.take().map(&work).or(slot.1.take());
            }
        }
    };
    thread::scope(|scope| {
        for first in (1..threads).map(|thread| thread * len / threads) {
            let _ = thread::Builder::new().spawn_scoped(scope, move || work_from(first));
        }
        work_from(0);
    });
    let result = |slot: Mutex<(_, _)>| slot.into_inner().unwrap_or_else(PoisonError::into_inner).1;
    slots.into_iter().filter_map(result).collect()
}

#[cfg(not(feature = "std"))]
pub fn on_every_core<J, R>(jobs: Vec<J>, work: impl Fn(J) -> R) -> Vec<R> {
    jobs.into_iter().map(work).collect()
}
