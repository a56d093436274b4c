//! `cuckoo check`

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail};
use cuckoo_std::HeapFilter;
use cuckoo_std::ledger::StoreError;
use same_file::Handle;

use crate::exit::{Status, is_closed_pipe};
use crate::keys::{Batch, Input, Job};
use crate::progress::Progress;
use crate::text::escape;

/// Print the lines whose keys may be in a filter
///
/// A key that was added is always found. Any other is found at the filter's error rate. The exit
/// status is 0 if a line was selected, 1 if none was, and 2 on an error.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The filter to ask
    filter: PathBuf,

    #[command(flatten)]
    input: Input,

    /// Select the lines that are certainly not in the filter
    #[arg(short = 'v', long)]
    invert: bool,

    /// Print only the number of selected lines
    #[arg(short, long, conflicts_with = "verdicts")]
    count: bool,

    /// Print nothing, and stop at the first selected line
    #[arg(short, long)]
    quiet: bool,

    /// Print every line, after MAYBE or NO and a tab
    #[arg(long)]
    verdicts: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo check bad.cf visits.txt
  cuckoo check bad.cf -q -k phish.example && echo blocked
  tail -f access.log | cuckoo check bad.cf --field 1";

impl Check {
    pub fn run(self) -> Result<Status> {
        let filter = HeapFilter::load(&self.filter)
            .map_err(|error| StoreError::Filter(self.filter.clone(), error))?;
        let print = match self {
            Self { quiet: true, .. } => Print::Nothing,
            Self { count: true, .. } => Print::Count,
            Self { verdicts: true, .. } => Print::Verdicts,
            _ => Print::Selected,
        };
        let prints_lines = matches!(print, Print::Selected | Print::Verdicts);
        let to_file = prints_lines && self.writes_to_file()?;
        let key_mode = filter.params().key_mode;
        let lookup = Arc::new(Lookup {
            filter,
            wanted: !self.invert,
            print,
            to_terminal: io::stdout().is_terminal(),
            selected: AtomicU64::new(0),
        });

        // Lines that go to a pipe may well end up on the terminal, where a bar would garble them.
        let progress = Progress::new((to_file || print == Print::Count) && !self.input.is_typed());
        self.input.scan(key_mode, &lookup, &progress)?;
        drop(progress);
        let selected = lookup.selected.load(Relaxed);
        if print == Print::Count {
            let _ = write_out(format!("{selected}\n").as_bytes())?;
        }
        Ok(Status::found(selected > 0))
    }

    /// Fails if that file is also an input, which would then never end.
    fn writes_to_file(&self) -> Result<bool> {
        let is_file = |out: &Handle| out.as_file().metadata().is_ok_and(|found| found.is_file());
        let Some(out) = Handle::stdout().ok().filter(is_file) else { return Ok(false) };
        for path in self.input.paths().filter(|path| path.is_file()) {
            if Handle::from_path(path).is_ok_and(|input| input == out) {
                bail!("{}: this input is also the output", path.display());
            }
        }
        Ok(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Print {
    Selected,
    Verdicts,
    Count,
    Nothing,
}

struct Lookup {
    filter: HeapFilter,
    /// The answer that selects a line.
    wanted: bool,
    print: Print,
    to_terminal: bool,
    selected: AtomicU64,
}

#[derive(Default)]
struct Answers {
    text: Vec<u8>,
    selected: u64,
    /// Which lines of the batch in hand are selected.
    picks: Vec<usize>,
}

impl Lookup {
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

impl Job for Lookup {
    type Output = Answers;

    fn work(&self, Batch { lines, keys }: Batch, Answers { text, selected, picks }: &mut Answers) {
        picks.resize(keys.len(), 0);
        let mut picked = 0;
        // Without a branch, as the answers can be as random as a coin.
        self.filter.contains_many(keys, |index, found| {
            picks[picked] = index;
            picked += usize::from(found == self.wanted);
        });
        *selected += picked as u64;
        let mut picks = picks[..picked].iter().copied().peekable();
        match self.print {
            Print::Selected => picks.for_each(|index| self.push_line(lines[index], text)),
            Print::Verdicts => {
                for (index, line) in lines.iter().enumerate() {
                    let found = picks.next_if_eq(&index).is_some() == self.wanted;
                    text.extend_from_slice(if found { b"MAYBE\t" } else { b"NO\t" });
                    self.push_line(line, text);
                }
            }
            Print::Count | Print::Nothing => {}
        }
    }

    fn deliver(&self, answers: &mut Answers) -> Result<ControlFlow<()>> {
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
}

/// Writes whole lines, which standard output passes on at once. Breaks if nobody reads them.
fn write_out(lines: &[u8]) -> Result<ControlFlow<()>> {
    match io::stdout().write_all(lines) {
        Err(error) if is_closed_pipe(&error) => Ok(ControlFlow::Break(())),
        written => written.map(ControlFlow::Continue).context("cannot write the output"),
    }
}
