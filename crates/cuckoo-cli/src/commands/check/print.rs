//! Selects lines by their answers, and prints them.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};

use crate::exit::is_closed_pipe;
use crate::keys::{Batch, Mark};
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
    to_terminal: bool,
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
        let to_terminal = io::stdout().is_terminal();
        Self { print, wanted, prints_header, to_terminal, selected: AtomicU64::new(0) }
    }

    /// `found` is the answer for each line that has a key.
    pub fn add(
        &self,
        batch: &Batch,
        found: &[bool],
        Answers { text, selected, picks }: &mut Answers,
    ) {
        picks.resize(found.len(), 0);
        let (mut picked, mut headers, wanted) = (0, 0, self.wanted);
        // Without a branch on the answer, which can be as random as a coin.
        let mut pick = |index, is_picked| {
            picks[picked] = index;
            picked += usize::from(is_picked);
        };
        if batch.keys() == found.len() {
            found.iter().enumerate().for_each(|(index, &found)| pick(index, found == wanted));
        } else {
            for (index, (&mark, &found)) in batch.marks.iter().zip(found).enumerate() {
                let is_header = mark == Mark::Header && self.prints_header;
                headers += usize::from(is_header);
                let is_absent = mark == Mark::Empty && !wanted;
                pick(index, mark.is_key() & (found == wanted) | is_absent | is_header);
            }
        }
        *selected += (picked - headers) as u64;
        match self.print {
            Print::Selected => {
                picks[..picked].iter().for_each(|&i| self.push_line(batch.lines[i], text))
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
        let flow = write_out(&answers.text);
        answers.text.clear();
        answers.text.shrink_to(1 << 20);
        flow
    }

    /// Returns the number of selected lines, and prints it if that was asked for.
    pub fn finish(&self) -> Result<u64> {
        let selected = self.selected.load(Relaxed);
        if self.print == Print::Count {
            let _ = write_out(format!("{selected}\n").as_bytes())?;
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
            self.push_line(line, text);
        }
    }

    #[inline(always)]
    fn push_line(&self, line: &[u8], text: &mut Vec<u8>) {
        if self.to_terminal {
            escape(line, text)
        } else {
            text.extend_from_slice(line)
        }
        text.push(b'\n');
    }
}

/// Writes whole lines, which standard output passes on at once. Breaks if nobody reads them.
fn write_out(lines: &[u8]) -> Result<ControlFlow<()>> {
    match io::stdout().write_all(lines) {
        Err(error) if is_closed_pipe(&error) => Ok(ControlFlow::Break(())),
        written => written.map(ControlFlow::Continue).context("cannot write the output"),
    }
}
