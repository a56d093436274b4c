//! Cuts text into runs of whole lines.

use std::io::{self, Read};
use std::mem;
use std::ops::Range;

use super::lines::LineEnds;

/// The longest line, in bytes without its end.
const MAX_LINE: usize = 16 << 20;

/// Stays in a core's own cache from being read to being hashed.
pub const BLOCK: usize = 128 << 10;

/// A short list does not pay for a large buffer.
const FIRST_BLOCK: usize = 8 << 10;

/// A buffer of whole lines. Only the last line of a file can lack its end.
#[derive(Debug, Default)]
pub struct Block {
    buffer: Vec<u8>,
    text: Range<usize>,
    /// In place of text, it stands for one line that is over the limit.
    pub is_long_line: bool,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }

    fn grow_to(&mut self, len: usize) -> io::Result<()> {
        if let Some(more @ 1..) = len.checked_sub(self.buffer.len()) {
            self.buffer.try_reserve_exact(more)?;
            self.buffer.resize(len, 0);
        }
        Ok(())
    }
}

/// Cuts a stream into [`Block`]s.
#[derive(Debug)]
pub struct Blocks<R> {
    reader: R,
    ends: LineEnds,
    /// What was read, and belongs to the next block.
    carried: Vec<u8>,
    /// Bytes read so far.
    position: usize,
    after_cr: bool,
    in_long_line: bool,
    ended: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(reader: R, ends: LineEnds) -> Self {
        let (carried, position) = (Vec::new(), 0);
        Self { reader, ends, carried, position, after_cr: false, in_long_line: false, ended: false }
    }

    /// Fills `block` as soon as there is a whole line, and returns `false` at the end.
    pub fn read(&mut self, block: &mut Block) -> io::Result<bool> {
        if block.buffer.len() > 2 * BLOCK {
            *block = Block::default();
        }
        (block.text, block.is_long_line) = (0..0, false);
        block.grow_to(self.carried.len() + self.position.clamp(FIRST_BLOCK, BLOCK))?;
        // Whole lines may follow a long one, and those must not wait for more input.
        let may_have_lines = mem::take(&mut self.in_long_line);
        if may_have_lines {
            self.skip_line(&mut block.buffer)?;
        }
        let mut len = self.carried.len();
        block.buffer[..len].copy_from_slice(&self.carried);
        self.carried.clear();
        let mut last_end = self.ends.last(&block.buffer[..len]).filter(|_| may_have_lines);
        while last_end.is_none() && !self.ended {
            if len == block.buffer.len() {
                block.grow_to(len + BLOCK.max(len / 4))?;
            }
            let start = len;
            len += self.read_more(&mut block.buffer[start..])?;
            let fresh = &block.buffer[start..len];
            if len > MAX_LINE && self.ends.first(fresh).map_or(len, |i| start + i) > MAX_LINE {
                self.carried.extend_from_slice(fresh);
                (self.in_long_line, block.is_long_line) = (true, true);
                return Ok(true);
            }
            last_end = self.ends.last(fresh).map(|last| start + last);
        }
        let end = last_end.map_or(len, |last| last + 1);
        self.carried.extend_from_slice(&block.buffer[end..len]);
        // A CRLF that falls between two blocks is still one line end.
        let text = &block.buffer[..end];
        block.text = usize::from(self.after_cr && text.starts_with(b"\n"))..end;
        self.after_cr = text.ends_with(b"\r");
        Ok(end > 0)
    }

    /// Takes back the lines of `block` from `start` on. They come again when there is more to them.
    pub fn unread(&mut self, block: &mut Block, start: usize) {
        self.carried.splice(..0, block.text()[start..].iter().copied());
        block.text.end = block.text.start + start;
        self.after_cr = false;
    }

    /// Whether there is nothing left to read.
    pub fn is_at_end(&self) -> bool {
        self.ended
    }

    /// Drops all up to the next line end, and carries what follows it.
    fn skip_line(&mut self, scratch: &mut [u8]) -> io::Result<()> {
        loop {
            if let Some(end) = self.ends.first(&self.carried) {
                self.after_cr = self.carried[end] == b'\r';
                self.carried.drain(..=end);
                return Ok(());
            }
            self.carried.clear();
            match self.read_more(scratch)? {
                0 => return Ok(()),
                len => self.carried.extend_from_slice(&scratch[..len]),
            }
        }
    }

    /// One read, so that lines from a pipe are answered as they arrive.
    fn read_more(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let limit = buffer.len().min(BLOCK);
        let len = loop {
            // A terminal would wait for more after the end.
            match if self.ended { Ok(0) } else { self.reader.read(&mut buffer[..limit]) } {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        self.position = self.position.saturating_add(len);
        self.ended = len == 0;
        Ok(len)
    }
}
