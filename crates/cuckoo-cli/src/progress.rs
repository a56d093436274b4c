//! A progress bar, for long work on a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);

/// Erased when it is dropped.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Shown on standard error, if it is `wanted` and that is a terminal.
    pub fn new(wanted: bool) -> Self {
        let bar = ProgressBar::hidden();
        let painter = (wanted && io::stderr().is_terminal()).then(|| paint(bar.clone())).flatten();
        Self { bar, painter }
    }

    /// Starts a step whose length is not known.
    pub fn step(&self, name: &'static str) {
        self.show(name, "{spinner} {msg} {elapsed}");
    }

    /// Starts to read input, and returns the bar that counts its bytes.
    pub fn reading(&self, len: Option<u64>) -> ProgressBar {
        self.bar.set_position(0);
        self.bar.set_length(len.unwrap_or_default());
        match len {
            Some(_) => {
                self.show("reading", "{msg} {wide_bar} {bytes} of {total_bytes}, {eta} left")
            }
            None => self.show("reading", "{spinner} {msg} {bytes}, {bytes_per_sec}"),
        }
        self.bar.clone()
    }

    /// Takes the bar off the screen while `print` writes there.
    pub fn pause(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    fn show(&self, name: &'static str, template: &str) {
        if self.painter.is_some() {
            self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
            self.bar.set_message(name);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((working, painter)) = self.painter.take() {
            drop(working);
            let _ = painter.join();
        }
    }
}

/// Draws the bar until the sender is dropped.
fn paint(bar: ProgressBar) -> Option<(Sender<()>, JoinHandle<()>)> {
    let (working, done) = mpsc::channel();
    let painter = thread::Builder::new().spawn(move || {
        let outlasts = |time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        if outlasts(PATIENCE) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while outlasts(FRAME) {
                bar.tick();
            }
            bar.finish_and_clear();
        }
    });
    Some((working, painter.ok()?))
}
