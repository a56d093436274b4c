//! What the commands that write a filter share.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use cuckoo_std::ledger::{KeySet, Store, Stored};
use cuckoo_std::{Error, HEADER_LEN, HeapFilter, Params};

use crate::exit::is_full;
use crate::keys::Input;
use crate::progress::Progress;
use crate::text;

/// The arguments of `add` and `remove`.
#[derive(Debug, clap::Args)]
pub struct Update {
    /// The filter to change
    pub filter: PathBuf,

    #[command(flatten)]
    input: Input,
}

/// What an [`Update`] did.
pub struct Updated {
    pub stored: Stored,
    pub before: Params,
    /// The distinct keys of the input.
    pub given: usize,
    pub changed: usize,
}

impl Update {
    /// Reads the keys, applies `change` to the filter in its turn, and saves it if any key changed.
    pub fn apply(
        &self,
        change: impl FnOnce(Stored, KeySet) -> Result<(Stored, usize)>,
    ) -> Result<Updated> {
        let store = Store::at(&self.filter)?;
        let progress = Progress::new(!self.input.is_typed());
        // Before the turn, so that a slow pipe holds up no other writer.
        let keys = self.input.collect(store.header()?.params, &progress)?;
        progress.step("waiting for another update");
        let turn = store.lock()?;
        progress.step("updating");
        let stored = store.load()?;
        let (before, given) = (stored.params(), keys.len());
        let (stored, changed) =
            change(stored, keys).map_err(|error| match error.downcast_ref() {
                Some(Error::Mismatch(field)) => {
                    anyhow!(
                        "{}: replaced meanwhile by one with another {field}",
                        self.filter.display()
                    )
                }
                _ => error,
            })?;
        if changed > 0 {
            progress.step("saving");
            turn.save(&stored)?;
        }
        Ok(Updated { stored, before, given, changed })
    }
}

/// Names the filter in an error, and adds `advice` if the filter is full.
pub fn failure(filter: &Path, error: Error, advice: &str) -> anyhow::Error {
    let filter = filter.display();
    anyhow::Error::new(error).context(if is_full(&error) {
        format!("{filter}: FULL, and nothing was written ({advice})")
    } else {
        filter.to_string()
    })
}

/// `1,000 keys in 1.81 KiB, error rate 0.088%`
pub fn summary(filter: &HeapFilter) -> String {
    let (keys, size) = (text::keys(filter.len()), text::size(HEADER_LEN + filter.table().len()));
    format!("{keys} in {size}, error rate {}", text::percent(filter.false_positive_rate()))
}
