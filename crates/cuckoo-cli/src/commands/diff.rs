//! `cuckoo diff`

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cuckoo_std::ledger::StoreError;
use cuckoo_std::patch::{self, PATCH_HEADER_LEN, PATCH_MAGIC};
use cuckoo_std::{Error, Field, HEADER_LEN, HeapFilter, LoadError, Replacement};

use super::update::commit;
use crate::exit::Status;
use crate::text::{self, note};

/// Write the patch that turns one version of a filter into another
///
/// It takes a few bytes for each key that `sync`, `add` or `remove` changed. `cuckoo patch` applies
/// it, and so do the Rust and C libraries. Like a filter, it contains the seed.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// The filter as it was shipped
    old: PathBuf,

    /// The filter as it is now
    new: PathBuf,

    /// The patch to write, or - for standard output
    #[arg(short, long, value_name = "PATCH")]
    output: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  cp cards.cf shipped.cf
  cuckoo sync cards.cf today.txt
  cuckoo diff shipped.cf cards.cf -o today.patch";

/// In a smaller table, a few keys are a large part.
const SMALL_TABLE: usize = 4096;

impl Diff {
    pub fn run(self) -> Result<Status> {
        let to_stdout = self.output == Path::new("-");
        if to_stdout {
            ensure!(!io::stdout().is_terminal(), "a patch is binary: name a file after -o");
        } else if !is_replaceable(&self.output) {
            return Err(StoreError::Occupied(self.output, "patch").into());
        }

        let ((old, _), (new, new_len)) = (load(&self.old)?, load(&self.new)?);
        let (mismatch, table_len) = (old.params().ensure_same(&new.params()), new.table().len());
        let diff =
            patch::Diff::from_tables((old.header(), old.table()), (new.header(), new.table()))?
                .with_page_checksums(new_len > HEADER_LEN + table_len);

        let cannot_write = || format!("{}: cannot write", self.output.display());
        if to_stdout {
            write(&diff, io::stdout().lock()).with_context(cannot_write)?;
        } else {
            // It has the seed, so it is as private as the filter.
            let mut file = Replacement::like(&self.output, &self.new).with_context(cannot_write)?;
            write(&diff, &mut file).with_context(cannot_write)?;
            commit(&self.output, || file.commit())?;
        }

        let (name, len) = (self.output.display(), diff.patch_len());
        note(format_args!("{name}: {}, for a filter of {}", text::size(len), text::size(new_len)));
        if len - PATCH_HEADER_LEN > table_len / 4 {
            self.explain_size(mismatch, table_len);
        }
        Ok(Status::Success)
    }

    fn explain_size(&self, mismatch: Result<(), Error>, table_len: usize) {
        let why = match mismatch {
            Err(Error::Mismatch(field)) if field != Field::KeyMode => {
                format!("was rebuilt with another {field}")
            }
            _ if table_len > SMALL_TABLE => "was rebuilt, or many of its keys changed".into(),
            _ => return,
        };
        note(format_args!("note: the patch is large because {} {why}", self.new.display()));
        note("hint: update one filter with `cuckoo sync`, and build it with --capacity to spare");
    }
}

/// A filter, and the length of its file, which may be a pipe.
fn load(path: &Path) -> Result<(HeapFilter, usize), StoreError> {
    let load = || {
        let mut file = File::open(path)?.take(u64::MAX);
        let filter = HeapFilter::read_all(&mut file)?;
        Ok::<_, LoadError>((filter, (u64::MAX - file.limit()) as usize))
    };
    load().map_err(|error| StoreError::Filter(path.into(), error))
}

/// Whether writing there would destroy nothing but an earlier patch.
fn is_replaceable(path: &Path) -> bool {
    let Ok(found) = fs::metadata(path) else { return true };
    let mut start = Vec::new();
    let read = |file: File| file.take(PATCH_MAGIC.len() as u64).read_to_end(&mut start);
    found.is_file() && File::open(path).and_then(read).is_ok() && PATCH_MAGIC.starts_with(&start)
}

fn write(diff: &patch::Diff, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    diff.write(|chunk| out.write_all(chunk))?;
    out.flush()
}
