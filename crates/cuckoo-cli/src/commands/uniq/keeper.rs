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
const GLANCE: Duration = Duration::from_millis(25);

/// The shortest time between two saves.
const PAUSE: Duration = Duration::from_secs(5);

/// A large window is saved less often, so that saving takes at most one part in this of the time.
const THRIFT: u32 = 20;

/// How long a signal waits for a write. If that is still blocked, its lines are not recorded.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Keeper {
    running: Sender<()>,
    thread: JoinHandle<Result<()>>,
}

struct Duty {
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
        let (duty, (running, ended)) = (Duty { sifter, state, is_quiet, signal }, mpsc::channel());
        Ok(Self { running, thread: thread::Builder::new().spawn(move || duty.run(ended))? })
    }

    /// Saves the state, and prints the summary.
    pub fn finish(self) -> Result<()> {
        drop(self.running);
        self.thread.join().ok().context("a thread failed")?
    }
}

impl Duty {
    fn run(mut self, ended: Receiver<()>) -> Result<()> {
        let (mut saved_lines, mut due) = (0, Instant::now() + PAUSE);
        while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout)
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
                due = Instant::now() + PAUSE.max(start.elapsed() * THRIFT);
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
