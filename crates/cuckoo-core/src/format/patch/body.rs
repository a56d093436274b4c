//! Takes the body of a patch out of the chunks in which it arrives.

use core::mem;

use super::PatchError;
use crate::format::crc::Crc32;

/// Why no more can be done with a chunk.
pub enum Pause {
    /// It is used up.
    NeedsPatch,
    Failed(PatchError),
}

impl From<PatchError> for Pause {
    fn from(error: PatchError) -> Self {
        Self::Failed(error)
    }
}

pub struct Body {
    /// The bytes that have yet to come.
    left: usize,
    crc: Crc32,
    /// The unread bits of the last byte, below a 1 that marks their end.
    bits: u16,
}

impl Body {
    pub fn new(len: usize) -> Self {
        Self { left: len, crc: Crc32::new(), bits: 1 }
    }

    /// Takes at least one byte and at most `most` from the front of `chunk`.
    pub fn bytes<'a>(&mut self, chunk: &mut &'a [u8], most: usize) -> Result<&'a [u8], Pause> {
        if self.left == 0 {
            return Err(PatchError::Damaged.into());
        }
        if chunk.is_empty() {
            return Err(Pause::NeedsPatch);
        }
        let bytes = take(chunk, self.left.min(most));
        self.left -= bytes.len();
        self.crc.update(bytes);
        Ok(bytes)
    }

    /// Takes one bit. Those of a byte come lowest first.
    pub fn bit(&mut self, chunk: &mut &[u8]) -> Result<bool, Pause> {
        if self.bits == 1 {
            self.bits = 0x100 | self.bytes(chunk, 1)?.first().map_or(0, |&byte| byte.into());
        }
        let bit = self.bits & 1 != 0;
        self.bits >>= 1;
        Ok(bit)
    }

    /// Passes over all that is left.
    pub fn skip(&mut self, chunk: &mut &[u8]) -> Result<(), Pause> {
        while self.left > 0 {
            self.bytes(chunk, usize::MAX)?;
        }
        Ok(())
    }

    /// Fails unless all of the body has been taken, and has this checksum.
    pub fn end(&mut self, crc: u32) -> Result<(), PatchError> {
        let found = mem::replace(&mut self.crc, Crc32::new()).finalize();
        if self.left == 0 && found == crc { Ok(()) } else { Err(PatchError::Damaged) }
    }
}

/// Splits up to `most` bytes off the front of `chunk`.
pub fn take<'a>(chunk: &mut &'a [u8], most: usize) -> &'a [u8] {
    let (taken, rest) = chunk.split_at(most.min(chunk.len()));
    *chunk = rest;
    taken
}
