//! Takes one column from a line.

use std::fmt;
use std::num::NonZeroUsize;

use super::search::Line;
use super::syntax::Fault;

const QUOTE: u8 = b'"';

/// Which part of a line is its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Counted from 1.
    pub number: NonZeroUsize,
    /// What separates CSV fields. Without one, runs of spaces and tabs separate plain fields.
    pub delimiter: Option<u8>,
}

/// The text of a field, without the quotes around it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub text: &'a [u8],
    /// Whether each pair of quotes in the text stands for one.
    pub has_escapes: bool,
}

impl<'a> Field<'a> {
    pub fn plain(text: &'a [u8]) -> Self {
        Self { text, has_escapes: false }
    }

    pub fn unescape(self, out: &mut Vec<u8>) {
        let mut after_quote = false;
        out.extend(self.text.iter().filter(|&&c| {
            after_quote = c == QUOTE && !after_quote;
            c != QUOTE || after_quote
        }));
    }
}

impl Column {
    #[inline(always)]
    pub(super) fn of(self, line: Line<'_>) -> Result<Field<'_>, Fault> {
        let field = match self.delimiter {
            Some(delimiter) => self.delimited(line, delimiter)?,
            None => self.between_blanks(line).map(Field::plain),
        };
        field.ok_or(Fault::MissingField(self))
    }

    #[inline(always)]
    fn between_blanks(self, line: Line<'_>) -> Option<&[u8]> {
        let (mut start, mut end) = (0, 0);
        for _ in 0..self.number.get() {
            start = line.skip(end, |byte| matches!(byte, b' ' | b'\t'));
            line.bytes.get(start)?;
            end = line.find(start, *b" \t");
        }
        Some(&line.bytes[start..end])
    }

    #[inline(always)]
    fn delimited(self, line: Line<'_>, delimiter: u8) -> Result<Option<Field<'_>>, Fault> {
        let len = line.bytes.len();
        let (mut wanted, mut end) = field_at(line, 0, delimiter)?;
        for _ in 1..self.number.get() {
            if end == len {
                return Ok(None);
            }
            (wanted, end) = field_at(line, end + 1, delimiter)?;
        }
        // A quote left open in a later field would turn the next line into a false record.
        if line.find(end, [QUOTE]) < len {
            while end < len {
                (_, end) = field_at(line, end + 1, delimiter)?;
            }
        }
        Ok(Some(wanted))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "field {} when the line is split on ", self.number)?;
        match self.delimiter {
            Some(delimiter) => write!(f, "`{}`", delimiter.escape_ascii()),
            None => f.write_str("blanks (--delimiter splits it otherwise)"),
        }
    }
}

/// The field that begins at `start`, and where it ends: at a delimiter, or with the line.
#[inline(always)]
fn field_at(line: Line<'_>, start: usize, delimiter: u8) -> Result<(Field<'_>, usize), Fault> {
    let is_padding = |byte| byte == b' ' && byte != delimiter;
    let is_quote = |at| line.bytes.get(at) == Some(&QUOTE);
    let opening = line.skip(start, is_padding);
    if !is_quote(opening) {
        let end = line.find(start, [delimiter]);
        return Ok((Field::plain(&line.bytes[start..end]), end));
    }
    let (mut closing, mut has_escapes) = (line.find(opening + 1, [QUOTE]), false);
    while is_quote(closing + 1) {
        (closing, has_escapes) = (line.find(closing + 2, [QUOTE]), true);
    }
    if !is_quote(closing) {
        return Err(Fault::OpenQuote);
    }
    let end = line.skip(closing + 1, is_padding);
    if line.bytes.get(end).is_some_and(|&next| next != delimiter) {
        return Err(Fault::TextAfterQuote);
    }
    Ok((Field { text: &line.bytes[opening + 1..closing], has_escapes }, end))
}
