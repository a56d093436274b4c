//! `cuckoo remove`

use anyhow::{Result, bail};
use cuckoo_std::ledger::{Outcome, Store};

use super::update::{Update, describe};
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
        let outcome = self.update.apply(|turn, keys| {
            if !turn.has_ledger()? && !self.force {
                let header = Store::at(&self.update.filter)?.header()?;
                bail!(
                    "{path} has no ledger, so it cannot tell its keys from false positives. Each \
                     key that was never added has a {} chance to erase a real one. If you are \
                     sure of the keys, use --force",
                    percent(header.params.false_positive_rate(header.len))
                );
            }
            Ok(turn.remove(keys)?)
        })?;
        let Outcome { given, removed, .. } = outcome;
        let (gone, skipped, now) = (keys(removed), count(given - removed), describe(&outcome));
        note(format_args!("{path}: removed {gone} ({skipped} not there); now {now}"));
        Ok(Status::found(removed == given))
    }
}
