//! Waits out another process that has a file for a moment.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

/// Like [`fs::rename`], but on Windows it waits up to two seconds for a file that is open. A virus
/// scanner can hold one so, and on FAT or a network share so does any reader.
///
/// # Errors
///
/// As for [`fs::rename`].
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_open = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    let mut pauses = pauses(Duration::from_secs(2));
    loop {
        match fs::rename(from, to) {
            Err(error) if is_open(&error) => thread::sleep(pauses.next().ok_or(error)?),
            outcome => return outcome,
        }
    }
}

/// Ten pauses that double, and add up to about `total`.
pub fn pauses(total: Duration) -> impl Iterator<Item = Duration> {
    (1..=10).rev().map(move |halvings| total / (1 << halvings))
}
