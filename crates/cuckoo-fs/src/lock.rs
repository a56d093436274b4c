//! A lock between processes, on a file that is there only while it is needed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use same_file::Handle;

use crate::{access, directory_of, if_found, retry, unnamed};

/// Held until it is dropped or the process dies.
///
/// A file that is replaced cannot carry its own lock: it may not exist yet, and on Windows a lock
/// would keep its readers out.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    was_left: bool,
    _held: Handle,
}

impl Lock {
    /// Waits for the lock that the empty file at `path` stands for.
    ///
    /// # Errors
    ///
    /// If that file can be neither created nor opened.
    pub fn acquire(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        loop {
            let (file, was_left) = create_or_open(path)?;
            let held = Handle::from_file(file)?;
            held.as_file().lock()?;
            // The holder before us removes the file, and a lock on that one keeps nobody out.
            if if_found(Handle::from_path(path))?.is_some_and(|current| current == held) {
                return Ok(Self { path: path.to_owned(), was_left, _held: held });
            }
        }
    }

    /// Whether the file was there already, as it is after its holder was killed.
    pub fn was_left(&self) -> bool {
        self.was_left
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If it stays, the next holder uses it and removes it.
        let _ = fs::remove_file(&self.path);
    }
}

/// The file, and whether it was there.
fn create_or_open(path: &Path) -> io::Result<(File, bool)> {
    // A file is out of reach for a moment while its maker has yet to share it, and on Windows
    // while it is being removed.
    let mut pauses = retry::pauses(Duration::from_millis(256));
    loop {
        let error = match create(path) {
            Ok(file) => return Ok((file, false)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => match open(path) {
                Ok(file) => return Ok((file, true)),
                Err(error) => error,
            },
            Err(error) if cfg!(windows) => error,
            Err(error) => return Err(error),
        };
        thread::sleep(pauses.next().ok_or(error)?);
    }
}

/// Whatever the umask, every user who may write the directory must be able to take the lock.
fn create(path: &Path) -> io::Result<File> {
    let Some(file) = unnamed::create(directory_of(path), 0o666) else {
        return access::create_new(path, 0o666).inspect(access::share);
    };
    access::share(&file);
    unnamed::link(&file, path).map(|()| file)
}

/// NFS locks only a file that is open for writing. Elsewhere reading will do.
fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
}
