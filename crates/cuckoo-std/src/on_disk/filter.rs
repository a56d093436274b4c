//! A filter that answers from its file.

use std::path::Path;
use std::sync::{Mutex, OnceLock};

use cuckoo_core::paged::PagedFilter;
use cuckoo_core::{Error, Key, Params};

use super::pages::Pages;
use crate::{HeapFilter, LoadError};

/// Reading one page by itself costs about as much as loading one. So a filter that is loaded once
/// this share of its pages has been read has lost about 3% by not loading at once.
const PAGES_FOR_EACH_READ: usize = 32;

/// A filter that reads only the pages of its file that a lookup needs, and checks each of them.
///
/// It opens at once and takes no memory, whatever the size of the file. That needs the
/// [page checksums](crate::paged::Trailer) that large files have. Any other file, and a pipe, is
/// loaded and checked whole. Either way, damage gives an error and never a wrong answer.
///
/// ```
/// use cuckoo_std::{FileFilter, HeapFilter};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("flowers.cuckoo");
/// let mut flowers = HeapFilter::new(10_000_000, 0.001)?;
/// flowers.insert("tulip")?;
/// flowers.save(&path)?;
///
/// assert!(FileFilter::open(&path)?.contains("tulip")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FileFilter(Source);

#[derive(Debug)]
enum Source {
    File(Box<Paged>),
    Memory(HeapFilter),
}

#[derive(Debug)]
struct Paged {
    pages: Pages,
    filter: PagedFilter,
    /// The table is loaded in place of reading more pages than this.
    most_reads: usize,
    /// `None` inside if there was no memory for it.
    loaded: OnceLock<Option<HeapFilter>>,
    /// Held while it is loaded, so that only one thread does that.
    loading: Mutex<()>,
}

impl FileFilter {
    /// Opens the filter in a file. It goes on answering from that one if the file is replaced.
    ///
    /// # Errors
    ///
    /// As for [`HeapFilter::load`], except for damage in pages that have not been read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let Some(pages) = Pages::open(path.as_ref()) else {
            return HeapFilter::load(path).map(Self::from);
        };
        let filter = PagedFilter::open_trusted(&pages.header().to_bytes())?;
        let (most_reads, loaded, loading) = (usize::MAX, OnceLock::new(), Mutex::new(()));
        Ok(Self(Source::File(Box::new(Paged { pages, filter, most_reads, loaded, loading }))))
    }

    /// Lets it load the whole table once so many keys have been asked that this is faster. For a
    /// caller that does not know how many will come.
    #[must_use]
    pub fn loading_when_cheaper(mut self) -> Self {
        if let Source::File(paged) = &mut self.0 {
            paged.most_reads = paged.pages.count() / PAGES_FOR_EACH_READ;
        }
        self
    }

    /// `true` for MAYBE and `false` for NO.
    ///
    /// # Errors
    ///
    /// If a page that it needs cannot be read, or is damaged.
    pub fn contains(&self, key: impl Key) -> Result<bool, LoadError> {
        match &self.0 {
            Source::Memory(filter) => Ok(filter.contains(key)),
            Source::File(paged) => match paged.loaded_for(1)? {
                Some(filter) => Ok(filter.contains(key)),
                None => paged.contains(key),
            },
        }
    }

    /// Passes the index and the answer of each key to `report`, in order, and counts the MAYBEs.
    ///
    /// # Errors
    ///
    /// As for [`contains`](Self::contains). What has been reported until then is right.
    #[inline]
    pub fn contains_many<K: Key>(
        &self,
        keys: &[K],
        report: impl FnMut(usize, bool),
    ) -> Result<usize, LoadError> {
        let filter = match &self.0 {
            Source::Memory(filter) => filter,
            Source::File(paged) => match paged.loaded_for(keys.len())? {
                Some(filter) => filter,
                None => return paged.contains_many(keys, report),
            },
        };
        Ok(filter.contains_many(keys, report))
    }

    /// The whole filter, if it has been loaded.
    pub fn in_memory(&self) -> Option<&HeapFilter> {
        match &self.0 {
            Source::Memory(filter) => Some(filter),
            Source::File(paged) => paged.loaded.get()?.as_ref(),
        }
    }

    /// The parameters that decide where keys belong.
    pub fn params(&self) -> Params {
        match &self.0 {
            Source::Memory(filter) => filter.params(),
            Source::File(paged) => paged.filter.params(),
        }
    }

    /// The number of keys, counting each copy.
    pub fn len(&self) -> usize {
        match &self.0 {
            Source::Memory(filter) => filter.len(),
            Source::File(paged) => paged.filter.len(),
        }
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// A filter that is in memory already, for code that takes either.
impl From<HeapFilter> for FileFilter {
    fn from(filter: HeapFilter) -> Self {
        Self(Source::Memory(filter))
    }
}

impl Paged {
    fn contains(&self, key: impl Key) -> Result<bool, LoadError> {
        self.filter.contains(key, |offset, into| self.pages.read(offset, into))
    }

    fn contains_many(
        &self,
        keys: &[impl Key],
        mut report: impl FnMut(usize, bool),
    ) -> Result<usize, LoadError> {
        keys.iter().enumerate().try_fold(0, |maybes, (index, key)| {
            let found = self.contains(key)?;
            report(index, found);
            Ok(maybes + usize::from(found))
        })
    }

    /// The whole table, if it has been loaded or this many more keys make that worthwhile.
    fn loaded_for(&self, keys: usize) -> Result<Option<&HeapFilter>, LoadError> {
        let reads = self.pages.pages_read().saturating_add(keys.saturating_mul(2));
        if self.loaded.get().is_none() && reads > self.most_reads {
            let _turn = self.loading.lock();
            if self.loaded.get().is_none() {
                let loaded = match self.pages.load() {
                    // The pages still give every answer, only more slowly.
                    Err(LoadError::Image(Error::OutOfMemory(_))) => None,
                    loaded => Some(loaded?),
                };
                self.loaded.get_or_init(|| loaded);
            }
        }
        Ok(self.loaded.get().and_then(Option::as_ref))
    }
}
