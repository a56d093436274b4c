//! Turns the bytes of a file into text: decompressed, and UTF-8 if they were UTF-16.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use structured_zstd::decoding::{ContentChecksum, StreamingDecoder};

/// A stream of text, which need not be valid UTF-8.
pub type Text = Box<dyn Read + Send>;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is not text, but what this says.
    #[error("this is {0}")]
    Foreign(&'static str),
    /// The file does not have the field that was asked for.
    #[error("{0}")]
    NoField(String),
}

#[derive(Clone, Copy)]
enum Format {
    Gzip,
    Zstd,
    Utf16,
    Foreign(&'static str),
}

const SIGNATURES: &[(&[u8], Format)] = &[
    (b"\x1f\x8b", Format::Gzip),
    (b"\x28\xb5\x2f\xfd", Format::Zstd),
    // The skippable frame that `pzstd` starts with.
    (b"\x50\x2a\x4d\x18", Format::Zstd),
    (b"\xff\xfe", Format::Utf16),
    (b"\xfe\xff", Format::Utf16),
    (b"\x89CUCKOO", Format::Foreign("a filter, not a list of keys: are the arguments swapped?")),
    (b"\x89LEDGER", Format::Foreign("a ledger, not a list of keys")),
    (b"\xfd7zXZ", Format::Foreign("compressed with xz: pipe it through `xz -dc`")),
    (b"BZh91AY&SY", Format::Foreign("compressed with bzip2: pipe it through `bzip2 -dc`")),
    (b"\x04\x22\x4d\x18", Format::Foreign("compressed with lz4: pipe it through `lz4 -dc`")),
    (b"PK\x03\x04", Format::Foreign("a zip archive or a spreadsheet: unpack it, or export text")),
    (b"%PDF-", Format::Foreign("a PDF, not a list of keys")),
];

/// A download can be compressed twice, by its author and by the server. More is no accident.
const MAX_LAYERS: usize = 3;

/// The text in `bytes`. It waits for no more input than the first line, so that a caller who sends
/// one line and waits for the answer gets it.
pub fn decode(mut bytes: Text) -> Result<Text, ReadError> {
    let buffered = |bytes| BufReader::with_capacity(64 << 10, bytes);
    for _ in 0..MAX_LAYERS {
        let (format, whole) = identify(bytes)?;
        bytes = match format {
            None => return Ok(whole),
            Some(Format::Utf16) => {
                return Ok(Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(whole)));
            }
            Some(Format::Foreign(what)) => return Err(ReadError::Foreign(what)),
            Some(Format::Gzip) => Box::new(Named("gzip", MultiGzDecoder::new(buffered(whole)))),
            Some(Format::Zstd) => Box::new(Named("zstd", zstd(buffered(whole)))),
        };
    }
    Err(ReadError::Foreign("compressed over and over"))
}

/// The format that a stream starts with, and the stream from its start again.
fn identify(mut bytes: Text) -> io::Result<(Option<Format>, Text)> {
    let mut start = Vec::new();
    let may_grow =
        |start: &[u8], magic: &[u8]| start.len() < magic.len() && magic.starts_with(start);
    while SIGNATURES.iter().any(|(magic, _)| may_grow(&start, magic)) {
        if bytes.by_ref().take(1).read_to_end(&mut start)? == 0 {
            // A terminal would wait for more after the end.
            bytes = Box::new(io::empty());
            break;
        }
    }
    let known = SIGNATURES.iter().find(|(magic, _)| start == *magic);
    Ok((known.map(|&(_, format)| format), Box::new(Cursor::new(start).chain(bytes))))
}

/// Says in its errors which decompressor failed.
struct Named<R>(&'static str, R);

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(format!("{} data is cut short or damaged: {error}", self.0)),
        })
    }
}

fn zstd(frames: impl Read) -> impl Read {
    let mut decoder = StreamingDecoder::new(frames);
    decoder.decoder_mut().set_content_checksum(ContentChecksum::Verify);
    decoder
}
