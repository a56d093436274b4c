//! Counts the lines that gave no key, and decides what a bad one means.

use anyhow::{Result, bail};
use memchr::memchr2_iter;

use super::batch::{Batch, Fault, Mark, Place};
use crate::text::{counted, note};

/// How many bad lines are named. The others are only counted.
const NAMED: usize = 5;

/// What a command does about a bad line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnBad {
    /// Fails at once.
    Stop,
    /// Names the first few, and goes on.
    Report,
    /// Only counts it.
    Skip,
}

/// The marks of some consecutive lines.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// As an editor counts them, where a record may span several.
    lines: usize,
    keys: usize,
    empty: usize,
    leading: usize,
    rules: usize,
    bad: usize,
    /// The first few bad lines, each after the number of lines before it.
    faults: Vec<(usize, Fault, Place)>,
}

impl Counts {
    pub fn add(&mut self, batch: &Batch, may_span_lines: bool) {
        let keys = batch.keys();
        self.keys += keys;
        if keys == batch.lines.len() && !may_span_lines {
            self.lines += keys;
            return;
        }
        for (line, mark) in batch.lines.iter().zip(&*batch.marks) {
            match *mark {
                Mark::Key | Mark::Blank | Mark::Header => {}
                Mark::Empty => self.empty += 1,
                Mark::Leading => self.leading += 1,
                Mark::Rule => self.rules += 1,
                Mark::Bad(fault) => {
                    self.bad += 1;
                    if self.faults.len() < NAMED {
                        self.faults.push((self.lines, fault, batch.place));
                    }
                }
            }
            self.lines += 1;
            if may_span_lines {
                let ends = memchr2_iter(b'\r', b'\n', line);
                self.lines += ends.filter(|&end| !line[end..].starts_with(b"\r\n")).count();
            }
        }
    }
}

/// The counts of all input so far.
#[derive(Clone, Debug)]
pub struct Tally {
    on_bad: OnBad,
    has_field: bool,
    /// What the command has to say about a fault, beyond the fault itself.
    pub advice: fn(Fault) -> Option<&'static str>,
    total: Counts,
    first_bad: Option<String>,
}

impl Tally {
    pub(super) fn new(on_bad: OnBad, has_field: bool) -> Self {
        Self { on_bad, has_field, advice: |_| None, total: Counts::default(), first_bad: None }
    }

    /// Lines are numbered from 1 again.
    pub(super) fn start_file(&mut self) {
        self.total.lines = 0;
    }

    /// Takes the counts of the next lines of the file `name`.
    pub(super) fn add(&mut self, name: &str, counts: Counts) -> Result<()> {
        self.total.keys += counts.keys;
        for &(before, fault, place) in
            counts.faults.iter().take(NAMED.saturating_sub(self.total.bad))
        {
            let line = format!("{name}:{}", self.total.lines + before + 1);
            let message = match (fault, place) {
                (Fault::MissingField, Place::Column(column)) => {
                    format!("{line}: there is no {column}")
                }
                _ => self.explain(&line, fault),
            };
            match self.on_bad {
                OnBad::Stop if self.may_lack_field(fault) => bail!("{message}. {FIELD_HINT}"),
                OnBad::Stop => bail!("{message}. To leave such lines out, give --skip-bad"),
                OnBad::Report => note(format_args!("cuckoo: {message}")),
                OnBad::Skip => {}
            }
            self.first_bad.get_or_insert(message);
            self.total.faults.push((before, fault, place));
        }
        let total = &mut self.total;
        total.lines += counts.lines;
        total.empty += counts.empty;
        total.leading += counts.leading;
        total.rules += counts.rules;
        total.bad += counts.bad;
        Ok(())
    }

    pub(super) fn explain(&self, line: &str, fault: Fault) -> String {
        match (self.advice)(fault) {
            Some(advice) => format!("{line}: {fault}. {advice}"),
            None => format!("{line}: {fault}"),
        }
    }

    /// Whether there was a bad line that the user did not ask to skip.
    pub fn has_failed(&self) -> bool {
        self.total.bad > 0 && self.on_bad != OnBad::Skip
    }

    /// Says which lines were left out, if any were.
    pub fn report(&self) {
        let Counts { keys, empty, leading, rules, bad, ref faults, .. } = self.total;
        if leading > 0 {
            note(format_args!("skipped {} before the first record", counted(leading, "line")));
        }
        if rules > 0 {
            let rules = counted(rules, "Adblock rule");
            note(format_args!("skipped {rules}: exceptions, or not for a whole domain"));
        }
        match (&self.first_bad, self.on_bad) {
            (Some(first), OnBad::Skip) => {
                note(format_args!("skipped {}, the first at {first}", counted(bad, "bad line")))
            }
            (Some(_), _) => note(format_args!("cuckoo: {} in all", counted(bad, "bad line"))),
            (None, _) => {}
        }
        if faults.iter().any(|&(_, fault, _)| self.may_lack_field(fault)) {
            note(format_args!("hint: no line had a key of the filter's kind. {FIELD_HINT}"));
        } else if keys == 0 && empty > 0 && self.has_field {
            note("hint: the field was empty or absent in every line. Is the name after -f right?");
        }
    }

    fn may_lack_field(&self, fault: Fault) -> bool {
        use Fault::{HalfByte, NotADigest, NotHex, NotPunycode, Spelling};
        let is_of_kind =
            matches!(fault, NotHex(_) | HalfByte | NotADigest(_) | NotPunycode | Spelling(_));
        is_of_kind && self.total.keys == 0 && !self.has_field
    }
}

const FIELD_HINT: &str = "If the key is only a part of each line, -f may be missing";
