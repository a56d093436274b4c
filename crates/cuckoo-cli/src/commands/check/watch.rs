//! Keeps what was loaded from a file in step with that file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;

use crate::text::note;

type Load<T> = Box<dyn Fn(&Path) -> Result<T> + Send + Sync>;

/// What a file last loaded as.
pub struct Watch<T> {
    path: PathBuf,
    /// `None` if the file is read only once.
    reload: Option<Load<T>>,
    latest: Mutex<(Option<Version>, Arc<T>)>,
}

/// What tells a file from its successor, without reading either.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    /// Times can be too coarse, and a copy can keep them.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl<T> Watch<T> {
    pub fn new(
        path: PathBuf,
        reloads: bool,
        load: impl Fn(&Path) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Self> {
        // In this order, a change in between costs another load and is not missed.
        let latest = Mutex::new((Version::of(&path), Arc::new(load(&path)?)));
        let is_file = path.is_file();
        Ok(Self { path, reload: (reloads && is_file).then(|| Box::new(load) as _), latest })
    }

    /// The file as it is now. If that cannot be loaded, it says so once and keeps the last one.
    pub fn current(&self) -> Arc<T> {
        let (version, loaded) = &mut *self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(load) = &self.reload {
            let now = Version::of(&self.path);
            if std::mem::replace(version, now) != now {
                match load(&self.path) {
                    Ok(new) => *loaded = Arc::new(new),
                    Err(error) => note(format_args!("cuckoo: keeping the old filter: {error:#}")),
                }
            }
        }
        loaded.clone()
    }
}

impl Version {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let found = fs::metadata(path).ok()?;
        Some(Self {
            len: found.len(),
            modified: found.modified().ok(),
            created: found.created().ok(),
            #[cfg(unix)]
            inode: (found.ino(), found.ctime(), found.ctime_nsec()),
        })
    }
}
