//! The hidden names that a file has on its way to being `NAME`: `.NAME.x7Kq2a.cuckoo-tmp`.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempPath;

use crate::directory_of;

const RANDOM_LEN: usize = 6;
const SUFFIX: &str = ".cuckoo-tmp";

/// Calls `create` with hidden names beside `target` until one is free. Dropping the name removes
/// the file.
pub fn make<T>(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let prefix = prefix(target);
    let mut names = tempfile::Builder::new();
    names.prefix(&prefix).rand_bytes(RANDOM_LEN).suffix(SUFFIX);
    Ok(names.make_in(directory_of(target), create)?.into_parts())
}

/// Removes the temporary files that killed writers of `target` have left. A writer that is still
/// at work would fail, so hold the [`Lock`](crate::Lock) that they take turns on.
pub fn remove_leftovers(target: &Path) {
    for entry in temporaries(target, usize::MAX) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Like [`remove_leftovers`] without a lock: it takes only files that nobody has written for an
/// hour, and gives up on a directory so large that listing it would outlast the save.
pub fn remove_old_leftovers(target: &Path) {
    const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
    const MAX_ENTRIES: usize = 2000;
    for entry in temporaries(target, MAX_ENTRIES) {
        let modified = entry.metadata().and_then(|found| found.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn temporaries(target: &Path, max_entries: usize) -> impl Iterator<Item = DirEntry> {
    let prefix = prefix(target);
    let entries = fs::read_dir(directory_of(target)).into_iter().flatten();
    entries.take(max_entries).map_while(Result::ok).filter(move |entry| {
        let name = entry.file_name();
        let random =
            name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(SUFFIX));
        random.is_some_and(|random| random.len() == RANDOM_LEN)
    })
}

fn prefix(target: &Path) -> String {
    /// Leaves room for the rest within the 255 bytes that file systems allow a name.
    const MAX_LEN: usize = 200;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", &name[..name.floor_char_boundary(MAX_LEN)])
}
