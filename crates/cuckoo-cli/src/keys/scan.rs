//! Works through a file on every core, and delivers the results in order.
//!
//! Threads take turns to read a block, work on theirs side by side, and take turns again to
//! deliver. So a block never leaves its core, and memory is a block a thread.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};

use super::blocks::BLOCK;
use super::{BadLine, Batch, Block, Blocks, ReadError, Syntax};

/// Reading takes turns, so more threads would only wait.
const MAX_THREADS: usize = 8;

/// What a command does with keys.
pub trait Job: Send + Sync + 'static {
    /// What a block's keys come to.
    type Output: Default;

    /// Called on any thread, in any order.
    fn work(&self, batch: Batch, output: &mut Self::Output);

    /// Called in the order of the input, to empty `output`. It may end the scan early.
    fn deliver(&self, output: &mut Self::Output) -> Result<ControlFlow<()>>;
}

/// Runs `job` over the lines of `reader`, which errors call `name`.
pub fn scan<J: Job>(
    name: String,
    reader: impl Read + Send + 'static,
    syntax: Syntax,
    job: Arc<J>,
) -> Result<ControlFlow<()>> {
    let blocks = Blocks::new(Box::new(reader) as _);
    let source = Mutex::new(Source { blocks: Some(blocks), taken: 0 });
    let (sink, delivered, ended) = Default::default();
    let scan = Arc::new(Scan { name, syntax, job, source, sink, delivered, ended });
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
    // What takes its place keeps late threads from delivering.
    let outcome = sink.ok().and_then(|mut sink| sink.outcome.replace(Ok(ControlFlow::Break(()))));
    outcome.context("a thread failed")?
}

struct Scan<J> {
    name: String,
    syntax: Syntax,
    job: Arc<J>,
    source: Mutex<Source>,
    sink: Mutex<Sink>,
    delivered: Condvar,
    ended: Condvar,
}

struct Source {
    /// `None` after the end or an error.
    blocks: Option<Blocks<Box<dyn Read + Send>>>,
    taken: u64,
}

#[derive(Default)]
struct Sink {
    delivered: u64,
    lines: usize,
    waiting: usize,
    outcome: Option<Result<ControlFlow<()>>>,
}

impl<J: Job> Scan<J> {
    /// Works on about `budget` bytes, and says whether there may be more.
    fn run(&self, mut budget: usize) -> bool {
        let _guard = EndOnPanic(self);
        let (mut block, mut output) = (Block::default(), J::Output::default());
        while budget > 0 {
            let Some((turn, read)) = self.take(&mut block) else { return false };
            let text = if matches!(read, Ok(true)) { block.text() } else { &[] };
            budget = budget.saturating_sub(text.len());
            let parsed = self.syntax.parse(text, |batch| self.job.work(batch, &mut output));

            let Some(mut sink) = self.wait_for(turn) else { return false };
            let flow = self.job.deliver(&mut output);
            let (Ok(ControlFlow::Continue(())), Ok(true), Ok(lines)) = (&flow, &read, parsed)
            else {
                let outcome = match flow {
                    Ok(ControlFlow::Continue(())) => self.conclude(sink.lines, read, parsed),
                    stopped => stopped,
                };
                self.end(sink, outcome);
                return false;
            };
            sink.lines += lines;
            sink.delivered += 1;
            if sink.waiting > 0 {
                self.delivered.notify_all();
            }
        }
        true
    }

    /// The outcome of a scan whose last block came after this many lines.
    fn conclude(
        &self,
        lines: usize,
        read: Result<bool, ReadError>,
        parsed: Result<usize, BadLine>,
    ) -> Result<ControlFlow<()>> {
        let (name, line) = (&self.name, lines + 1);
        match (read, parsed) {
            (_, Err(BadLine { index, fault })) => bail!("{name}:{}: {fault}", line + index),
            (Err(long @ ReadError::LongLine), _) => bail!("{name}:{line}: {long}"),
            (Err(error), _) => bail!("{name}: {error}"),
            (Ok(_), Ok(_)) => Ok(ControlFlow::Continue(())),
        }
    }

    /// Reads the next block, and returns its place in the order.
    fn take(&self, block: &mut Block) -> Option<(u64, Result<bool, ReadError>)> {
        let mut source = lock(&self.source);
        let read = source.blocks.as_mut()?.read(block);
        if !matches!(read, Ok(true)) {
            source.blocks = None;
        }
        source.taken += 1;
        Some((source.taken - 1, read))
    }

    /// Waits until all earlier blocks are delivered. `None` if the scan has ended first.
    fn wait_for(&self, turn: u64) -> Option<MutexGuard<'_, Sink>> {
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
