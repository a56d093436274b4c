//! A lock between processes, on a file that is there only while it is needed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Held until it is dropped or the process dies. The filter itself cannot carry the lock: it is
/// replaced, may not exist yet, and on Windows a lock would keep its readers out.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits for the lock.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        loop {
            let file = File::options().append(true).read(true).create(true).open(path);
            // Another user's file may not be writable, and can be locked all the same.
            let file = file.or_else(|error| File::open(path).map_err(|_| error))?;
            let held = Handle::from_file(file)?;
            held.as_file().lock()?;
            // The holder before us removes the file, and a lock on that one keeps nobody out.
            match Handle::from_path(path) {
                Ok(current) if current == held => {
                    return Ok(Self { path: path.to_owned(), _held: held });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If it stays, the next holder uses it and removes it.
        let _ = fs::remove_file(&self.path);
    }
}
