//! Works through a file on every core, and delivers the results in order.
//!
//! Threads take turns to read a chunk, work on theirs side by side, and take turns again to
//! deliver. So a chunk never leaves its core, and memory is a chunk a thread.

use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::batch::Batch;
use super::blocks::BLOCK;
use super::decode::{ReadError, Text};
use super::reader::{Chunk, Reader};
use super::tally::{Counts, Tally};

/// Reading takes turns, so more threads would only wait.
const MAX_THREADS: usize = 8;

/// A thread stays awake this long for its turn, as waking it takes as long as most deliveries.
const SHORT_WAIT: Duration = Duration::from_micros(200);

/// What a command does with lines.
pub trait Job: Send + Sync + 'static {
    /// What a chunk's lines come to.
    type Output: Default;

    /// Called on any thread, in any order. It [tidies](Batch::tidy) the batch first.
    fn work(&self, batch: &mut Batch, output: &mut Self::Output) -> Result<()>;

    /// Called in the order of the input, to empty `output`. It may end the scan early.
    fn deliver(&self, output: &mut Self::Output) -> Result<ControlFlow<()>>;
}

/// Runs `job` over the lines of `reader`, which errors call `name`.
pub fn scan<J: Job>(
    name: String,
    reader: Reader<Text>,
    job: Arc<J>,
    tally: &mut Tally,
) -> Result<ControlFlow<()>> {
    tally.start_file();
    let source = Mutex::new(Source { reader: Some(reader), taken: 0 });
    let sink = Mutex::new(Sink { delivered: 0, waiting: 0, tally: tally.clone(), outcome: None });
    let (delivered, ended) = Default::default();
    let scan = Arc::new(Scan { name, job, source, sink, delivered, ended });
    // A short file is done before threads would have started.
    if scan.run(4 * BLOCK) {
        // They are not joined, as one may wait on a silent pipe long after the outcome is known.
        let spawn = |scan: Arc<Scan<J>>| thread::Builder::new().spawn(move || scan.run(usize::MAX));
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        if (0..threads).filter(|_| spawn(scan.clone()).is_ok()).count() == 0 {
            scan.run(usize::MAX);
        }
    }
    let sink = scan.ended.wait_while(lock(&scan.sink), |sink| sink.outcome.is_none());
    let mut sink = sink.ok().context("a thread failed")?;
    tally.clone_from(&sink.tally);
    // What takes its place keeps late threads from delivering.
    sink.outcome.replace(Ok(ControlFlow::Break(()))).context("a thread failed")?
}

struct Scan<J> {
    name: String,
    job: Arc<J>,
    source: Mutex<Source>,
    sink: Mutex<Sink>,
    delivered: Condvar,
    ended: Condvar,
}

struct Source {
    /// `None` after the end or an error.
    reader: Option<Reader<Text>>,
    taken: u64,
}

struct Sink {
    delivered: u64,
    waiting: usize,
    tally: Tally,
    outcome: Option<Result<ControlFlow<()>>>,
}

impl<J: Job> Scan<J> {
    /// Works on about `budget` bytes, and says whether there may be more.
    fn run(&self, mut budget: usize) -> bool {
        let _guard = EndOnPanic(self);
        let (mut chunk, mut output) = (Chunk::default(), J::Output::default());
        while budget > 0 {
            let Some((turn, read)) = self.take(&mut chunk) else { return false };
            budget = budget.saturating_sub(chunk.size());
            let counts = self.work(&chunk, &mut output);

            let Some(mut sink) = self.wait_for(turn) else { return false };
            let flow = counts.and_then(|counts| {
                let flow = self.job.deliver(&mut output)?;
                sink.tally.add(&self.name, counts)?;
                match read {
                    Err(error) if flow.is_continue() => bail!("{}: {error}", self.name),
                    read => Ok((flow, matches!(read, Ok(true)))),
                }
            });
            if !matches!(flow, Ok((ControlFlow::Continue(()), true))) {
                self.end(sink, flow.map(|(flow, _)| flow));
                return false;
            }
            sink.delivered += 1;
            if sink.waiting > 0 {
                self.delivered.notify_all();
            }
        }
        true
    }

    fn work(&self, chunk: &Chunk, output: &mut J::Output) -> Result<Counts> {
        let (mut counts, mut outcome) = (Counts::default(), Ok(()));
        chunk.batches(|batch| {
            if outcome.is_ok() {
                outcome = self.job.work(batch, output);
                counts.add(batch, chunk.has_long_records());
            }
        });
        outcome.map(|()| counts)
    }

    /// Reads the next chunk, and returns its place in the order.
    fn take(&self, chunk: &mut Chunk) -> Option<(u64, Result<bool, ReadError>)> {
        let mut source = lock(&self.source);
        let read = source.reader.as_mut()?.read(chunk);
        if !matches!(read, Ok(true)) {
            source.reader = None;
        }
        source.taken += 1;
        Some((source.taken - 1, read))
    }

    /// Waits until all earlier chunks are delivered. `None` if the scan has ended first.
    fn wait_for(&self, turn: u64) -> Option<MutexGuard<'_, Sink>> {
        let start = Instant::now();
        let is_due = || self.sink.try_lock().is_ok_and(|sink| sink.delivered == turn);
        while !is_due() && start.elapsed() < SHORT_WAIT {
            thread::yield_now();
        }
        let mut sink = lock(&self.sink);
        sink.waiting += 1;
        let is_early = |sink: &mut Sink| sink.delivered < turn && sink.outcome.is_none();
        sink = self.delivered.wait_while(sink, is_early).ok()?;
        sink.waiting -= 1;
        sink.outcome.is_none().then_some(sink)
    }
}

impl<J> Scan<J> {
    fn end(&self, mut sink: MutexGuard<Sink>, outcome: Result<ControlFlow<()>>) {
        sink.outcome = Some(outcome);
        self.delivered.notify_all();
        self.ended.notify_all();
    }
}

/// Without this, the others would wait for ever for the block of a thread that panicked.
struct EndOnPanic<'a, J>(&'a Scan<J>);

impl<J> Drop for EndOnPanic<'_, J> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end(lock(&self.0.sink), Err(anyhow!("a thread failed")));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
