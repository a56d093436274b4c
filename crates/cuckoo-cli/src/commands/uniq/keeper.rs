//! The thread that saves the state now and then, and winds a run up: at its end or on a signal.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::sift::Sifter;
use super::state::State;
use crate::exit;
use crate::text::note;

/// How often it looks for a signal.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);

/// The shortest time between two saves.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// A large window is saved less often, so that work takes this many times as long as saving.
const WORK_PER_SAVE: u32 = 20;

/// How long a signal waits for a write. If that is still blocked, its lines are not recorded.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Keeper {
    /// Dropped to tell the thread that the input has ended.
    running: Sender<()>,
    thread: JoinHandle<Result<()>>,
}

/// What the keeper's thread works with.
struct Task {
    sifter: Arc<Sifter>,
    state: Option<State>,
    is_quiet: bool,
    /// The number of a signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

impl Keeper {
    pub fn start(sifter: Arc<Sifter>, state: Option<State>, is_quiet: bool) -> Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let (task, (running, ended)) = (Task { sifter, state, is_quiet, signal }, mpsc::channel());
        Ok(Self { running, thread: thread::Builder::new().spawn(move || task.run(ended))? })
    }

    /// Saves the state, and prints the summary.
    pub fn finish(self) -> Result<()> {
        drop(self.running);
        self.thread.join().ok().context("a thread failed")?
    }
}

impl Task {
    fn run(mut self, ended: Receiver<()>) -> Result<()> {
        let (mut saved_lines, mut due) = (0, Instant::now() + SAVE_INTERVAL);
        while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout)
            && self.signal().is_none()
        {
            let (start, Some(state)) = (Instant::now(), &self.state) else { continue };
            let Some(memory) = (start >= due).then(|| self.sifter.memory()) else { continue };
            let lines = memory.lines;
            if lines > saved_lines {
                match state.save(memory) {
                    Ok(()) => saved_lines = lines,
                    Err(error) => note(format_args!("cuckoo: warning: {error:#}")),
                }
                due = Instant::now() + SAVE_INTERVAL.max(start.elapsed() * WORK_PER_SAVE);
            }
        }

        // No line is printed from here on, as it would be printed again by the next run.
        self.sifter.stop(PATIENCE);
        let saved = self.state.take().map_or(Ok(()), |state| state.save(self.sifter.memory()));
        if !self.is_quiet {
            note(self.sifter.memory().summary());
        }
        let Some(signal) = self.signal() else { return saved };
        if let Err(error) = saved {
            exit::report(&error);
        }
        Ok(signal_hook::low_level::emulate_default_handler(signal)?)
    }

    fn signal(&self) -> Option<c_int> {
        Some(self.signal.load(Ordering::SeqCst) as c_int).filter(|&number| number != 0)
    }
}
