//! The arguments that say where keys come from.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use cuckoo_std::ledger::{Collector, KeySet};
use cuckoo_std::{Error, KeyMode, Params};

use super::scan::scan;
use super::{Batch, Column, Job, Syntax};
use crate::progress::Progress;
use crate::text::note;

#[derive(Debug, clap::Args)]
pub struct Input {
    /// Files with one key a line. Standard input if there is none, or for `-`
    #[arg(value_name = "KEYS")]
    files: Vec<PathBuf>,

    /// A key itself. May be repeated
    #[arg(short, long = "key", value_name = "KEY", allow_hyphen_values = true)]
    keys: Vec<OsString>,

    /// Take the key from this column of each line, counted from 1 and split on blanks
    #[arg(short, long, value_name = "N")]
    field: Option<NonZeroUsize>,

    /// Split columns on this character, with CSV quoting. `tab` or `\t` is a tab
    #[arg(short, long, value_name = "C", requires = "field", value_parser = delimiter)]
    delimiter: Option<u8>,
}

impl Input {
    /// Whether the user types the keys, so that a progress bar would be in the way.
    pub fn is_typed(&self) -> bool {
        self.paths().any(is_stdin) && io::stdin().is_terminal()
    }

    /// The files to read, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let implied = (self.files.is_empty() && self.keys.is_empty()).then_some(Path::new("-"));
        self.files.iter().map(PathBuf::as_path).chain(implied)
    }

    /// Runs `job` over the keys of the arguments, and then over those of each file.
    pub fn scan(&self, key_mode: KeyMode, job: &Arc<impl Job>, progress: &Progress) -> Result<()> {
        let bar = progress.reading(self.len()?);
        if self.scan_arguments(key_mode, &**job)?.is_break() {
            return Ok(());
        }
        let column = self.field.map(|number| Column { number, delimiter: self.delimiter });
        for path in self.paths() {
            let (name, reader) = open(path)?;
            let reader = bar.wrap_read(reader);
            if scan(name, reader, Syntax { key_mode, column }, job.clone())?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// All distinct keys, hashed for a filter with these parameters.
    pub fn collect(&self, params: Params, progress: &Progress) -> Result<KeySet> {
        let collector = Arc::new(Collector::new(params));
        self.scan(params.key_mode, &collector, progress)?;
        progress.step("sorting");
        Ok(collector.take()?)
    }

    fn scan_arguments<J: Job>(&self, key_mode: KeyMode, job: &J) -> Result<ControlFlow<()>> {
        let syntax = Syntax { key_mode, column: None };
        let mut keys: Vec<_> = self.keys.iter().map(|key| key.as_encoded_bytes()).collect();
        if keys.iter().any(|key| syntax.is_blank(key)) {
            bail!("the key after -k is empty");
        }
        let mut output = J::Output::default();
        syntax
            .parse_lines(&[], &mut keys, |batch| job.work(batch, &mut output))
            .map_err(|bad| anyhow!("-k {}: {}", self.keys[bad.index].display(), bad.fault))?;
        job.deliver(&mut output)
    }

    /// The size of all files, if it is known. This also finds a mistyped name before any work.
    fn len(&self) -> Result<Option<u64>> {
        let len_of = |path: &Path| match fs::metadata(path) {
            _ if is_stdin(path) => Ok(None),
            Ok(found) => Ok(found.is_file().then_some(found.len())),
            Err(error) => {
                bail!("{}: {error}. To give a key and not a file, use -k", path.display())
            }
        };
        Ok(self.paths().map(len_of).collect::<Result<Vec<_>>>()?.into_iter().sum())
    }
}

impl Job for Collector {
    type Output = Option<Error>;

    fn work(&self, Batch { keys, .. }: Batch, failure: &mut Option<Error>) {
        // An empty cell is no key, as a blank line is none.
        let added = if keys.iter().any(|key| key.is_empty()) {
            self.extend(&keys.iter().filter(|key| !key.is_empty()).collect::<Vec<_>>())
        } else {
            self.extend(keys)
        };
        *failure = failure.or(added.err());
    }

    fn deliver(&self, failure: &mut Option<Error>) -> Result<ControlFlow<()>> {
        failure.take().map_or(Ok(ControlFlow::Continue(())), |error| Err(error.into()))
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name that errors use for a file, and its bytes.
fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if !is_stdin(path) {
        let file = File::open(path).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        return Ok((path.display().to_string(), Box::new(file)));
    }
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        note(format_args!("Type one key a line, and {end} to finish."));
    }
    // A wider pipe lets its writer run on while we work. If it is no pipe, nothing changes.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
    Ok(("(standard input)".into(), Box::new(io::stdin())))
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[c] if !matches!(c, b'"' | b'\n' | b'\r') => Ok(c),
        _ => Err("expected one ASCII character other than a quote or a line end"),
    }
}
