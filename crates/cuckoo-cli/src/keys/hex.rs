//! Binary keys, written in hex.

use super::syntax::Fault;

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

/// Appends the bytes of `00:1B:44`, `001b-44`, `0x001b44` and the like. A separator within a byte
/// is an error, as `0:1b:4` could mean more than one thing.
#[inline(always)]
pub fn decode(text: &[u8], bytes: &mut Vec<u8>) -> Result<(), Fault> {
    let (start, text) = (bytes.len(), text.trim_ascii());
    let mut rest = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text);
    // Digests have no separators, and go four bytes at a time.
    while let Some((&[a, b, c, d, e, f, g, h], after)) = rest.split_first_chunk() {
        let four = [byte(a, b), byte(c, d), byte(e, f), byte(g, h)];
        if four.iter().fold(0, |any, byte| any | byte) > 0xff {
            break;
        }
        bytes.extend_from_slice(&four.map(|byte| byte as u8));
        rest = after;
    }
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
    if rest.is_empty() && (bytes.len() > start || text.is_empty()) {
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
