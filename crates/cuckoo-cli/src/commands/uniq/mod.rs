//! `cuckoo uniq`
//!
//! `sift` prints the new lines. `state` keeps the window in a file with a `note`, and `keeper`
//! decides when it is saved. `plan` is what `cuckoo plan` says about a window.

mod keeper;
mod memory;
pub mod note;
pub(super) mod plan;
mod sift;
pub(super) mod span;
pub(super) mod state;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use cuckoo_std::{Builder, HasherId, HeapWindow, KeyMode, MAX_KICKS, Span};

use self::keeper::Keeper;
use self::memory::Memory;
use self::sift::Sifter;
use self::state::State;
use super::shape;
use crate::exit::Status;
use crate::keys::{OnBad, Sources};
use crate::number;
use crate::progress::Progress;

/// Print each line whose key was not seen lately
///
/// Lines come out in order and as they arrive, and memory is fixed. A repeat within the window is
/// never printed, and renews its key. A key is forgotten at most a third of a window later.
///
/// A false positive drops a new line, so you choose that loss: at --error-rate 1e-7 it may cost one
/// of each 10 million new lines, and at 0.1% one of each thousand. Lines without a key are printed.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(clap::ArgGroup::new("window").args(["last", "within"]).required(true)))]
pub struct Uniq {
    #[command(flatten)]
    sources: Sources,

    /// Remember the keys of the last N lines
    #[arg(long, value_name = "N", value_parser = span::lines)]
    last: Option<u32>,

    /// Remember keys for this long, such as 90s, 15m, 1h or 7d
    #[arg(long, value_name = "TIME", value_parser = span::ticks, requires = "capacity")]
    within: Option<u32>,

    /// The most distinct keys in that time. Lines that find no room are printed, with a warning
    #[arg(short = 'n', long, value_name = "N", value_parser = span::lines, conflicts_with = "last")]
    capacity: Option<u32>,

    /// The highest chance that a new line is dropped, from 2e-8 up. There is no default
    #[arg(short, long, value_name = "P", value_parser = number::rate)]
    error_rate: f64,

    /// Carry the window across runs in this file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,

    /// Treat A to Z as a to z
    #[arg(short, long)]
    ignore_case: bool,

    /// Keep the spaces around a key
    #[arg(long)]
    raw: bool,

    /// The hasher. Take siphash if an adversary chooses the lines
    #[arg(long, value_name = "NAME", default_value = "xxh3", value_parser = shape::hasher())]
    hasher: HasherId,

    /// A fixed seed, so that the same lines are dropped each time [default: random]
    #[arg(long, value_name = "N", value_parser = number::seed)]
    seed: Option<u128>,

    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo uniq --last 10M -e 1e-7 urls.txt
  tail -f events.jsonl | cuckoo uniq --within 1h --capacity 1M -e 1e-6 --field id
  cuckoo uniq --last 1M -e 1e-7 --state seen.cf today.txt";

/// A window by the clock can be overfilled, and then every new line makes this many kicks in vain.
const KICKS_BY_CLOCK: u16 = 64;

impl Uniq {
    pub fn run(self) -> Result<Status> {
        let to_file = self.sources.prints_to_file()?;
        let state = self.state.as_deref().map(|path| State::lock(path, self.sources.key_options()));
        let state = state.transpose()?;
        let memory = self.recall(state.as_ref())?;
        let sifter = Arc::new(Sifter::new(memory, state.is_some(), self.sources.skip_bad));
        let keeper = Keeper::start(sifter.clone(), state, self.quiet)?;

        let progress = Progress::new(to_file && !self.sources.is_typed());
        let mut tally = self.sources.tally(OnBad::Report);
        let scanned = self.sources.scan(false, &progress, &sifter, &mut tally);
        drop(progress);
        // What was printed before an error is recorded too.
        let saved = keeper.finish();
        scanned.and(saved)?;
        tally.report();
        Ok(if tally.has_failed() { Status::Error } else { Status::Success })
    }

    /// The window of the state file, or else a new one.
    fn recall(&self, state: Option<&State>) -> Result<Memory> {
        let capacity = self.last.or(self.capacity).unwrap_or_default();
        let span = self.within.map_or(Span::Last(capacity), Span::Within);
        let builder = Builder::new(capacity as usize).error_rate(self.error_rate);
        let builder = builder.hasher(self.hasher).key_mode(self.key_mode());
        let builder = self.seed.map_or(builder, |seed| builder.seed(seed));
        let kick_limit = if self.within.is_some() { KICKS_BY_CLOCK } else { MAX_KICKS };
        let params = builder.kick_limit(kick_limit).window_params(span)?;
        let stored = state.map(State::load).transpose()?.flatten();
        let (mut window, ticked) = match state.zip(stored) {
            Some((state, (window, ticked))) => {
                if let Some(theirs) = self.difference(&window, span) {
                    bail!(state.made_with(&theirs));
                }
                (window, ticked)
            }
            None => (HeapWindow::from_params(params, span)?, None),
        };
        window.set_kick_limit(kick_limit);
        Ok(Memory::new(window, ticked))
    }

    /// What keeps a stored window from serving these options, if anything does.
    fn difference(&self, window: &HeapWindow, span: Span) -> Option<String> {
        let stored = window.params();
        let differences = [
            (stored.key_mode == self.key_mode(), "other key options (--ignore-case, --raw)".into()),
            (window.span() == span, format!("a window of {}", span::in_words(window.span()))),
            (window.capacity() >= self.capacity.unwrap_or(0) as usize, "a lower --capacity".into()),
            (window.false_positive_rate() <= self.error_rate, "a higher --error-rate".into()),
            (stored.hasher == self.hasher, format!("--hasher {}", stored.hasher)),
            (self.seed.is_none_or(|seed| seed == stored.seed), "another --seed".into()),
        ];
        differences.into_iter().find(|(is_same, _)| !is_same).map(|(_, theirs)| theirs)
    }

    fn key_mode(&self) -> KeyMode {
        match (self.raw, self.ignore_case) {
            (false, false) => KeyMode::Trimmed,
            (false, true) => KeyMode::IgnoreCase,
            (true, false) => KeyMode::Verbatim,
            (true, true) => KeyMode::RawIgnoreCase,
        }
    }
}
