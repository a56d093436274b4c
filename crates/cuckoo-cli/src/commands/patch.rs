//! `cuckoo patch`

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use cuckoo_std::ledger::{Store, StoreError};
use cuckoo_std::patch::{Outcome, PatchError};
use cuckoo_std::{ApplyError, Replacement, apply_patch};

use super::update::commit;
use crate::exit::Status;
use crate::keys::{input_name, is_stdin};
use crate::text::note;

/// Apply a patch from `cuckoo diff` to a shipped copy of a filter
///
/// The filter is replaced atomically with the new version, byte for byte. A patch that is damaged,
/// or is for another version, changes nothing. Applying one twice is harmless.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Patch {
    /// The filter to change, which must have no ledger
    filter: PathBuf,

    /// The patch, or - for standard input
    patch: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo patch cards.cf today.patch
  curl -sf https://example.com/today.patch | cuckoo patch cards.cf -";

impl Patch {
    pub fn run(self) -> Result<Status> {
        let (store, name) = (Store::at(&self.filter)?, self.filter.display());
        // Before the turn, so that swapped arguments are named as such.
        store.header()?;
        let patch = self.open_patch().with_context(|| input_name(&self.patch))?;
        let turn = store.lock()?;
        ensure!(
            !turn.has_ledger()?,
            "{name}: has a ledger, which a patch would leave behind. Update this filter with \
             `cuckoo sync`, and patch only its copies"
        );

        let old =
            File::open(&self.filter).map_err(|e| self.failure(ApplyError::Filter(e.into())))?;
        let mut new =
            Replacement::new(&self.filter).map_err(|e| self.failure(ApplyError::Write(e)))?;
        match apply_patch(old, patch, &mut new).map_err(|error| self.failure(error))? {
            Outcome::AlreadyApplied => note(format_args!("{name}: has this patch already")),
            Outcome::Applied => {
                commit(&self.filter, || new.commit())?;
                note(format_args!("{name}: patched"));
            }
        }
        Ok(Status::Success)
    }

    fn open_patch(&self) -> io::Result<Box<dyn BufRead>> {
        Ok(if is_stdin(&self.patch) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::with_capacity(1 << 16, File::open(&self.patch)?))
        })
    }

    /// Names the file that is at fault.
    fn failure(&self, error: ApplyError) -> anyhow::Error {
        let (filter, patch) = (self.filter.display(), input_name(&self.patch));
        match error {
            ApplyError::Filter(error) => StoreError::Filter(self.filter.clone(), error).into(),
            ApplyError::Write(error) => StoreError::Write(self.filter.clone(), error).into(),
            ApplyError::Patch(PatchError::WrongBase) => anyhow!(
                "{patch}: was not made from this version of {filter}. Apply patches in the order \
                 in which they were made, or copy the whole filter"
            ),
            error => anyhow!("{patch}: {error}"),
        }
    }
}
