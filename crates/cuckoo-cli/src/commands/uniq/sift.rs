//! Hashes lines on every core, and prints those that are new.

use std::collections::HashSet;
use std::hint::select_unpredictable;
use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use cuckoo_std::{Hashed, Params, Span};

use super::memory::Memory;
use crate::keys::{Batch, Fault, Job, Mark};
use crate::output::{self, Output, flow_after};

pub struct Sifter {
    memory: Mutex<Memory>,
    /// Notified when lines have been printed and recorded, or could not be printed.
    settled: Condvar,
    params: Params,
    /// Whether the window may be saved at any moment, and so must know only printed lines.
    has_state_file: bool,
    skips_bad: bool,
    output: Output,
}

/// The lines of a chunk as they would be printed.
#[derive(Default)]
pub struct Printout {
    text: Vec<u8>,
    /// For each line that has a key: its hash, its place in the text, and whether it is new.
    keys: Vec<Hashed>,
    places: Vec<Range<usize>>,
    are_new: Vec<bool>,
    /// The parts of the text that are left between the repeats.
    pieces: Vec<Range<usize>>,
}

impl Sifter {
    pub fn new(memory: Memory, has_state_file: bool, skips_bad: bool) -> Self {
        let (params, output) = (memory.window.params(), Output::stdout());
        Self {
            memory: memory.into(),
            settled: Condvar::new(),
            params,
            has_state_file,
            skips_bad,
            output,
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
    fn sift(&self, lines: &mut Printout, part: Range<usize>) -> io::Result<()> {
        let (keys, are_new) = (&lines.keys[part.clone()], &mut lines.are_new[part.clone()]);
        let mut memory = self.memory();
        if memory.is_stopped {
            // The scan ends as it does when nobody reads the output any more.
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        memory.is_printing = true;
        memory.tick();
        if self.has_state_file {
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
        if self.has_state_file {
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
            Span::Last(lines) if self.has_state_file => (lines as usize / 6).max(1),
            _ => usize::MAX,
        }
    }
}

impl Job for Sifter {
    type Output = Printout;

    fn work(&self, batch: &mut Batch, lines: &mut Printout) -> Result<()> {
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
            self.output.push_line(line, &mut lines.text);
            if mark.is_key() {
                lines.keys.push(Hashed(key_mode.hash(value, hash)));
                lines.places.push(start..lines.text.len());
            }
        }
        Ok(())
    }

    fn deliver(&self, lines: &mut Printout) -> Result<ControlFlow<()>> {
        let (len, step) = (lines.keys.len(), self.part_len());
        lines.are_new.resize(len, false);
        let mut parts =
            (0..len.max(1)).step_by(step).map(|at| at..len.min(at.saturating_add(step)));
        let sifted = parts.try_for_each(|part| self.sift(lines, part));
        lines.clear();
        flow_after(sifted)
    }
}

impl Printout {
    /// Closes up the text of `part` of the keys over its repeats. Lines without a key stay.
    fn without_repeats(&mut self, part: Range<usize>) -> &[u8] {
        let start = if part.start == 0 { 0 } else { self.places[part.start].start };
        let end = self.places.get(part.end).map_or(self.text.len(), |next| next.start);
        // The pieces to keep are listed without a branch, as a repeat can be as random as a coin.
        self.pieces.resize(part.len() + 1, 0..0);
        let (mut pieces, mut rest) = (0, start);
        for (place, &is_new) in self.places[part.clone()].iter().zip(&self.are_new[part]) {
            let piece = rest..select_unpredictable(is_new, place.end, place.start);
            self.pieces[pieces] = piece.clone();
            (pieces, rest) = (pieces + usize::from(!piece.is_empty()), place.end);
        }
        self.pieces[pieces] = rest..end;
        let mut kept = start;
        for piece in &self.pieces[..=pieces] {
            self.text.copy_within(piece.clone(), kept);
            kept += piece.len();
        }
        &self.text[start..kept]
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.places.clear();
        output::clear(&mut self.text);
    }
}
