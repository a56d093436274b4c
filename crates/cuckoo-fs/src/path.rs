//! Where a path leads.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where writing to `path` would land. Unlike [`fs::canonicalize`], that need not exist yet.
///
/// # Errors
///
/// If the symbolic links form a loop.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The directory that holds `path`, which is `.` for a bare name.
pub fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `file` is a regular file, and not a pipe, a terminal or a device.
pub fn is_regular(file: &File) -> bool {
    // There the metadata of a pipe can be that of a regular file, and a console has none.
    #[cfg(windows)]
    if !winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk()) {
        return false;
    }
    file.metadata().is_ok_and(|found| found.is_file())
}

/// Turns the error for a missing file into `None`.
///
/// # Errors
///
/// Any other error of `result`.
pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
