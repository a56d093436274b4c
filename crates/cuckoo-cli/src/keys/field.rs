//! Takes one column from a line.

use std::fmt;
use std::num::NonZeroUsize;

use memchr::{memchr, memchr2};

use super::syntax::Fault;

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
            after_quote = c == b'"' && !after_quote;
            c != b'"' || after_quote
        }));
    }
}

impl Column {
    #[inline(always)]
    pub(super) fn of(self, line: &[u8]) -> Result<Field<'_>, Fault> {
        let field = match self.delimiter {
            Some(delimiter) => self.delimited(line, delimiter)?,
            None => self.between_blanks(line).map(Field::plain),
        };
        field.ok_or(Fault::MissingField(self))
    }

    #[inline(always)]
    fn between_blanks(self, mut rest: &[u8]) -> Option<&[u8]> {
        let mut field = rest;
        for _ in 0..self.number.get() {
            rest = &rest[rest.iter().position(|c| !matches!(c, b' ' | b'\t'))?..];
            (field, rest) = rest.split_at(memchr2(b' ', b'\t', rest).unwrap_or(rest.len()));
        }
        Some(field)
    }

    #[inline(always)]
    fn delimited(self, mut rest: &[u8], delimiter: u8) -> Result<Option<Field<'_>>, Fault> {
        let mut wanted = None;
        for number in 1.. {
            let (field, after) = first_field(rest, delimiter)?;
            wanted = wanted.or((number == self.number.get()).then_some(field));
            // A quote left open in a later field would turn the next line into a false record.
            match after {
                [_, after @ ..] if wanted.is_none() || memchr(b'"', after).is_some() => {
                    rest = after
                }
                _ => break,
            }
        }
        Ok(wanted)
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

/// Splits a field off the line. The rest is empty, or starts with the delimiter.
#[inline(always)]
fn first_field(line: &[u8], delimiter: u8) -> Result<(Field<'_>, &[u8]), Fault> {
    let padding = |text: &[u8]| text.iter().take_while(|&&c| c == b' ' && c != delimiter).count();
    let [b'"', quoted @ ..] = &line[padding(line)..] else {
        let (text, rest) = line.split_at(memchr(delimiter, line).unwrap_or(line.len()));
        return Ok((Field::plain(text), rest));
    };
    let (mut end, mut has_escapes) = (0, false);
    loop {
        end += memchr(b'"', &quoted[end..]).ok_or(Fault::OpenQuote)?;
        if quoted.get(end + 1) != Some(&b'"') {
            break;
        }
        (end, has_escapes) = (end + 2, true);
    }
    let after = &quoted[end + 1..];
    match &after[padding(after)..] {
        [next, ..] if *next != delimiter => Err(Fault::TextAfterQuote),
        rest => Ok((Field { text: &quoted[..end], has_escapes }, rest)),
    }
}
