//! Hashes lines on every core, and prints those that are new.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use cuckoo_std::{Hashed, HeapWindow, Params, Span};

use super::span;
use crate::exit::is_closed_pipe;
use crate::keys::{Batch, Fault, Job, Mark};
use crate::text::{count, counted, escape, note, percent};

/// The window, and what it has seen in this run.
pub struct Memory {
    pub window: HeapWindow,
    /// When it was last told the time.
    pub ticked: u64,
    /// Lines with a key.
    pub lines: usize,
    printed: usize,
    refused: usize,
    /// Whether a write is under way.
    is_printing: bool,
    is_stopped: bool,
}

impl Memory {
    pub fn new(window: HeapWindow, ticked: Option<u64>) -> Self {
        let ticked = ticked.unwrap_or_else(span::now);
        Self {
            window,
            ticked,
            lines: 0,
            printed: 0,
            refused: 0,
            is_printing: false,
            is_stopped: false,
        }
    }

    /// No time passes when the clock is set back, so nothing is forgotten early.
    fn tick(&mut self) {
        let now = span::now();
        self.window.tick(now.saturating_sub(self.ticked));
        self.ticked = now;
    }

    /// Records keys, and tells `each` whether to print the line of each.
    fn record(&mut self, keys: &[Hashed], mut each: impl FnMut(usize, bool)) {
        let mut refused = 0;
        self.window.insert_many(keys, |index, result| {
            refused += usize::from(result.is_err());
            each(index, result != Ok(false));
        });
        if self.refused == 0 && refused > 0 {
            note(
                "cuckoo: warning: the window is full, so some lines are printed but not remembered, \
                 and may be printed again. Raise --capacity",
            );
        }
        self.refused += refused;
    }

    pub fn summary(&self) -> String {
        let rate = self.window.false_positive_rate();
        let loss = match rate * self.printed as f64 {
            loss if loss < 0.5 => {
                format!("a {} chance", percent(-(-loss).exp_m1())) + " that a new line was"
            }
            loss => format!("about {} may have been", counted(loss.round() as usize, "new line")),
        };
        let (printed, lines) = (count(self.printed), counted(self.lines, "line"));
        let summary = format!("printed {printed} of {lines}; {loss} dropped as a false positive");
        match self.refused {
            0 => summary,
            refused => format!("{summary}; {} found the window full", counted(refused, "line")),
        }
    }
}

pub struct Sifter {
    memory: Mutex<Memory>,
    /// Notified when lines have been printed and recorded, or could not be printed.
    settled: Condvar,
    params: Params,
    /// Whether the window may be saved at any moment, and so must know only printed lines.
    is_kept: bool,
    skips_bad: bool,
    to_terminal: bool,
}

/// The lines of a chunk as they would be printed.
#[derive(Default)]
pub struct Lines {
    text: Vec<u8>,
    /// For each line that has a key: its hash, its place in the text, and whether it is new.
    keys: Vec<Hashed>,
    places: Vec<Range<usize>>,
    are_new: Vec<bool>,
}

impl Sifter {
    pub fn new(memory: Memory, is_kept: bool, skips_bad: bool) -> Self {
        let (params, to_terminal) = (memory.window.params(), io::stdout().is_terminal());
        Self {
            memory: memory.into(),
            settled: Condvar::new(),
            params,
            is_kept,
            skips_bad,
            to_terminal,
        }
    }

    pub fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets no further write start, and waits a while for one that is under way.
    pub fn stop(&self, patience: Duration) {
        let mut memory = self.memory();
        memory.is_stopped = true;
        drop(self.settled.wait_timeout_while(memory, patience, |memory| memory.is_printing));
    }

    /// Prints the new lines among `part` of the keys, and records them all.
    fn sift(&self, lines: &mut Lines, part: Range<usize>) -> io::Result<()> {
        let (keys, are_new) = (&lines.keys[part.clone()], &mut lines.are_new[part.clone()]);
        let mut memory = self.memory();
        if memory.is_stopped {
            // The scan ends as it does when nobody reads the output any more.
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        memory.is_printing = true;
        memory.tick();
        if self.is_kept {
            let mut fresh = HashSet::with_capacity(keys.len());
            memory
                .window
                .contains_many(keys, |i, found| are_new[i] = !found && fresh.insert(keys[i]));
        } else {
            memory.record(keys, |i, is_new| are_new[i] = is_new);
        }
        // The write may block for ever, and a signal must still be able to save the window.
        drop(memory);
        let printed = are_new.iter().filter(|&&is_new| is_new).count();
        let written = io::stdout().write_all(lines.without_repeats(part.clone()));

        let mut memory = self.memory();
        memory.is_printing = false;
        if memory.is_stopped {
            self.settled.notify_one();
        }
        written?;
        if self.is_kept {
            memory.record(&lines.keys[part.clone()], |_, _| {});
        }
        memory.lines += part.len();
        memory.printed += printed;
        Ok(())
    }

    /// How many keys to sift at once. Looking them all up before any is recorded lets a key outstay
    /// its time by as many lines.
    fn part_len(&self) -> usize {
        match self.memory().window.span() {
            Span::Last(lines) if self.is_kept => (lines as usize / 6).max(1),
            _ => usize::MAX,
        }
    }
}

impl Job for Sifter {
    type Output = Lines;

    fn work(&self, batch: &mut Batch, lines: &mut Lines) -> Result<()> {
        let Params { key_mode, hasher, seed, .. } = self.params;
        let hash = |bytes: &[u8]| hasher.hash(bytes, seed).unwrap_or_default();
        batch.tidy(!key_mode.trims());
        for ((line, value), &mark) in batch.lines.iter().zip(&*batch.values).zip(&*batch.marks) {
            match mark {
                Mark::Leading | Mark::Bad(Fault::LongLine) => continue,
                Mark::Bad(_) if self.skips_bad => continue,
                _ => {}
            }
            let start = lines.text.len();
            if self.to_terminal {
                escape(line, &mut lines.text)
            } else {
                lines.text.extend_from_slice(line)
            }
            lines.text.push(b'\n');
            if mark.is_key() {
                lines.keys.push(Hashed(key_mode.hash(value, hash)));
                lines.places.push(start..lines.text.len());
            }
        }
        Ok(())
    }

    fn deliver(&self, lines: &mut Lines) -> Result<ControlFlow<()>> {
        let (len, step) = (lines.keys.len(), self.part_len());
        lines.are_new.resize(len, false);
        let mut parts =
            (0..len.max(1)).step_by(step).map(|at| at..len.min(at.saturating_add(step)));
        let sifted = parts.try_for_each(|part| self.sift(lines, part));
        lines.clear();
        match sifted {
            Err(error) if is_closed_pipe(&error) => Ok(ControlFlow::Break(())),
            sifted => sifted.map(ControlFlow::Continue).context("cannot write the output"),
        }
    }
}

impl Lines {
    /// Closes up the text of `part` of the keys over its repeats. Lines without a key stay.
    fn without_repeats(&mut self, part: Range<usize>) -> &[u8] {
        let start = if part.start == 0 { 0 } else { self.places[part.start].start };
        let end = self.places.get(part.end).map_or(self.text.len(), |next| next.start);
        let (mut kept, mut rest) = (start, start);
        for (place, &is_new) in self.places[part.clone()].iter().zip(&self.are_new[part]) {
            let wanted = rest..std::hint::select_unpredictable(is_new, place.end, place.start);
            self.text.copy_within(wanted.clone(), kept);
            (kept, rest) = (kept + wanted.len(), place.end);
        }
        self.text.copy_within(rest..end, kept);
        &self.text[start..kept + end - rest]
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.places.clear();
        self.text.clear();
        self.text.shrink_to(1 << 20);
    }
}
