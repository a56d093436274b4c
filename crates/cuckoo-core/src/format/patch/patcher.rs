//! Applies a patch while it copies the old image, one block at a time.

use core::{fmt, mem};

use super::body::{Body, Pause, take};
use super::changes::Changes;
use super::header::{Coding, IDENTITY, Identity, PatchHeader, check_magic};
use super::{PATCH_HEADER_LEN, PatchError};
use crate::HEADER_LEN;
use crate::format::crc::Crc32;

/// How a patch ended well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Outcome {
    /// The new image has been written, and matched its checksum.
    Applied,
    /// The old image has the new one's header already. Nothing has been written.
    AlreadyApplied,
}

/// What a [`Patcher`] needs done before its next [`step`](Patcher::step).
#[derive(Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// The chunk is used up. Bring the next one.
    MorePatch,
    /// Fill `into` from the old image.
    Read {
        /// Counted from the start of the image.
        offset: usize,
        /// The block or its start, or first of all the last 8 bytes of the header.
        into: &'a mut [u8],
    },
    /// Write a block of the new image. They come in order, and only the last can be short.
    Write {
        /// Counted from the start of the image.
        offset: usize,
        /// The block.
        bytes: &'a [u8],
    },
    /// Nothing more. What is left of the chunk is no part of the patch.
    Done(Outcome),
}

#[derive(Clone, Copy)]
enum Stage {
    ReadingHeader,
    CheckingBase,
    /// The patch has been applied before, so it is only checked.
    Skipping,
    StartingBlock,
    ChangingBlock,
    Ended(Result<Outcome, PatchError>),
}

/// What to ask of the caller. Unlike a [`Request`], it borrows nothing.
enum Need {
    Identity,
    OldBlock,
    Write,
    Nothing(Outcome),
}

/// Makes the new image from the old one and a patch, which may arrive in chunks of any size.
///
/// It works in a block `B` of the caller's: an array, a slice or a vector of any size, usually that
/// of a flash page. Nothing is written for a patch that is meant for another image, and the last
/// block only once all checksums have matched. The [module](super) has an example.
pub struct Patcher<B> {
    stage: Stage,
    /// The part of the image that is in the block.
    start: usize,
    end: usize,
    /// How many bytes of the patch's header have come; later, of a whole table's block.
    filled: usize,
    image_len: usize,
    table_crc: Crc32,
    body: Body,
    /// None if the body is the whole table.
    changes: Option<Changes>,
    old_identity: Identity,
    header: PatchHeader,
    block: B,
}

impl<B: AsMut<[u8]>> Patcher<B> {
    /// A patcher that awaits the first byte of a patch.
    pub fn new(block: B) -> Self {
        Self {
            stage: Stage::ReadingHeader,
            start: 0,
            end: 0,
            filled: 0,
            image_len: 0,
            table_crc: Crc32::new(),
            body: Body::new(0),
            changes: None,
            old_identity: Identity::default(),
            header: PatchHeader([0; PATCH_HEADER_LEN]),
            block,
        }
    }

    /// Takes the next chunk of the patch, and does all that it allows: it calls `read` and `write`
    /// as [`Request`] describes. Bytes after the end of the patch are ignored.
    ///
    /// # Errors
    ///
    /// A [`PatchError`], or the first error of `read` or `write`. Every later call fails too.
    #[inline]
    pub fn feed<E: From<PatchError>>(
        &mut self,
        mut chunk: &[u8],
        mut read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
        mut write: impl FnMut(usize, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            match self.step(&mut chunk)? {
                Request::Read { offset, into } => read(offset, into),
                Request::Write { offset, bytes } => write(offset, bytes),
                Request::MorePatch | Request::Done(_) => return Ok(()),
            }
            .inspect_err(|_| self.stage = Stage::Ended(Err(PatchError::Abandoned)))?;
        }
    }

    /// Works through at most one block, taking what it needs from the front of `chunk`. The caller
    /// does the reading and writing, so it can pause or `await` there. If that fails, try it again
    /// or give the patcher up.
    ///
    /// # Errors
    ///
    /// If the patch cannot be applied. Every later call fails too.
    pub fn step(&mut self, chunk: &mut &[u8]) -> Result<Request<'_>, PatchError> {
        match self.advance(chunk) {
            Ok(Need::Identity) => {
                Ok(Request::Read { offset: IDENTITY, into: &mut self.old_identity })
            }
            Ok(Need::OldBlock) => Ok(Request::Read { offset: self.start, into: self.block() }),
            Ok(Need::Write) => Ok(Request::Write { offset: self.start, bytes: self.block() }),
            Ok(Need::Nothing(outcome)) => Ok(Request::Done(outcome)),
            Err(Pause::NeedsPatch) => Ok(Request::MorePatch),
            Err(Pause::Failed(error)) => {
                self.stage = Stage::Ended(Err(error));
                Err(error)
            }
        }
    }

    /// How it went, now that no more of the patch will come. Use the new image only after
    /// [`Outcome::Applied`].
    ///
    /// # Errors
    ///
    /// [`PatchError::Truncated`] if the patch has not ended, or else the error that ended it.
    pub fn finish(&self) -> Result<Outcome, PatchError> {
        if let Stage::Ended(result) = self.stage { result } else { Err(PatchError::Truncated) }
    }

    /// Whether the new image came from a file that goes on with [page checksums][trailer], which a
    /// patcher does not write. This is known from the first read on.
    ///
    /// [trailer]: crate::paged::Trailer
    pub fn has_page_checksums(&self) -> bool {
        self.header.has_page_checksums()
    }

    fn advance(&mut self, chunk: &mut &[u8]) -> Result<Need, Pause> {
        loop {
            match self.stage {
                Stage::ReadingHeader => {
                    self.read_header(chunk)?;
                    self.stage = Stage::CheckingBase;
                    return Ok(Need::Identity);
                }
                Stage::CheckingBase => {
                    self.stage = if self.old_identity == self.header.result_identity() {
                        Stage::Skipping
                    } else if self.old_identity == self.header.base() {
                        Stage::StartingBlock
                    } else {
                        return Err(PatchError::WrongBase.into());
                    };
                }
                Stage::Skipping => {
                    self.body.skip(chunk)?;
                    self.body.end(self.header.body_crc())?;
                    self.stage = Stage::Ended(Ok(Outcome::AlreadyApplied));
                }
                Stage::StartingBlock => {
                    self.start_block()?;
                    self.stage = Stage::ChangingBlock;
                    if self.changes.is_some() {
                        return Ok(Need::OldBlock);
                    }
                }
                Stage::ChangingBlock => {
                    self.change_block(chunk)?;
                    self.stage = Stage::StartingBlock;
                    if self.end == self.image_len {
                        self.check_result()?;
                        self.stage = Stage::Ended(Ok(Outcome::Applied));
                    }
                    return Ok(Need::Write);
                }
                Stage::Ended(result) => return Ok(Need::Nothing(result?)),
            }
        }
    }

    fn read_header(&mut self, chunk: &mut &[u8]) -> Result<(), Pause> {
        let missing = self.header.0.get_mut(self.filled..).unwrap_or_default();
        self.filled += copy(take(chunk, missing.len()), missing);
        check_magic(self.header.0.get(..self.filled).unwrap_or_default())?;
        if self.filled < PATCH_HEADER_LEN {
            return Err(Pause::NeedsPatch);
        }
        self.header.check()?;
        let shape = self.header.result_shape().ok_or(PatchError::Damaged)?;
        self.image_len = shape.image_len;
        self.body = Body::new(self.header.body_len());
        if let Coding::Changes { gap_bits } = self.header.coding() {
            self.changes = Some(Changes::new(shape.slots, shape.slot_bits, gap_bits));
        }
        Ok(())
    }

    fn start_block(&mut self) -> Result<(), PatchError> {
        self.start = self.end;
        self.end += self.block.as_mut().len().min(self.image_len - self.start);
        self.filled = 0;
        if self.start == self.end { Err(PatchError::EmptyBlock) } else { Ok(()) }
    }

    /// Turns the block into the new image's. After a pause it goes on where it was.
    fn change_block(&mut self, chunk: &mut &[u8]) -> Result<(), Pause> {
        let block = self.block.as_mut().get_mut(..self.end - self.start).unwrap_or_default();
        let header_part = copy(self.header.result_bytes().get(self.start..).unwrap_or(&[]), block);
        let table = block.get_mut(header_part..).unwrap_or_default();
        match &mut self.changes {
            Some(changes) => {
                let start = self.start.saturating_sub(HEADER_LEN);
                changes.apply(table, start, &mut self.body, chunk)?;
            }
            None => {
                while let Some(missing @ [_, ..]) = table.get_mut(self.filled..) {
                    self.filled += copy(self.body.bytes(chunk, missing.len())?, missing);
                }
            }
        }
        self.table_crc.update(table);
        Ok(())
    }

    fn check_result(&mut self) -> Result<(), PatchError> {
        self.body.end(self.header.body_crc())?;
        let table_crc = mem::replace(&mut self.table_crc, Crc32::new()).finalize();
        if table_crc == self.header.result_table_crc() {
            Ok(())
        } else {
            Err(PatchError::DamagedBase)
        }
    }

    fn block(&mut self) -> &mut [u8] {
        self.block.as_mut().get_mut(..self.end - self.start).unwrap_or_default()
    }
}

impl<B> fmt::Debug for Patcher<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patcher").field("offset", &self.start).finish_non_exhaustive()
    }
}

/// Copies as much as fits, and says how much that was.
fn copy(from: &[u8], to: &mut [u8]) -> usize {
    for (to, &from) in to.iter_mut().zip(from) {
        // A plain loop becomes a call of `memcpy`, which is 600 bytes of an M0's flash.
        *to = if cfg!(target_os = "none") { core::hint::black_box(from) } else { from };
    }
    from.len().min(to.len())
}
