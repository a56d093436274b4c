//! The checksums after a large image, one for each page, so that a lookup can check the little
//! that it reads. `docs/format.md` is the specification.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crc32fast::Hasher;
use cuckoo_core::{Error, HEADER_LEN, Header, KeyMode, Params};

use crate::LoadError;

/// Pages are counted from the start of the file, so that each is one block of a disk.
pub(super) const PAGE_LEN: usize = 4096;

pub(super) type Checksum = [u8; 4];

/// Up to this size, reading and checking a whole file takes a few milliseconds.
const SMALL_IMAGE: usize = 4 << 20;

/// Whether a file gets a checksum for each page, after its image.
///
/// With them a lookup reads only a few pages of the file. They add 0.1% to its size, and release
/// 0.1.0 loads no file that has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trailer {
    /// If the image is over 4 MiB, and its key mode is not one that is kept only for 0.1.0.
    #[default]
    WhereUseful,
    /// The file is the image and nothing more.
    Never,
}

impl Trailer {
    /// The choice for an update of the file at `path`: one that was saved without checksums that
    /// it could have had stays so.
    pub fn kept_by(path: impl AsRef<Path>) -> Self {
        let is_left_out = || {
            let (mut file, mut header) = (File::open(path).ok()?, [0; HEADER_LEN]);
            file.read_exact(&mut header).ok()?;
            let params = Header::parse(&header).ok()?.params;
            let is_bare = file.metadata().ok()?.len() == params.image_len().ok()? as u64;
            Some(is_bare && Self::WhereUseful.len_for(&params) > 0)
        };
        if is_left_out() == Some(true) { Self::Never } else { Self::WhereUseful }
    }

    /// How many bytes this adds to the file of such a filter.
    pub fn len_for(self, params: &Params) -> usize {
        use KeyMode::{IgnoreCaseV1, RawIgnoreCaseV1, TrimmedV1};
        let is_for_old_readers =
            matches!(params.key_mode, TrimmedV1 | IgnoreCaseV1 | RawIgnoreCaseV1);
        match (self, params.image_len()) {
            (Self::WhereUseful, Ok(len)) if len > SMALL_IMAGE && !is_for_old_readers => {
                trailer_len(len)
            }
            _ => 0,
        }
    }
}

pub(super) fn trailer_len(image_len: usize) -> usize {
    image_len.div_ceil(PAGE_LEN) * size_of::<Checksum>()
}

/// Writes an image, and the trailer that is asked for.
pub(crate) fn write_file(
    header: &Header,
    table: &[u8],
    trailer: Trailer,
    mut out: impl Write,
) -> io::Result<()> {
    out.write_all(&header.to_bytes())?;
    out.write_all(table)?;
    if trailer.len_for(&header.params) > 0 {
        out.write_all(&trailer_of(header, table))?;
    }
    Ok(())
}

/// Checks that what follows an image in its file is nothing, or its trailer. Returns its length.
pub(crate) fn check_rest(
    header: &Header,
    table: &[u8],
    rest: impl Read,
) -> Result<usize, LoadError> {
    let image_len = HEADER_LEN + table.len();
    let mut found = Vec::new();
    rest.take(trailer_len(image_len) as u64 + 1).read_to_end(&mut found)?;
    if has_trailer(header, (image_len + found.len()) as u64)? && found != trailer_of(header, table)
    {
        return Err(Error::DamagedTable.into());
    }
    Ok(found.len())
}

/// Whether a file of this length has a trailer. Fails unless it ends with that or with the image.
pub(super) fn has_trailer(header: &Header, file_len: u64) -> Result<bool, LoadError> {
    let image_len = header.params.image_len()?;
    let full_len = if image_len > SMALL_IMAGE { trailer_len(image_len) } else { 0 } + image_len;
    match usize::try_from(file_len).unwrap_or(usize::MAX) {
        found if found == image_len => Ok(false),
        found if found == full_len => Ok(true),
        found if found < image_len => Err(Error::Truncated { needed: image_len, found }.into()),
        found if found < full_len => Err(Error::Truncated { needed: full_len, found }.into()),
        _ => Err(LoadError::TrailingBytes),
    }
}

fn trailer_of(header: &Header, table: &[u8]) -> Vec<u8> {
    let mut checksums = PageChecksums::new(header);
    checksums.update(&header.to_bytes());
    checksums.update(table);
    checksums.finish()
}

/// A hasher for the bytes of one page. It starts from the table's checksum and the page's number,
/// so that a page from another place or another version of the file does not pass.
pub(super) fn page_hasher(header: &Header, page: usize) -> Hasher {
    let mut hasher = Hasher::new();
    hasher.update(&header.table_crc.to_le_bytes());
    hasher.update(&(page as u64).to_le_bytes());
    hasher
}

/// Makes a trailer from an image that comes in pieces.
pub(super) struct PageChecksums {
    header: Header,
    checksums: Vec<Checksum>,
    page: Hasher,
    /// How much of the page has come.
    filled: usize,
}

impl PageChecksums {
    pub fn new(header: &Header) -> Self {
        Self { header: *header, checksums: Vec::new(), page: page_hasher(header, 0), filled: 0 }
    }

    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(bytes.len().min(PAGE_LEN - self.filled));
            self.page.update(piece);
            (self.filled, bytes) = (self.filled + piece.len(), rest);
            if self.filled == PAGE_LEN {
                self.end_page();
            }
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if self.filled > 0 {
            self.end_page();
        }
        self.checksums.into_flattened()
    }

    fn end_page(&mut self) {
        let next = page_hasher(&self.header, self.checksums.len() + 1);
        self.checksums.push(std::mem::replace(&mut self.page, next).finalize().to_le_bytes());
        self.filled = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HeapFilter;

    /// A header and table of 4 MiB and a little, which end within a page.
    fn large() -> (Header, Vec<u8>) {
        let mut filter: HeapFilter = HeapFilter::from_params(Params::new(1 << 19, 16)).unwrap();
        filter.insert("tulip").unwrap();
        (filter.header(), filter.table().to_vec())
    }

    #[test]
    fn each_checksum_covers_the_tables_checksum_the_number_and_the_page() {
        let ((header, table), mut file) = (large(), Vec::new());
        write_file(&header, &table, Trailer::WhereUseful, &mut file).unwrap();
        let (image, trailer) = file.split_at(HEADER_LEN + table.len());
        let expected = image.chunks(4096).zip(0u64..).flat_map(|(page, number)| {
            crc32fast::hash(&[&image[56..60], &number.to_le_bytes(), page].concat()).to_le_bytes()
        });
        assert_eq!(trailer, expected.collect::<Vec<_>>());
    }

    #[test]
    fn a_trailer_is_whole_or_absent() {
        let (header, table) = large();
        let mut trailer = trailer_of(&header, &table);
        let check = |rest: &[u8]| check_rest(&header, &table, rest).map_err(|e| e.to_string());
        assert_eq!((check(&[]), check(&trailer)), (Ok(0), Ok(4100)));
        assert!(check(&trailer[..4099]).unwrap_err().starts_with("truncated"));
        assert!(check(&[&trailer[..], &[0]].concat()).unwrap_err().contains("goes on"));
        trailer[2000] ^= 1;
        assert!(check(&trailer).unwrap_err().contains("checksum"));
    }

    #[test]
    fn files_that_the_first_release_is_to_read_get_no_trailer() {
        let large = Params::new(1 << 19, 16);
        assert_eq!(Trailer::WhereUseful.len_for(&large), 4100);
        assert_eq!(Trailer::Never.len_for(&large), 0);
        assert_eq!(Trailer::WhereUseful.len_for(&Params::new((1 << 19) - 8, 16)), 0);
        let old_text = Params { key_mode: KeyMode::TrimmedV1, ..large };
        assert_eq!(Trailer::WhereUseful.len_for(&old_text), 0);

        let ((header, table), file) = (self::large(), tempfile::NamedTempFile::new().unwrap());
        for trailer in [Trailer::WhereUseful, Trailer::Never] {
            write_file(&header, &table, trailer, File::create(&file).unwrap()).unwrap();
            assert_eq!(Trailer::kept_by(&file), trailer);
        }
    }
}
