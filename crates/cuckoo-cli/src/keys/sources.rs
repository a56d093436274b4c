//! The arguments that say where keys come from.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use same_file::Handle;

use super::batch::{Batch, Mark, Place};
use super::decode::{Text, decode};
use super::heading::{Field, Layout};
use super::reader::Reader;
use super::scan::{Job, scan};
use super::tally::{OnBad, Tally};
use crate::progress::Progress;
use crate::text::note;

#[derive(Debug, clap::Args)]
pub struct Sources {
    /// Files with one key a line, plain, gzip or zstd. Standard input if there is none, or for `-`
    #[arg(value_name = "KEYS")]
    files: Vec<PathBuf>,

    /// A key itself. May be repeated
    #[arg(short, long = "key", value_name = "KEY", allow_hyphen_values = true, help_heading = INPUT)]
    keys: Vec<OsString>,

    /// The key is this column, by its number or its header, or this JSON member
    #[arg(short, long, value_name = "N|NAME", value_parser = field, help_heading = INPUT)]
    field: Option<Field>,

    /// Split columns on this character, or on `tab`, with CSV quoting
    #[arg(short, long, value_name = "C", requires = "field", value_parser = delimiter)]
    #[arg(help_heading = INPUT)]
    delimiter: Option<u8>,

    /// The first record of each file is a header
    #[arg(long, help_heading = INPUT)]
    pub header: bool,

    /// Count the lines that cannot be read, and go on as if they were not there
    #[arg(long, help_heading = INPUT)]
    pub skip_bad: bool,
}

const INPUT: &str = "Input";

/// One place that keys come from.
pub enum Source<'a> {
    /// Those after `-k`.
    Arguments(Vec<&'a [u8]>),
    File {
        name: String,
        text: Text,
        layout: Layout,
    },
}

impl Sources {
    /// Whether the user types the keys, so that a progress bar would be in the way.
    pub fn is_typed(&self) -> bool {
        self.paths().any(is_stdin) && io::stdin().is_terminal()
    }

    /// Whether standard output is a file. Fails if that is also an input, which would never end.
    pub fn prints_to_file(&self) -> Result<bool> {
        let is_file = |out: &Handle| cuckoo_fs::is_regular(out.as_file());
        let Some(out) = Handle::stdout().ok().filter(is_file) else { return Ok(false) };
        // Opening a named pipe would wait for its writer.
        for path in self.paths().filter(|path| is_stdin(path) || path.is_file()) {
            let input = if is_stdin(path) { Handle::stdin() } else { Handle::from_path(path) };
            if input.is_ok_and(|input| input == out) {
                bail!("{}: this input is also the output", input_name(path));
            }
        }
        Ok(true)
    }

    /// The options that pick the key out of a line, in one spelling.
    pub fn key_options(&self) -> String {
        let field = match &self.field {
            None => return "the whole line".into(),
            Some(Field::Number(number)) => number.to_string(),
            Some(Field::Name(name)) => String::from_utf8_lossy(name).into(),
        };
        let delimiter = self.delimiter.map(|it| format!(" --delimiter {}", it.escape_ascii()));
        format!("--field {field}{}", delimiter.unwrap_or_default())
    }

    /// A tally that does this about bad lines, unless the user has asked to skip them.
    pub fn tally(&self, on_bad: OnBad) -> Tally {
        Tally::new(if self.skip_bad { OnBad::Skip } else { on_bad }, self.field.is_some())
    }

    /// The arguments, and then each file, opened in its turn. See [`Layout::is_line_by_line`].
    pub fn open(
        &self,
        is_line_by_line: bool,
        progress: &Progress,
    ) -> Result<impl Iterator<Item = Result<Source<'_>>> + use<'_>> {
        let bar = progress.reading(self.len()?);
        let keys: Vec<_> = self.keys.iter().map(|key| key.as_encoded_bytes()).collect();
        let files = self.paths().map(move |path| {
            let name = input_name(path);
            let text = open(path)
                .map_err(Into::into)
                .and_then(|bytes| decode(Box::new(bar.wrap_read(bytes))));
            let text = text.map_err(|error| anyhow!("{name}: {error}"))?;
            let (field, delimiter) = (self.field.clone(), self.delimiter);
            let layout = Layout { field, delimiter, has_header: self.header, is_line_by_line };
            Ok(Source::File { name, text, layout })
        });
        Ok((!keys.is_empty()).then(|| Ok(Source::Arguments(keys))).into_iter().chain(files))
    }

    /// Runs `job` over the lines of all that it [opens](Self::open), until the job ends the scan.
    pub fn scan(
        &self,
        is_line_by_line: bool,
        progress: &Progress,
        job: &Arc<impl Job>,
        tally: &mut Tally,
    ) -> Result<()> {
        for source in self.open(is_line_by_line, progress)? {
            if source?.scan(job, tally)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The files to read, in order.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let implied = (self.files.is_empty() && self.keys.is_empty()).then_some(Path::new("-"));
        self.files.iter().map(PathBuf::as_path).chain(implied)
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

impl Source<'_> {
    /// What messages call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Arguments(_) => "-k",
            Self::File { name, .. } => name,
        }
    }

    /// Runs `job` over its lines.
    pub fn scan<J: Job>(self, job: &Arc<J>, tally: &mut Tally) -> Result<ControlFlow<()>> {
        let keys = match self {
            Self::File { name, text, layout } => {
                return scan(name, Reader::new(text, layout), job.clone(), tally);
            }
            Self::Arguments(keys) => keys,
        };
        let (values, marks) = (&mut keys.clone(), &mut vec![Mark::Key; keys.len()]);
        let mut output = J::Output::default();
        job.work(&mut Batch { lines: &keys, values, marks, place: Place::Line }, &mut output)?;
        // The user meant each of these as a key.
        for (key, mark) in keys.iter().zip(marks) {
            let place = || format!("-k {}", String::from_utf8_lossy(key));
            match *mark {
                Mark::Key => {}
                Mark::Bad(fault) => bail!(tally.explain(&place(), fault)),
                _ if key.trim_ascii().is_empty() => bail!("the key after -k is empty"),
                _ => bail!("{}: this is no key of the filter's kind", place()),
            }
        }
        job.deliver(&mut output)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if is_stdin(path) { "(standard input)".into() } else { path.display().to_string() }
}

fn open(path: &Path) -> io::Result<Text> {
    if !is_stdin(path) {
        return Ok(Box::new(File::open(path)?));
    }
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        note(format_args!("Type one key a line, and {end} to finish."));
    }
    // A wider pipe lets its writer run on while we work. If it is no pipe, nothing changes.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
    Ok(Box::new(io::stdin()))
}

fn field(text: &str) -> Result<Field, &'static str> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().map(Field::Number).map_err(|_| "expected a name, or a number from 1 on")
    } else {
        Ok(Field::Name(text.trim().as_bytes().into()))
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[c] if !matches!(c, b'"' | b'\n' | b'\r') => Ok(c),
        _ => Err("expected one ASCII character other than a quote or a line end"),
    }
}
