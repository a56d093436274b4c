//! The checksums after a large image in a file, one for each page, so that a lookup can check the
//! little that it reads. `docs/format.md` is the specification.

use crate::format::crc::Crc32;
use crate::{Error, HEADER_LEN, Header, KeyMode, Params};

/// The size of a page. Pages are counted from the start of the image, so that each is one block of
/// a disk. The last may be short.
pub const PAGE_LEN: usize = 4096;

/// The checksum of one page, as it is stored.
pub type PageChecksum = [u8; 4];

/// Up to this size, reading and checking a whole file takes a few milliseconds.
const SMALL_IMAGE: usize = 4 << 20;

/// Whether a file gets a checksum for each page, after its image.
///
/// With them a lookup reads only a few pages of the file. They add 0.1% to its size. Release 0.1.0
/// opens a buffer that has them, but loads no such file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Trailer {
    /// If the image is over 4 MiB, and its key mode is not one that is kept only for 0.1.0.
    #[default]
    WhereUseful,
    /// The file is the image and nothing more.
    Never,
}

impl Trailer {
    /// The choice for an update of a file with these parameters and this length. One that was saved
    /// without the checksums that it could have had stays so.
    pub fn kept_by(params: &Params, file_len: u64) -> Self {
        let is_bare = params.image_len().is_ok_and(|len| len as u64 == file_len);
        let could_have_one = Self::WhereUseful.len_for(params) > 0;
        if is_bare && could_have_one { Self::Never } else { Self::WhereUseful }
    }

    /// How many bytes this adds to the file of such a filter.
    pub fn len_for(self, params: &Params) -> usize {
        use KeyMode::{IgnoreCaseV1, RawIgnoreCaseV1, TrimmedV1};
        let is_for_old_readers =
            matches!(params.key_mode, TrimmedV1 | IgnoreCaseV1 | RawIgnoreCaseV1);
        match (self, params.image_len()) {
            (Self::WhereUseful, Ok(len)) if len > SMALL_IMAGE && !is_for_old_readers => {
                len.div_ceil(PAGE_LEN) * size_of::<PageChecksum>()
            }
            _ => 0,
        }
    }

    /// The bytes to write after this header and table, which may be none.
    pub fn bytes(self, header: &Header, table: &[u8]) -> impl Iterator<Item = u8> {
        // The first page starts with the header.
        let (first, rest) = table.split_at(table.len().min(PAGE_LEN - HEADER_LEN));
        let first = checksum_of_parts(header, 0, &[&header.to_bytes(), first]);
        let rest = rest.chunks(PAGE_LEN).zip(1..).map(|(page, n)| page_checksum(header, n, page));
        core::iter::once(first).chain(rest).flatten().take(self.len_for(&header.params))
    }
}

/// Checks `trailer` against the header and table that it follows. An empty one passes.
///
/// # Errors
///
/// [`Error::Truncated`], or [`Error::DamagedTable`] if it is anything else than their trailer.
pub fn check_trailer(header: &Header, table: &[u8], trailer: &[u8]) -> Result<(), Error> {
    let (image_len, len) = (HEADER_LEN + table.len(), Trailer::WhereUseful.len_for(&header.params));
    if (1..len).contains(&trailer.len()) {
        return Err(Error::Truncated { needed: image_len + len, found: image_len + trailer.len() });
    }
    let matches = || Trailer::WhereUseful.bytes(header, table).eq(trailer.iter().copied());
    if trailer.is_empty() || matches() { Ok(()) } else { Err(Error::DamagedTable) }
}

/// The checksum of page `number` of an image. It also covers that number and the table's checksum,
/// so that a page from another place, or from another version of the file, does not pass.
pub fn page_checksum(header: &Header, number: usize, page: &[u8]) -> PageChecksum {
    checksum_of_parts(header, number, &[page])
}

fn checksum_of_parts(header: &Header, number: usize, parts: &[&[u8]]) -> PageChecksum {
    let mut crc = Crc32::new();
    crc.update(&header.table_crc.to_le_bytes());
    crc.update(&(number as u64).to_le_bytes());
    parts.iter().for_each(|part| crc.update(part));
    crc.finalize().to_le_bytes()
}
