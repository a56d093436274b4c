//! Reads from a filter's file, and checks each page that it touches.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cuckoo_core::paged::{PAGE_LEN, PageChecksum, Trailer, page_checksum};
use cuckoo_core::{Error, HEADER_LEN, Header};
use cuckoo_fs::read_exact_at;

use crate::{HeapFilter, LoadError};

/// An open file that has page checksums. It stays the same file if another takes its name.
#[derive(Debug)]
pub struct Pages {
    file: File,
    /// Loading holds this alone, because on Windows reading a page moves the file's cursor.
    cursor: RwLock<()>,
    header: Header,
    image_len: usize,
    pages_read: AtomicUsize,
}

impl Pages {
    /// `None` unless the file has a good header, and the length of that image with its trailer.
    pub fn open(path: &Path) -> Option<Self> {
        // A pipe can be opened and read only once.
        let mut file = fs::metadata(path).ok()?.is_file().then(|| File::open(path))?.ok()?;
        let mut header = [0; HEADER_LEN];
        file.read_exact(&mut header).ok()?;
        let header = Header::parse(&header).ok()?;
        let image_len = header.params.image_len().ok()?;
        let trailer_len = Trailer::WhereUseful.len_for(&header.params);
        (trailer_len > 0 && file.metadata().ok()?.len() == (image_len + trailer_len) as u64)
            .then_some(Self {
                file,
                cursor: RwLock::new(()),
                header,
                image_len,
                pages_read: AtomicUsize::new(0),
            })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn count(&self) -> usize {
        self.image_len.div_ceil(PAGE_LEN)
    }

    pub fn pages_read(&self) -> usize {
        self.pages_read.load(Relaxed)
    }

    /// Fills `into` from a range that lies within the image.
    pub fn read(&self, mut offset: usize, mut into: &mut [u8]) -> Result<(), LoadError> {
        let mut page = [0; PAGE_LEN];
        while !into.is_empty() {
            let mut wanted = &self.read_page(offset / PAGE_LEN, &mut page)?[offset % PAGE_LEN..];
            let len = wanted.read(into)?;
            (offset, into) = (offset + len, &mut into[len..]);
        }
        Ok(())
    }

    /// Reads and checks the whole table.
    pub fn load(&self) -> Result<HeapFilter, LoadError> {
        let _turn = self.cursor.write();
        (&self.file).rewind()?;
        let whole: HeapFilter = HeapFilter::read_from(&self.file)?;
        // It may have been overwritten in place since its header was read.
        if whole.params() == self.header.params {
            Ok(whole)
        } else {
            Err(Error::DamagedHeader.into())
        }
    }

    fn read_page<'a>(&self, number: usize, page: &'a mut [u8]) -> Result<&'a [u8], LoadError> {
        let (start, mut checksum) = (number * PAGE_LEN, PageChecksum::default());
        let page = &mut page[..PAGE_LEN.min(self.image_len - start)];
        let (_turn, in_trailer) = (self.cursor.read(), number * checksum.len());
        read_exact_at(&self.file, page, start as u64)?;
        read_exact_at(&self.file, &mut checksum, (self.image_len + in_trailer) as u64)?;
        self.pages_read.fetch_add(1, Relaxed);
        let is_whole = page_checksum(&self.header, number, page) == checksum;
        if is_whole { Ok(page) } else { Err(Error::DamagedTable.into()) }
    }
}
