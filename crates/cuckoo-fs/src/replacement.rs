//! Writes a file beside its target, and renames it over that.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{access, directory_of, follow_links, if_found, rename, temporary, unnamed};

/// The next contents of a file. Nobody sees them before [`commit`](Self::commit), and dropping it
/// leaves the file as it was.
///
/// The new file is never open to anyone whom the old one kept out. It keeps the owner, the group,
/// the mode and the access list wherever the system allows.
#[derive(Debug)]
pub struct Replacement {
    file: File,
    /// `None` while the file has no name at all.
    name: Option<TempPath>,
    target: PathBuf,
    is_synced: bool,
}

/// Whether a file that was replaced is sure to stay so if the power fails.
#[derive(Debug)]
pub enum Durability {
    /// It is.
    Confirmed,
    /// Its directory could not be synced, so a power cut may bring the old file back.
    Unconfirmed(io::Error),
}

impl Replacement {
    /// Starts to replace or create the file that `path` leads to.
    ///
    /// # Errors
    ///
    /// If its directory cannot be written, or something other than a regular file is there.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::create(path.as_ref(), None)
    }

    /// Like [`new`](Self::new), but a file that is not there yet gets the access of `model`. If
    /// that is missing too, on Unix only its owner can read it.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn like(path: impl AsRef<Path>, model: impl AsRef<Path>) -> io::Result<Self> {
        Self::create(path.as_ref(), Some(model.as_ref()))
    }

    /// The file that is being written.
    pub fn as_file(&self) -> &File {
        &self.file
    }

    /// Waits until the contents are on the disk, which is the slow part of a commit.
    ///
    /// # Errors
    ///
    /// If they could not be written.
    pub fn sync(&mut self) -> io::Result<()> {
        if !self.is_synced {
            sync(&self.file)?;
            self.is_synced = true;
        }
        Ok(())
    }

    /// Puts the new file in the place of the old one.
    ///
    /// # Errors
    ///
    /// Only if the old one is still there.
    pub fn commit(mut self) -> io::Result<Durability> {
        self.sync()?;
        let Self { file, name, target, .. } = self;
        let mut name = match name {
            Some(name) => name,
            None => {
                let ((), name) = temporary::make(&target, |path| unnamed::link(&file, path))?;
                // Btrfs does not sync a file while it has no name.
                sync(&file)?;
                name
            }
        };
        // SMB does not rename a file that is open.
        drop(file);
        rename(&name, &target)?;
        name.disable_cleanup(true);
        Ok(sync_directory(&target).map_or_else(Durability::Unconfirmed, |()| Durability::Confirmed))
    }

    fn create(path: &Path, model: Option<&Path>) -> io::Result<Self> {
        let target = follow_links(path)?;
        let model = match if_found(fs::metadata(&target))? {
            Some(old) if old.is_file() => Some(&*target),
            Some(_) => return Err(io::Error::other("not a regular file")),
            None => model,
        };
        temporary::remove_old_leftovers(&target);
        let mode = if model.is_some() { 0o600 } else { 0o666 };
        let (file, name) = match unnamed::create(directory_of(&target), mode) {
            Some(file) => (file, None),
            None => temporary::make(&target, |path| access::create_new(path, mode))
                .map(|(file, name)| (file, Some(name)))?,
        };
        if let Some(model) = model.filter(|model| model.is_file()) {
            access::copy(model, &file, name.as_deref())?;
        }
        Ok(Self { file, name, target, is_synced: false })
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_synced = false;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that also asks the drive to empty its cache, which network shares refuse.
        #[cfg(target_vendor = "apple")]
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) => {
            Ok(rustix::fs::fsync(file)?)
        }
        synced => synced,
    }
}

/// Makes the name of `path` durable, on the systems that have a way to ask for it.
fn sync_directory(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    if cfg!(windows) {
        return Ok(());
    }
    match sync(&File::open(directory_of(path))?) {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        synced => synced,
    }
}
