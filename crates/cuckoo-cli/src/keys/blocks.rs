//! Reads text in runs of whole lines, whatever its encoding and line ends.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr, memchr2, memrchr2};

/// The longest line, in bytes without its end.
pub const MAX_LINE: usize = 16 << 20;

/// Stays in a core's own cache from being read to being hashed.
pub(super) const BLOCK: usize = 128 << 10;

/// A NUL this early marks a file as binary. Later ones, as a crash leaves in a log, are just bytes.
const SNIFFED: usize = 8192;

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x89CUCKOO", "a filter, not a list of keys: are the arguments swapped?"),
    (b"\x89LEDGER", "a ledger, not a list of keys"),
    (b"\x1f\x8b", "compressed with gzip: pipe it through `gzip -dc`"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd: pipe it through `zstd -dc`"),
    (b"\xfd7zXZ", "compressed with xz: pipe it through `xz -dc`"),
    (b"BZh91AY&SY", "compressed with bzip2: pipe it through `bzip2 -dc`"),
    (b"\x04\x22\x4d\x18", "compressed with lz4: pipe it through `lz4 -dc`"),
    (b"PK\x03\x04", "a compressed zip archive or a spreadsheet: unpack it, or export it as text"),
    (b"%PDF-", "a PDF, not a list of keys"),
];

/// Why a file could not be read as lines.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is not text, but what this says.
    #[error("this is {0}")]
    Binary(&'static str),
    /// The next line is longer than [`MAX_LINE`].
    #[error("the line is longer than 16 MiB")]
    LongLine,
}

/// A buffer of whole lines. Only the last line of a file can lack its end.
#[derive(Debug, Default)]
pub struct Block {
    buffer: Vec<u8>,
    text: std::ops::Range<usize>,
}

impl Block {
    /// The lines.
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
    reader: DecodeReaderBytes<R, Vec<u8>>,
    /// The start of a line whose end has yet to come.
    carried: Vec<u8>,
    /// Bytes read so far.
    position: u64,
    after_cr: bool,
    ended: bool,
}

impl<R: Read> Blocks<R> {
    /// UTF-16 with a byte-order mark is read as UTF-8, and all else as the bytes that it is.
    pub fn new(reader: R) -> Self {
        let reader =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { reader, carried: Vec::new(), position: 0, after_cr: false, ended: false }
    }

    /// Fills `block` as soon as there is a whole line, and returns `false` at the end.
    pub fn read(&mut self, block: &mut Block) -> Result<bool, ReadError> {
        if block.buffer.len() > 2 * BLOCK {
            *block = Block::default();
        }
        let mut len = self.carried.len();
        // A short list does not pay for a large buffer.
        block.grow_to(len + (self.position as usize).clamp(SNIFFED, BLOCK))?;
        block.buffer[..len].copy_from_slice(&self.carried);
        self.carried.clear();
        let end = loop {
            if len == block.buffer.len() {
                block.grow_to(len + BLOCK.max(len / 4))?;
            }
            let start = len;
            len += self.read_more(&mut block.buffer, start)?;
            let fresh = &block.buffer[start..len];
            if len > MAX_LINE && memchr2(b'\n', b'\r', fresh).map_or(len, |i| start + i) > MAX_LINE
            {
                return Err(ReadError::LongLine);
            }
            match memrchr2(b'\n', b'\r', fresh) {
                Some(last) => break start + last + 1,
                None if fresh.is_empty() => break len,
                None => {}
            }
        };
        self.carried.extend_from_slice(&block.buffer[end..len]);
        // A CRLF that falls between two blocks is still one line end.
        let text = &block.buffer[..end];
        block.text = usize::from(self.after_cr && text.starts_with(b"\n"))..end;
        self.after_cr = text.ends_with(b"\r");
        Ok(end > 0)
    }

    /// One read, to `start` in `buffer`, so that lines from a pipe are answered as they arrive.
    fn read_more(&mut self, buffer: &mut [u8], start: usize) -> Result<usize, ReadError> {
        let limit = buffer.len().min(start + BLOCK);
        let len = loop {
            // A terminal would wait for more after the end.
            match if self.ended { Ok(0) } else { self.reader.read(&mut buffer[start..limit]) } {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        if self.position < SNIFFED as u64 {
            let position = self.position as usize;
            let is_first_line = position == start;
            let known =
                SIGNATURES.iter().find(|(magic, _)| buffer[..start + len].starts_with(magic));
            if let Some((_, kind)) = known.filter(|_| is_first_line) {
                return Err(ReadError::Binary(kind));
            }
            if memchr(0, &buffer[start..][..len.min(SNIFFED - position)]).is_some() {
                return Err(ReadError::Binary(
                    "a binary file, or UTF-16 without a byte-order mark: keys are lines of text",
                ));
            }
        }
        self.position += len as u64;
        self.ended = len == 0;
        Ok(len)
    }
}
