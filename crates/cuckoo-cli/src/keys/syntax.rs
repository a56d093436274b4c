//! Finds the key in each line.

use std::ops::Range;

use cuckoo_std::KeyMode;

use super::field::{Column, Field};
use super::search::Line;
use super::{Lines, hex};

/// Why a line has no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("there is no {0}")]
    MissingField(Column),
    #[error("a quote is not closed: a field cannot span lines")]
    OpenQuote,
    #[error("a field goes on after its closing quote")]
    TextAfterQuote,
    #[error("bad hex: `{}` is not a hex digit", .0.escape_ascii())]
    NotHex(u8),
    #[error("bad hex: each byte takes two digits")]
    HalfByte,
}

/// A line without a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// How many lines of the text come before it.
    pub index: usize,
    /// What is wrong with it.
    pub fault: Fault,
}

/// Some lines that are not blank, and the key of each. An empty cell gives an empty key.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// Without their ends.
    pub lines: &'a [&'a [u8]],
    /// The filter has yet to trim them and fold their case, if its key mode says so.
    pub keys: &'a [&'a [u8]],
}

/// How keys are written.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    /// The filter's.
    pub key_mode: KeyMode,
    /// Where the key is, if it is not the whole line.
    pub column: Option<Column>,
}

impl Syntax {
    /// Passes the lines of `text` to `each`, up to any bad one, and counts them with the blank ones.
    pub fn parse(self, text: &[u8], mut each: impl FnMut(Batch)) -> Result<usize, BadLine> {
        let (mut rest, mut lines, mut count) = (Lines::new(text), Vec::new(), 0);
        while rest.next_batch(&mut lines) {
            let len = lines.len();
            self.parse_lines(text, &mut lines, &mut each)
                .map_err(|bad| BadLine { index: count + bad.index, ..bad })?;
            count += len;
        }
        Ok(count)
    }

    /// Whether the text holds no key, but only what a key mode would trim.
    #[inline(always)]
    pub fn is_blank(self, text: &[u8]) -> bool {
        let is_raw = matches!(self.key_mode, KeyMode::Raw | KeyMode::RawIgnoreCase);
        text.is_empty() || (!is_raw || self.column.is_some()) && text.trim_ascii_start().is_empty()
    }

    /// Like [`parse`](Self::parse), for lines that are already split, perhaps from `text`.
    pub fn parse_lines(
        self,
        text: &[u8],
        lines: &mut Vec<&[u8]>,
        mut each: impl FnMut(Batch),
    ) -> Result<(), BadLine> {
        if self.column.is_none() && self.key_mode != KeyMode::Hex {
            lines.retain(|line| !self.is_blank(line));
            each(Batch { lines, keys: lines });
            return Ok(());
        }
        let (mut places, mut decoded) = (Vec::with_capacity(lines.len()), Vec::new());
        let mut outcome = Ok(());
        for index in 0..lines.len() {
            let line = lines[index];
            if self.is_blank(line) {
                continue;
            }
            lines[places.len()] = line;
            match self.key(Line::new(line, text), &mut decoded) {
                Ok(place) => places.push(place),
                Err(fault) => {
                    outcome = Err(BadLine { index, fault });
                    break;
                }
            }
        }
        let resolve = |place| match place {
            Place::InLine(key) => key,
            Place::Decoded(range) => &decoded[range],
        };
        let keys: Vec<_> = places.into_iter().map(resolve).collect();
        each(Batch { lines: &lines[..keys.len()], keys: &keys });
        outcome
    }

    #[inline(always)]
    fn key<'a>(self, line: Line<'a>, decoded: &mut Vec<u8>) -> Result<Place<'a>, Fault> {
        let field = match self.column {
            Some(column) => column.of(line)?,
            None => Field::plain(line.bytes),
        };
        let start = decoded.len();
        if self.key_mode == KeyMode::Hex {
            hex::decode(field.text, decoded)?;
        } else if field.has_escapes {
            field.unescape(decoded);
        } else {
            return Ok(Place::InLine(self.key_mode.trim(field.text)));
        }
        Ok(Place::Decoded(start..decoded.len()))
    }
}

/// Where the bytes of a key are.
enum Place<'a> {
    InLine(&'a [u8]),
    Decoded(Range<usize>),
}
