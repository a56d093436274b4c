//! Saves and loads a heap filter, without a second copy of its table.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use cuckoo_core::{Error, Filter, HEADER_LEN, Header, Layout, Scheme};

use crate::memory::ask_for_huge_pages;
use crate::{HeapBytes, HeapFilter};

/// Why a stored filter could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The image is not a whole filter of the expected kind, or there is no memory for it.
    #[error(transparent)]
    Image(#[from] Error),
    /// The file goes on after the filter.
    #[error("damaged: the file goes on after the end of the filter")]
    TrailingBytes,
}

impl HeapFilter {
    /// Reads and checks the filter in a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is anything but one whole image.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let mut file = File::open(path)?;
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        let filter = Self::read(&mut file, size)?;
        if file.read(&mut [0])? == 0 { Ok(filter) } else { Err(LoadError::TrailingBytes) }
    }
}

impl<L: Layout, S: Scheme> HeapFilter<L, S> {
    /// Reads and checks one image, and leaves `reader` at its end.
    ///
    /// # Errors
    ///
    /// If reading fails, or the image does not [`open`](Filter::open_as).
    pub fn read_from(reader: impl Read) -> Result<Self, LoadError> {
        Self::read(reader, 0)
    }

    /// Writes the filter's image.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        self.write_image(|chunk| writer.write_all(chunk))
    }

    /// Replaces a file with the filter, atomically and durably. It keeps the file's permissions,
    /// and follows a symbolic link.
    ///
    /// # Errors
    ///
    /// If writing fails. The old file is then whole.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = AtomicWriteFile::open(follow_links(path.as_ref())?)?;
        self.write_to(&mut file)?;
        file.commit()
    }

    /// A header can claim any size, so memory is taken only for bytes that are known to exist.
    fn read(mut reader: impl Read, known_len: usize) -> Result<Self, LoadError> {
        let mut image = Vec::new();
        reader.by_ref().take(HEADER_LEN as u64).read_to_end(&mut image)?;
        let len = Header::parse(&image)?.params.image_len()?;
        if (1..len).contains(&known_len) {
            return Err(Error::Truncated { needed: len, found: known_len }.into());
        }
        let table_len = len - HEADER_LEN;
        image.try_reserve_exact(table_len.min(known_len)).map_err(|_| Error::OutOfMemory(len))?;
        ask_for_huge_pages(image.spare_capacity_mut());
        reader.take(table_len as u64).read_to_end(&mut image)?;
        Ok(Self(Filter::open_as(HeapBytes(image.into()))?))
    }
}

/// Where writing to `path` would land. Unlike [`fs::canonicalize`], that need not exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
