//! What the commands that write a filter share.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use cuckoo_std::ledger::{Draft, Outcome, Spooled, Store, StoreError, Turn};
use cuckoo_std::{Durability, Error};

use crate::exit::start_committing;
use crate::list::Input;
use crate::progress::Progress;
use crate::text::{self, count, note, percent};

/// The arguments of `add`, `remove` and `sync`.
#[derive(Debug, clap::Args)]
pub struct Update {
    /// The filter to change
    pub filter: PathBuf,

    #[command(flatten)]
    input: Input,
}

impl Update {
    /// Reads the keys, has `change` draft the new filter in its turn, and commits that.
    pub fn apply(
        &self,
        change: impl for<'a> FnOnce(&'a Turn, Spooled) -> Result<Draft<'a>>,
    ) -> Result<Outcome> {
        let store = Store::at(&self.filter)?;
        let params = store.header()?.params;
        ensure!(store.path().is_file(), "{}: only a file can be updated", self.filter.display());
        let progress = Progress::new(!self.input.is_typed());
        // Before the turn, so that a slow pipe holds up no other writer.
        let keys = self.input.collect(&store, params, &progress)?;
        progress.step("waiting for another update");
        let turn = store.lock()?;
        progress.step("updating");
        let path = self.filter.display();
        let draft = change(&turn, keys).map_err(|error| match error.downcast_ref() {
            Some(StoreError::Keys(Error::Mismatch(field))) => {
                anyhow!("{path}: replaced meanwhile by one with another {field}")
            }
            _ => error,
        })?;
        progress.step("saving");
        let outcome = commit_draft(draft)?;
        drop(progress);
        note_new_shape(&self.filter, &outcome);
        Ok(outcome)
    }
}

/// Puts a draft's files in place.
pub fn commit_draft(draft: Draft) -> Result<Outcome, StoreError> {
    let (path, outcome) = (draft.store().path().to_owned(), draft.outcome());
    commit(&path, || draft.commit()).map(|()| outcome)
}

/// Runs the step that replaces the file at `path`. Nothing that fails afterwards is an error.
pub fn commit<E>(path: &Path, replace: impl FnOnce() -> Result<Durability, E>) -> Result<(), E> {
    start_committing();
    if let Durability::Unconfirmed(error) = replace()? {
        let path = path.display();
        note(format_args!("cuckoo: {path} is written, but may not survive a power cut: {error}"));
    }
    Ok(())
}

/// Says what an update did to the table or to its error rate, beyond its keys.
pub fn note_new_shape(path: &Path, &Outcome { before, params, has_ledger, .. }: &Outcome) {
    let path = path.display();
    if params.buckets != before.buckets {
        let how = if has_ledger { "rebuilt" } else { "grown" };
        let (from, to) = (count(before.buckets), count(params.buckets));
        note(format_args!("{path}: out of room, so {how} from {from} to {to} buckets"));
    }
    let [from, to] = [before, params].map(|p| cuckoo_std::kind::probes(p.key_mode, &p.detail));
    if params.bits != before.bits {
        let bits = params.bits;
        note(format_args!("{path}: rebuilt with {bits}-bit fingerprints, to keep its error rate"));
    } else if to > from {
        note(format_args!("{path}: a query now takes up to {to} probes, where it took {from}"));
    }
}

/// `1,000 keys in 1.81 KiB, error rate 0.088%`
pub fn describe(outcome: &Outcome) -> String {
    let size = text::size(outcome.params.image_len().unwrap_or_default());
    format!("{} in {size}, error rate {}", text::keys(outcome.entries), percent(outcome.error_rate))
}
