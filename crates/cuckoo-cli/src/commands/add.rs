//! `cuckoo add`

use anyhow::Result;
use cuckoo_std::ledger::Stored;

use super::update::{Update, Updated, failure, summary};
use crate::exit::Status;
use crate::text::{count, keys, note};

/// Add keys to a filter, all or none
///
/// Keys that the filter already has are skipped, and a table without room is rebuilt larger. Both
/// take the ledger: without it, each run stores another copy of its keys while there is room. The
/// exit status is 3 if the keys do not fit.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Add {
    #[command(flatten)]
    update: Update,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo add bad.cf today.txt
  cuckoo add bad.cf -k phish.example -k spam.example";

impl Add {
    pub fn run(self) -> Result<Status> {
        let path = &self.update.filter;
        let Updated { stored, before, given, changed } = self.update.apply(|stored, keys| {
            let advice = match &stored {
                Stored::Exact(exact) if exact.is_fixed() => "it was built with --fixed",
                Stored::Exact(_) => "the keys collide: build it with --hasher siphash",
                Stored::Bare(_) => "without a ledger it cannot be rebuilt",
            };
            stored.insert_all(keys).map_err(|error| failure(path, error, advice))
        })?;

        let (path, buckets) = (path.display(), stored.params().buckets);
        if buckets != before.buckets {
            let how = if matches!(stored, Stored::Exact(_)) { "rebuilt" } else { "grown" };
            let (from, to) = (count(before.buckets), count(buckets));
            note(format_args!("{path}: out of room, so {how} from {from} to {to} buckets"));
        }
        let remark = match stored {
            Stored::Exact(_) => format!("{} already there", count(given - changed)),
            Stored::Bare(_) => "as copies, since there is no ledger".into(),
        };
        note(format_args!("{path}: added {} ({remark}); now {}", keys(changed), summary(&stored)));
        Ok(Status::Success)
    }
}
