//! Loads and saves the filters on the heap as files.

use std::fs::File;
use std::io;
use std::path::Path;

use cuckoo_fs::Replacement;

use crate::paged::Trailer;
use crate::{GrowableFilter, HeapFilter, Layout, LoadError, Scheme};

impl HeapFilter {
    /// Reads and checks the filter in a file, or in a named pipe.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is anything but one whole filter.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let file = File::open(path)?;
        let found = file.metadata()?;
        let len = usize::try_from(found.len()).unwrap_or(usize::MAX);
        Self::read_file(file, found.is_file().then_some(len))
    }
}

impl<L: Layout, S: Scheme> HeapFilter<L, S> {
    /// Replaces a file with the filter, atomically and durably. It keeps the file's access, and
    /// follows a symbolic link.
    ///
    /// # Errors
    ///
    /// Only if the old file is still there, and whole.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        save(&self.0, path.as_ref())
    }
}

impl GrowableFilter {
    /// See [`HeapFilter::load`].
    ///
    /// # Errors
    ///
    /// Also if the filter in the file is not a growable one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(HeapFilter::load(path)?.try_into()?)
    }

    /// See [`HeapFilter::save`].
    ///
    /// # Errors
    ///
    /// Only if the old file is still there, and whole.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        save(&self.0, path.as_ref())
    }
}

#[cfg(not(loom))]
impl crate::SharedHeapFilter {
    /// See [`HeapFilter::load`]. This takes the memory of the file once more meanwhile.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is anything but one whole filter.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(Self::try_from(&HeapFilter::load(path)?)?)
    }
}

#[cfg(not(loom))]
impl<L: Layout, S: Scheme> crate::SharedHeapFilter<L, S> {
    /// Saves a [`snapshot`](Self::snapshot), so writers wait for a copy and not for the disk.
    ///
    /// # Errors
    ///
    /// Only if the old file is still there, and whole.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.snapshot().map_err(io::Error::other)?.save(path)
    }
}

fn save<L: Layout, S: Scheme>(filter: &super::heap::OnHeap<L, S>, path: &Path) -> io::Result<()> {
    let mut file = Replacement::new(path)?;
    filter.write_file(&mut file, Trailer::default())?;
    file.commit().map(drop)
}
