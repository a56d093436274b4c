//! `cuckoo add`

use anyhow::Result;

use super::update::{Update, describe};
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
        let outcome = self.update.apply(|turn, keys| Ok(turn.add(keys)?))?;
        let remark = match outcome.has_ledger {
            true => format!("{} already there", count(outcome.given - outcome.added)),
            false => "as copies, since there is no ledger".into(),
        };
        let (path, added) = (self.update.filter.display(), keys(outcome.added));
        note(format_args!("{path}: added {added} ({remark}); now {}", describe(&outcome)));
        Ok(Status::Success)
    }
}
