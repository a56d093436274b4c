//! Takes a column from a line.

use std::borrow::Cow;
use std::fmt;

use super::search::Line;

pub const QUOTE: u8 = b'"';

/// How a line is split into fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// At runs of spaces and tabs, without quoting.
    Blanks,
    /// At this character, unless it is between quotes.
    Csv(u8),
    /// Like CSV, but a quote that does not enclose a whole field is just a character.
    Tabs,
    /// At this character, always. Zeek escapes it within a field, and writes quotes as they come.
    Zeek(u8),
}

/// A field of each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Counted from 0.
    pub index: u32,
    pub split: Split,
}

/// Why a line does not yield a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    TooFewFields,
    OpenQuote,
    TextAfterQuote,
}

/// The text of a field, without the quotes around it.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    text: &'a [u8],
    /// Whether each pair of quotes in the text stands for one.
    has_escapes: bool,
}

impl<'a> Cell<'a> {
    fn plain(text: &'a [u8]) -> Self {
        Self { text, has_escapes: false }
    }

    #[inline(always)]
    pub fn value(self) -> Cow<'a, [u8]> {
        if !self.has_escapes {
            return self.text.into();
        }
        let mut after_quote = false;
        let kept = self.text.iter().copied().filter(|&c| {
            after_quote = c == QUOTE && !after_quote;
            c != QUOTE || after_quote
        });
        kept.collect()
    }
}

impl Column {
    #[inline(always)]
    pub fn of(self, line: Line<'_>) -> Result<Cell<'_>, Flaw> {
        let len = line.bytes.len();
        let (mut wanted, mut end) = self.split.field_at(line, 0)?;
        for _ in 0..self.index {
            if end == len {
                return Err(Flaw::TooFewFields);
            }
            (wanted, end) = self.split.field_at(line, end + 1)?;
        }
        // A quote left open in a later field means that the record is not whole.
        if matches!(self.split, Split::Csv(_)) && line.find(end, [QUOTE]) < len {
            while end < len {
                (_, end) = self.split.field_at(line, end + 1)?;
            }
        }
        Ok(wanted)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "field {} when the line is split on ", u64::from(self.index) + 1)?;
        match self.split {
            Split::Blanks => f.write_str("blanks (--delimiter splits it otherwise)"),
            Split::Tabs | Split::Zeek(b'\t') => f.write_str("tabs"),
            Split::Csv(at) | Split::Zeek(at) => write!(f, "`{}`", at.escape_ascii()),
        }
    }
}

impl Split {
    pub fn at(delimiter: u8) -> Self {
        if delimiter == b'\t' { Self::Tabs } else { Self::Csv(delimiter) }
    }

    /// The fields of a line, up to any flaw.
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let mut start = Some(0);
        std::iter::from_fn(move || {
            let (cell, end) = self.field_at(Line::new(line, line), start?).ok()?;
            start = (end < line.len()).then_some(end + 1);
            Some(cell.value())
        })
    }

    /// The field that begins at `start`, and where it ends: at a delimiter, or with the line.
    #[inline(always)]
    fn field_at(self, line: Line<'_>, start: usize) -> Result<(Cell<'_>, usize), Flaw> {
        let plain = |delimiter| {
            let end = line.find(start, [delimiter]);
            (Cell::plain(&line.bytes[start..end]), end)
        };
        match self {
            Self::Blanks => {
                let start = line.skip(start, |byte| matches!(byte, b' ' | b'\t'));
                line.bytes.get(start).ok_or(Flaw::TooFewFields)?;
                let end = line.find(start, *b" \t");
                Ok((Cell::plain(&line.bytes[start..end]), end))
            }
            Self::Csv(delimiter) => {
                quoted(line, start, delimiter).unwrap_or_else(|| Ok(plain(delimiter)))
            }
            Self::Tabs => {
                Ok(quoted(line, start, b'\t').and_then(Result::ok).unwrap_or_else(|| plain(b'\t')))
            }
            Self::Zeek(delimiter) => {
                let (cell, end) = plain(delimiter);
                let unquoted = quoted(line, start, delimiter).and_then(Result::ok);
                Ok(unquoted.filter(|&(_, after)| after == end).unwrap_or((cell, end)))
            }
        }
    }
}

/// The field that begins at `start` and where it ends, if it opens with a quote.
#[inline(always)]
fn quoted(line: Line<'_>, start: usize, delimiter: u8) -> Option<Result<(Cell<'_>, usize), Flaw>> {
    let is_padding = |byte| byte == b' ' && byte != delimiter;
    let is_quote = |at| line.bytes.get(at) == Some(&QUOTE);
    let opening = line.skip(start, is_padding);
    if !is_quote(opening) {
        return None;
    }
    let (mut closing, mut has_escapes) = (line.find(opening + 1, [QUOTE]), false);
    while is_quote(closing + 1) {
        (closing, has_escapes) = (line.find(closing + 2, [QUOTE]), true);
    }
    if !is_quote(closing) {
        return Some(Err(Flaw::OpenQuote));
    }
    let end = line.skip(closing + 1, is_padding);
    if line.bytes.get(end).is_some_and(|&next| next != delimiter) {
        return Some(Err(Flaw::TextAfterQuote));
    }
    Some(Ok((Cell { text: &line.bytes[opening + 1..closing], has_escapes }, end)))
}
