//! `cuckoo remove`

use anyhow::{Result, bail};
use cuckoo_std::ledger::Stored;

use super::update::{Update, Updated, summary};
use crate::exit::Status;
use crate::text::{count, keys, note, percent};

/// Remove keys from a filter
///
/// A key that was never added is skipped, and the exit status is then 1. The other keys are still
/// removed.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Remove {
    #[command(flatten)]
    update: Update,

    /// Remove without a ledger, although a key that was never added can then erase another
    #[arg(long)]
    force: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo remove bad.cf unbanned.txt
  cuckoo remove bad.cf -k phish.example";

impl Remove {
    pub fn run(self) -> Result<Status> {
        let path = self.update.filter.display();
        let Updated { stored, given, changed, .. } = self.update.apply(|stored, keys| {
            if matches!(stored, Stored::Bare(_)) && !self.force {
                bail!(
                    "{path} has no ledger, so it cannot tell its keys from false positives. Each \
                     key that was never added has a {} chance to erase a real one. If you are \
                     sure of the keys, use --force",
                    percent(stored.false_positive_rate())
                );
            }
            Ok(stored.remove_all(keys)?)
        })?;
        let (removed, skipped, now) = (keys(changed), count(given - changed), summary(&stored));
        note(format_args!("{path}: removed {removed} ({skipped} not there); now {now}"));
        Ok(Status::found(changed == given))
    }
}
