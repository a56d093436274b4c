//! The file of `--state`: a window's image, and a [`Note`].

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;

use anyhow::{Context, Result, ensure};
use cuckoo_fs::{Lock, Replacement, follow_links, if_found, is_regular, remove_leftovers};
use cuckoo_std::HeapWindow;
use same_file::Handle;

use super::memory::Memory;
use super::note::Note;

/// No argument is longer.
const LONGEST_NOTE: u64 = 1 << 20;

/// The right to use a state file, for as long as this lives.
pub struct State {
    path: PathBuf,
    key_options: String,
    _lock: Lock,
}

impl State {
    /// Waits until no other run has the file, and makes sure that it can be saved.
    pub fn lock(path: &Path, key_options: String) -> Result<Self> {
        let name = path.display();
        ensure!(path != "-", "--state needs a file: write ./- for one of that name");
        let lock = || {
            let target = follow_links(path)?;
            drop(Replacement::new(&target)?);
            let lock = Lock::acquire(target.with_added_extension("lock"))?;
            if lock.was_left() {
                remove_leftovers(&target);
            }
            io::Result::Ok(lock)
        };
        let lock = lock().with_context(|| format!("cannot write {name}"))?;
        let is_output =
            Handle::from_path(path).is_ok_and(|it| Handle::stdout().is_ok_and(|out| out == it));
        ensure!(!is_output, "{name}: the state is also the output");
        Ok(Self { path: path.into(), key_options, _lock: lock })
    }

    /// The window and the time of its last tick, unless the file is missing or empty.
    pub fn load(&self) -> Result<Option<(HeapWindow, Option<u64>)>> {
        let stored = || match if_found(File::open(&self.path))? {
            Some(file) if file.metadata()?.len() > 0 => read(file).map(Some),
            _ => Ok(None),
        };
        let Some((window, note)) = stored().with_context(|| self.path.display().to_string())?
        else {
            return Ok(None);
        };
        if let Some(Note { key_options, .. }) = &note {
            let theirs = format!("other key options ({key_options})");
            ensure!(*key_options == self.key_options, self.made_with(&theirs));
        }
        Ok(Some((window, note.map(|note| note.ticked))))
    }

    pub fn made_with(&self, theirs: &str) -> String {
        let name = self.path.display();
        format!(
            "{name} was made with {theirs}. Give the same options, or remove it to start afresh"
        )
    }

    /// Lets go of the window before it waits for the disk.
    pub fn save(&self, memory: MutexGuard<Memory>) -> Result<()> {
        let save = || {
            let mut file = Replacement::new(&self.path)?;
            memory.window.write_to(&mut file)?;
            let note = Note { ticked: memory.ticked, key_options: self.key_options.clone() };
            drop(memory);
            file.write_all(&note.to_bytes())?;
            sync_output()?;
            file.commit().map(drop)
        };
        save().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// A window, and its note. One that a program has saved has none.
pub fn read(mut file: impl Read) -> Result<(HeapWindow, Option<Note>)> {
    let (window, mut rest) = (HeapWindow::read_from(&mut file)?, Vec::new());
    if file.take(LONGEST_NOTE).read_to_end(&mut rest)? == 0 {
        return Ok((window, None));
    }
    let note = Note::parse(&rest)
        .context("damaged: the note after the window does not match its checksum")?;
    Ok((window, Some(note)))
}

/// After a power cut, the state must not know lines that an output file has lost.
fn sync_output() -> io::Result<()> {
    match Handle::stdout() {
        Ok(out) if is_regular(out.as_file()) => out.as_file().sync_data(),
        _ => Ok(()),
    }
}
