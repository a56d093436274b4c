//! Selects lines by their answers, and prints them.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::keys::{Batch, Mark, STRIDE, matches};
use crate::output::{self, Output, flow_after};
use crate::text::escape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Print {
    Selected,
    Verdicts,
    Count,
    Nothing,
}

pub struct Printer {
    print: Print,
    /// The answer that selects a line.
    wanted: bool,
    prints_header: bool,
    output: Output,
    selected: AtomicU64,
}

/// What a thread has yet to print.
#[derive(Default)]
pub struct Answers {
    text: Vec<u8>,
    selected: u64,
    /// Which lines of the batch in hand are selected.
    picks: Vec<usize>,
}

impl Printer {
    pub fn new(print: Print, wanted: bool, prints_header: bool) -> Self {
        Self { print, wanted, prints_header, output: Output::stdout(), selected: AtomicU64::new(0) }
    }

    /// `found` is the answer for each line that has a key.
    pub fn add(
        &self,
        batch: &Batch,
        found: &[bool],
        Answers { text, selected, picks }: &mut Answers,
    ) {
        picks.clear();
        let mut headers = 0;
        if batch.keys() == found.len() {
            pick_equal(found, self.wanted, picks);
        } else {
            picks.resize(found.len(), 0);
            let mut picked = 0;
            // Without a branch on the answer, which can be as random as a coin.
            for (index, (&mark, &found)) in batch.marks.iter().zip(found).enumerate() {
                let is_header = mark == Mark::Header && self.prints_header;
                let is_absent = mark == Mark::Empty && !self.wanted;
                let is_match = mark.is_key() & (found == self.wanted);
                headers += usize::from(is_header);
                picks[picked] = index;
                picked += usize::from(is_match | is_absent | is_header);
            }
            picks.truncate(picked);
        }
        *selected += (picks.len() - headers) as u64;
        match self.print {
            Print::Selected => {
                picks.iter().for_each(|&i| self.output.push_line(batch.lines[i], text))
            }
            Print::Verdicts => {
                for ((line, mark), &found) in batch.lines.iter().zip(&*batch.marks).zip(found) {
                    self.push_verdict(line, *mark, found, text);
                }
            }
            Print::Count | Print::Nothing => {}
        }
    }

    pub fn deliver(&self, answers: &mut Answers) -> Result<ControlFlow<()>> {
        let selected = std::mem::take(&mut answers.selected);
        self.selected.fetch_add(selected, Relaxed);
        if self.print == Print::Nothing && selected > 0 {
            return Ok(ControlFlow::Break(()));
        }
        // These are whole lines, which standard output passes on at once.
        let written = io::stdout().write_all(&answers.text);
        output::clear(&mut answers.text);
        flow_after(written)
    }

    /// Returns the number of selected lines, and prints it if that was asked for.
    pub fn finish(&self) -> Result<u64> {
        let selected = self.selected.load(Relaxed);
        if self.print == Print::Count {
            let _ = flow_after(writeln!(io::stdout(), "{selected}"))?;
        }
        Ok(selected)
    }

    fn push_verdict(&self, line: &[u8], mark: Mark, found: bool, text: &mut Vec<u8>) {
        text.extend_from_slice(match mark {
            Mark::Key if found => b"MAYBE\t",
            Mark::Key | Mark::Empty | Mark::Blank | Mark::Header => b"NO\t",
            Mark::Leading | Mark::Rule | Mark::Bad(_) => b"BAD\t",
        });
        // The reader of the answers may take a CR for a line end too.
        if memchr::memchr2(b'\r', b'\n', line).is_some() {
            escape(line, text);
            text.push(b'\n');
        } else {
            self.output.push_line(line, text);
        }
    }
}

/// Appends the indices of the answers that are as `wanted`. It compares many at a time, so an
/// answer that is not costs almost nothing.
fn pick_equal(found: &[bool], wanted: bool, picks: &mut Vec<usize>) {
    let (strides, rest) = found.as_chunks::<STRIDE>();
    for (stride, start) in strides.iter().zip((0..).step_by(STRIDE)) {
        let mut mask = matches(&stride.map(u8::from), [wanted.into()]);
        picks.extend((0..mask.count_ones()).map(move |_| {
            let lowest = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            start + lowest
        }));
    }
    picks.extend((found.len() - rest.len()..found.len()).filter(|&index| found[index] == wanted));
}
