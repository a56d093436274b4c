//! Binary keys, written in hex.

use cuckoo_std::kind::MIN_DIGEST;

use crate::keys::Fault;

const NO_DIGIT: u16 = 0xff00;

const DIGITS: [u16; 256] = {
    let mut digits = [NO_DIGIT; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u16;
        }
        byte += 1;
    }
    digits
};

/// How a key was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Too short for a digest, or with separators.
    Bytes,
    /// 32 or more unbroken digits.
    Digest,
    /// `HASH:COUNT`
    Counted,
    /// A digest and the name of a file, as `sha256sum` and its kin print them.
    Sum,
}

impl Notation {
    /// Whether a filter may hold all of such a line as one key. Release 0.1 stored it so, where the
    /// count or the name was hex too, and its filters have no `digest_len`.
    pub fn may_be_stored_whole(self, digest_len: Option<u8>) -> bool {
        digest_len.is_none() && matches!(self, Self::Counted | Self::Sum)
    }
}

/// Appends the key in a trimmed line, which must have `digest_len` bytes if that is given.
#[inline(always)]
pub fn read(text: &[u8], digest_len: Option<u8>, bytes: &mut Vec<u8>) -> Result<Notation, Fault> {
    let start = bytes.len();
    let rest = take_unbroken(without_prefix(text), bytes);
    let notation = if rest.is_empty() && bytes.len() - start >= MIN_DIGEST {
        Ok(Notation::Digest)
    } else {
        read_more(text, rest, start, bytes)
    };
    match digest_len {
        Some(len) if notation.is_err() || bytes.len() - start != usize::from(len) => {
            Err(Fault::NotADigest(len))
        }
        _ => notation,
    }
}

/// Goes on after the unbroken digits of `text`, whose bytes are there from `start` on.
fn read_more(
    text: &[u8],
    rest: &[u8],
    start: usize,
    bytes: &mut Vec<u8>,
) -> Result<Notation, Fault> {
    let unbroken = bytes.len();
    let is_digest = unbroken - start >= MIN_DIGEST;
    match rest {
        [b':', count @ ..]
            if is_digest && !count.is_empty() && count.iter().all(u8::is_ascii_digit) =>
        {
            return Ok(Notation::Counted);
        }
        [b' ', b' ' | b'*', ..] | [b'\t', ..] if is_digest => return Ok(Notation::Sum),
        _ => {}
    }
    let Err(fault) = take_separated(rest, start, bytes) else { return Ok(Notation::Bytes) };
    // `md5 -r` puts one space before the name.
    if is_digest && rest.starts_with(b" ") {
        bytes.truncate(unbroken);
        return Ok(Notation::Sum);
    }
    // `sha256sum` starts with a backslash if the name has one, and `--tag` gives `SHA256 (name) = `.
    let tagged = memchr::memmem::rfind(text, b"= ")
        .filter(|&at| text[..at].trim_ascii_end().ends_with(b")"));
    let digits = match (tagged, text) {
        (Some(at), _) => &text[at + 2..],
        (None, [b'\\', digits @ ..]) => digits,
        _ => return Err(fault),
    };
    bytes.truncate(start);
    let is_whole = matches!(take_unbroken(digits, bytes), [] | [b' ', ..]);
    if is_whole && bytes.len() - start >= MIN_DIGEST { Ok(Notation::Sum) } else { Err(fault) }
}

/// Appends the bytes of all of `00:1B:44`, `001b-44`, `0x001b44` and the like.
pub fn decode(text: &[u8], bytes: &mut Vec<u8>) -> Result<(), Fault> {
    take_separated(without_prefix(text), bytes.len(), bytes)
}

#[inline(always)]
fn without_prefix(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text)
}

/// Appends the whole bytes that `text` starts with, and returns the rest.
#[inline(always)]
fn take_unbroken<'a>(mut text: &'a [u8], bytes: &mut Vec<u8>) -> &'a [u8] {
    while let Some((&[a, b, c, d, e, f, g, h], after)) = text.split_first_chunk() {
        let four = [byte(a, b), byte(c, d), byte(e, f), byte(g, h)];
        if four.iter().fold(0, |any, byte| any | byte) > 0xff {
            break;
        }
        bytes.extend_from_slice(&four.map(|byte| byte as u8));
        text = after;
    }
    while let &[high, low, ref after @ ..] = text
        && let Ok(byte) = u8::try_from(byte(high, low))
    {
        bytes.push(byte);
        text = after;
    }
    text
}

/// Appends all the rest of a key that began at `start`. A separator within a byte is an error, as
/// `0:1b:4` could mean more than one thing.
fn take_separated(mut rest: &[u8], start: usize, bytes: &mut Vec<u8>) -> Result<(), Fault> {
    while let &[high, low, ref after @ ..] = rest {
        rest = match u8::try_from(byte(high, low)) {
            Ok(byte) => {
                bytes.push(byte);
                after
            }
            Err(_) if is_separator(high) && bytes.len() > start => &rest[1..],
            Err(_) => break,
        };
    }
    if rest.is_empty() && bytes.len() > start {
        return Ok(());
    }
    let stray = rest.iter().take(2).find(|&&c| !c.is_ascii_hexdigit() && !is_separator(c));
    Err(stray.map_or(Fault::HalfByte, |&c| Fault::NotHex(c)))
}

/// Above 0xff unless both are digits.
#[inline(always)]
fn byte(high: u8, low: u8) -> u16 {
    DIGITS[usize::from(high)] << 4 | DIGITS[usize::from(low)]
}

fn is_separator(c: u8) -> bool {
    matches!(c, b':' | b'-' | b'.' | b' ')
}
