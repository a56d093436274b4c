//! `cuckoo merge`

use std::path::PathBuf;

use anyhow::Result;
use cuckoo_std::ledger::Store;

use super::update::{commit_draft, describe, note_new_shape};
use crate::exit::Status;
use crate::progress::Progress;
use crate::text::note;

/// Write the exact union of filters
///
/// They need their ledgers, and the same --seed, hasher and kind of key. The union has the lowest of
/// their error rates. OUT may be one of them, and then keeps its table if it was built with --fixed.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    /// The filter to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The filters to merge
    #[arg(value_name = "FILTER", required = true, num_args = 2..)]
    filters: Vec<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo build -o ads.cf --seed 42 ads.txt
  cuckoo build -o malware.cf --seed 42 malware.txt
  cuckoo merge -o all.cf ads.cf malware.cf";

impl Merge {
    pub fn run(self) -> Result<Status> {
        let store = Store::at(&self.output)?;
        store.ensure_replaceable()?;
        let inputs = self.filters.iter().map(Store::at).collect::<Result<Vec<_>, _>>()?;
        let progress = Progress::new(true);
        progress.step("merging");
        // From the start, because the output may be an input too.
        let turn = store.lock()?;
        let draft = turn.merge(&inputs[0], &inputs[1..])?;
        progress.step("saving");
        let outcome = commit_draft(draft)?;
        drop(progress);
        note_new_shape(&self.output, &outcome);
        note(format_args!("{}: {}", self.output.display(), describe(&outcome)));
        Ok(Status::Success)
    }
}
