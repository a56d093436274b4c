//! `cuckoo check`
//!
//! `watch` keeps the `loaded` filter current. `ask` finds its answers for a batch of lines, those
//! for single IP addresses through `addresses`, and `print` shows them.

mod addresses;
mod ask;
mod loaded;
mod print;
mod watch;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use self::ask::{Asker, Digest, Scratch};
use self::print::{Answers, Print, Printer};
use self::watch::Watch;
use crate::exit::Status;
use crate::keys::{Batch, Fault, Job, OnBad, Sources};
use crate::progress::Progress;

/// Print the lines whose keys may be in a filter
///
/// A key that was added is always found. Any other is found at the filter's error rate. The exit
/// status is 0 if a line was selected, 1 if none was, and 2 after an error or a bad line.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The filter to ask
    filter: PathBuf,

    #[command(flatten)]
    sources: Sources,

    /// Select the lines that are certainly not in the filter
    #[arg(short = 'v', long)]
    invert: bool,

    /// Print only the number of selected lines
    #[arg(short, long, conflicts_with = "verdicts")]
    count: bool,

    /// Print nothing, and stop at the first selected line
    #[arg(short, long)]
    quiet: bool,

    /// Print every line, after MAYBE, NO or BAD and a tab
    #[arg(long)]
    verdicts: bool,

    /// Look up the digest of each key, as for a list of breached passwords
    #[arg(long, value_name = "HASH")]
    digest: Option<Digest>,

    /// Confirm each match in the ledger, so that there is no false positive
    #[arg(long)]
    exact: bool,

    /// Take up the filter again whenever it is replaced
    #[arg(long)]
    reload: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo check bad.cf visits.txt
  cuckoo check bad.cf -q -k phish.example && echo blocked
  cuckoo check bad.cf dns.log.gz --field query
  tail -f access.log | cuckoo check ips.cf --field 1 --reload
  cuckoo check leaked.cf passwords.txt --digest sha1";

impl Check {
    pub fn run(self) -> Result<Status> {
        let Self { digest, exact, .. } = self;
        let load = move |path: &_| Asker::load(path, digest, exact);
        let filter = Watch::new(self.filter.clone(), self.reload, load)?;
        let print = match self {
            Self { quiet: true, .. } => Print::Nothing,
            Self { count: true, .. } => Print::Count,
            Self { verdicts: true, .. } => Print::Verdicts,
            _ => Print::Selected,
        };
        let prints_lines = matches!(print, Print::Selected | Print::Verdicts);
        let to_file = prints_lines && self.sources.prints_to_file()?;
        let printer = Printer::new(print, !self.invert, self.sources.header);
        let lookup = Arc::new(Lookup { filter, printer });

        // Lines that go to a pipe may well end up on the terminal, where a bar would garble them.
        let progress =
            Progress::new((to_file || print == Print::Count) && !self.sources.is_typed());
        let mut tally = self.sources.tally(OnBad::Report);
        tally.advice = advice;
        self.sources.scan(print == Print::Verdicts, &progress, &lookup, &mut tally)?;
        drop(progress);
        let is_found = lookup.printer.finish()? > 0;
        tally.report();
        // As in grep, the one line that `-q` looks for settles it.
        let has_failed = tally.has_failed() && !(self.quiet && is_found);
        Ok(if has_failed { Status::Error } else { Status::found(is_found) })
    }
}

fn advice(fault: Fault) -> Option<&'static str> {
    match fault {
        Fault::NotADigest(20) => Some("To look up a password by its digest, give --digest sha1"),
        Fault::NotADigest(32) => Some("To look up a password by its digest, give --digest sha256"),
        _ => None,
    }
}

struct Lookup {
    filter: Watch<Asker>,
    printer: Printer,
}

impl Job for Lookup {
    type Output = (Scratch, Answers);

    fn work(&self, batch: &mut Batch, (scratch, answers): &mut Self::Output) -> Result<()> {
        let found = self.filter.current().ask(batch, scratch)?;
        self.printer.add(batch, found, answers);
        Ok(())
    }

    fn deliver(&self, (_, answers): &mut Self::Output) -> Result<ControlFlow<()>> {
        self.printer.deliver(answers)
    }
}
