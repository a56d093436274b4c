//! `cuckoo merge`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use cuckoo_std::Error;
use cuckoo_std::ledger::{ExactFilter, Store, Stored};
use same_file::is_same_file;

use super::update::{failure, summary};
use crate::exit::Status;
use crate::progress::Progress;
use crate::text::note;

/// Write the exact union of filters
///
/// They need their ledgers, and the same --seed, hasher and key mode. The union has the lowest of
/// their error rates. OUT may be one of them, and then keeps its size if it was built with --fixed.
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
    pub fn run(mut self) -> Result<Status> {
        let store = Store::at(&self.output)?;
        store.ensure_replaceable()?;
        let progress = Progress::new(true);
        progress.step("merging");
        // From the start, because the output may be an input too.
        let turn = store.lock()?;
        let is_output = |path: &Path| is_same_file(path, &self.output).unwrap_or(false);
        self.filters.sort_by_key(|path| !is_output(path));

        let (first, others) = (&self.filters[0], &self.filters[1..]);
        let mut base = load(first)?;
        base.set_fixed(base.is_fixed() && is_output(first));
        let mut union = base.merging();
        for other in others {
            union = union.with(load(other)?).map_err(|error| match error {
                Error::Mismatch(field) => anyhow!(
                    "cannot merge {} and {}: the {field} differs. Build both with the same --seed, \
                     hasher and key mode",
                    first.display(),
                    other.display()
                ),
                error => error.into(),
            })?;
        }
        let advice = "it was built with --fixed";
        let union = Stored::Exact(union.build().map_err(|e| failure(&self.output, e, advice))?);
        progress.step("saving");
        turn.save(&union)?;
        drop(progress);
        note(format_args!("{}: {}", self.output.display(), summary(&union)));
        Ok(Status::Success)
    }
}

fn load(path: &Path) -> Result<ExactFilter> {
    match Store::at(path)?.load()? {
        Stored::Exact(exact) => Ok(exact),
        Stored::Bare(_) => bail!("{} has no ledger, which an exact union needs", path.display()),
    }
}
