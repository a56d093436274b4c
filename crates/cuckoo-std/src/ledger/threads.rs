//! Spreads work over the cores.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

/// Starting a thread takes about as long as sorting this many keys.
const KEYS_PER_THREAD: usize = 20_000;

/// Each thread has buffers of its own, which must not add up to much.
const MAX_THREADS: usize = 8;

/// How many threads pay for work on this many keys.
pub fn for_keys(keys: usize) -> usize {
    match (keys / KEYS_PER_THREAD).min(MAX_THREADS) {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, usize::from).min(most),
    }
}

/// Calls `work` on up to this many threads, one of which is the caller's. A thread that cannot
/// start leaves its share to the others.
pub fn run<E: Send>(threads: usize, work: impl Fn() -> Result<(), E> + Sync) -> Result<(), E> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        work()?;
        others
            .into_iter()
            .try_for_each(|other| other.join().unwrap_or_else(|p| panic::resume_unwind(p)))
    })
}

/// Calls `work` while another thread frees a set of `len` keys, if that pays.
pub fn while_dropping<R>(len: usize, keys: impl Send, work: impl FnOnce() -> R) -> R {
    thread::scope(|scope| {
        if for_keys(len) > 1 {
            let _ = thread::Builder::new().spawn_scoped(scope, || drop(keys));
        }
        work()
    })
}

/// A panic in another thread reaches the caller of [`run`], so poison says nothing new.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
