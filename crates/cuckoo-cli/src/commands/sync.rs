//! `cuckoo sync`

use anyhow::Result;

use super::update::{Update, describe};
use crate::exit::Status;
use crate::text::{count, keys, note};

/// Make a filter hold exactly today's full list
///
/// It removes the keys that the list lacks and adds those that are new, all or none. The filter
/// keeps its kind of key, seed and error rate, and its table if the keys fit, so that `diff` finds
/// few changes. It needs the ledger.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sync {
    #[command(flatten)]
    update: Update,

    /// Drop more than half of the keys, although that is how a failed download looks
    #[arg(long)]
    force: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo sync bad.cf hosts.txt
  curl -fsS https://lists.example/hosts | cuckoo sync bad.cf";

impl Sync {
    pub fn run(self) -> Result<Status> {
        let outcome = self.update.apply(|turn, keys| Ok(turn.sync(keys, self.force)?))?;
        let (path, now) = (self.update.filter.display(), describe(&outcome));
        let (came, went) = (keys(outcome.added), count(outcome.removed));
        note(format_args!("{path}: added {came} and removed {went}; now {now}"));
        Ok(Status::Success)
    }
}
