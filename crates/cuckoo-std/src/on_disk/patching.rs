//! Applies a patch to a filter's file, as a stream.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use cuckoo_core::paged::{PAGE_LEN, Trailer, Verifier, page_checksum};
use cuckoo_core::patch::{Outcome, PatchError, Patcher, Request};
use cuckoo_core::{Error, HEADER_LEN, Header};

use crate::LoadError;

/// Whole pages, so that each one's checksum is taken in one go.
const BLOCK_LEN: usize = 64 * PAGE_LEN;

/// Why [`apply_patch`] failed, and at which of its three files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The old filter could not be read, or is damaged.
    #[error(transparent)]
    Filter(#[from] LoadError),
    /// The patch could not be read.
    #[error(transparent)]
    Read(io::Error),
    /// The patch is not one whole patch for this filter.
    #[error(transparent)]
    Patch(PatchError),
    /// The new filter could not be written.
    #[error(transparent)]
    Write(io::Error),
}

/// Writes to `out` the file that `patch` makes of the filter's file `old`, byte for byte and with
/// its page checksums, in memory that is a small part of either.
///
/// After [`Outcome::AlreadyApplied`], `out` has got an exact copy of `old`.
///
/// # Errors
///
/// If `old` or `patch` is not whole, they do not belong together, or reading or writing fails.
/// Discard what has been written then, as dropping a [`Replacement`](crate::Replacement) does.
pub fn apply_patch(
    mut old: impl Read + Seek,
    mut patch: impl BufRead,
    out: impl Write,
) -> Result<Outcome, ApplyError> {
    let (image_len, old_trailer) = measure(&mut old)?;
    let mut new = NewFile { out, verifier: Verifier::new(), pages: 0, trailer: Vec::new() };
    let mut patcher = Patcher::new(vec![0; BLOCK_LEN]);
    let outcome = run(&mut patcher, &mut old, &mut patch, &mut new)?;
    if !patch.fill_buf().map_err(ApplyError::Read)?.is_empty() {
        return Err(ApplyError::Patch(PatchError::Damaged));
    }

    // Only the header has been compared, so the table is yet to be checked.
    if outcome == Outcome::AlreadyApplied {
        let mut block = vec![0; BLOCK_LEN];
        for offset in (0..image_len).step_by(BLOCK_LEN) {
            let block = &mut block[..BLOCK_LEN.min(image_len - offset)];
            read_at(&mut old, offset, block)?;
            new.write(block)?;
        }
    }
    let header = new.verifier.finish().map_err(|error| match outcome {
        Outcome::Applied => ApplyError::Patch(PatchError::Damaged),
        Outcome::AlreadyApplied => LoadError::from(error).into(),
    })?;
    let trailer = if patcher.has_page_checksums() { Trailer::WhereUseful } else { Trailer::Never };
    new.trailer.truncate(trailer.len_for(&header.params));
    new.out.write_all(&new.trailer).map_err(ApplyError::Write)?;
    Ok(if new.trailer == old_trailer { outcome } else { Outcome::Applied })
}

/// The length of the image in a file, and the trailer that follows it.
fn measure(mut file: impl Read + Seek) -> Result<(usize, Vec<u8>), LoadError> {
    let found = usize::try_from(file.seek(SeekFrom::End(0))?).unwrap_or(usize::MAX);
    let header = &mut [0; HEADER_LEN][..found.min(HEADER_LEN)];
    read_at(&mut file, 0, header)?;
    let params = Header::parse(header)?.params;
    let needed = params.image_len()?;
    let trailer_len = found.checked_sub(needed).ok_or(Error::Truncated { needed, found })?;
    if trailer_len > Trailer::WhereUseful.len_for(&params) {
        return Err(LoadError::TrailingBytes);
    }
    let mut trailer = vec![0; trailer_len];
    read_at(file, needed, &mut trailer)?;
    Ok((needed, trailer))
}

/// Does what the patcher asks, up to the end of the patch.
fn run(
    patcher: &mut Patcher<Vec<u8>>,
    mut old: impl Read + Seek,
    mut patch: impl BufRead,
    new: &mut NewFile<impl Write>,
) -> Result<Outcome, ApplyError> {
    loop {
        let mut chunk = patch.fill_buf().map_err(ApplyError::Read)?;
        let available = chunk.len();
        let request = patcher.step(&mut chunk).map_err(|error| match error {
            PatchError::DamagedBase => LoadError::from(Error::DamagedTable).into(),
            error => ApplyError::Patch(error),
        })?;
        let used = available - chunk.len();
        patch.consume(used);
        match request {
            Request::MorePatch if available == 0 => {
                return Err(ApplyError::Patch(PatchError::Truncated));
            }
            Request::MorePatch => {}
            Request::Read { offset, into } => read_at(&mut old, offset, into)?,
            Request::Write { bytes, .. } => new.write(bytes)?,
            Request::Done(outcome) => return Ok(outcome),
        }
    }
}

fn read_at(mut file: impl Read + Seek, offset: usize, into: &mut [u8]) -> Result<(), LoadError> {
    file.seek(SeekFrom::Start(offset as u64))?;
    Ok(file.read_exact(into)?)
}

/// Checks the new image as it is written, and makes its trailer.
struct NewFile<W> {
    out: W,
    verifier: Verifier,
    pages: usize,
    trailer: Vec<u8>,
}

impl<W: Write> NewFile<W> {
    fn write(&mut self, block: &[u8]) -> Result<(), ApplyError> {
        let header = self.verifier.update(block).ok().and(self.verifier.header());
        let header = header.ok_or(ApplyError::Patch(PatchError::Damaged))?;
        for page in block.chunks(PAGE_LEN) {
            self.trailer.extend(page_checksum(header, self.pages, page));
            self.pages += 1;
        }
        self.out.write_all(block).map_err(ApplyError::Write)
    }
}
