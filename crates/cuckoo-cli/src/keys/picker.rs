//! Takes from each line the value that is its key.

use std::borrow::Cow;
use std::sync::Arc;

use super::batch::{Fault, Mark, Place};
use super::field::{Column, Flaw, Split};
use super::json;
use super::search::Line;

/// Which part of a line is its key.
#[derive(Clone, Debug)]
pub enum Picker {
    Line,
    Column(Table),
    /// The path of a member, in lines of JSON.
    Member(Arc<[u8]>),
}

/// A column, and the lines between its records that are none.
#[derive(Clone, Debug)]
pub struct Table {
    pub column: Column,
    /// Whether the file began with lines behind a `#`, so that more may come.
    pub has_comments: bool,
    /// It comes again where files were joined.
    pub header: Option<Arc<[u8]>>,
}

impl Picker {
    pub fn place(&self) -> Place {
        match self {
            Self::Line => Place::Line,
            Self::Column(table) => Place::Column(table.column),
            Self::Member(_) => Place::Member,
        }
    }

    /// The value in `line`, or what the line is if it has none. Searches are quicker if `line` is a
    /// part of `text`.
    #[inline(always)]
    pub fn pick<'a>(&self, line: &'a [u8], text: &'a [u8]) -> Result<Cow<'a, [u8]>, Mark> {
        match self {
            Self::Line => Ok(line.into()),
            _ if line.trim_ascii_start().is_empty() => Err(Mark::Blank),
            Self::Column(table) => table.pick(Line::new(line, text)),
            Self::Member(path) => Ok(json::member(line, path)?),
        }
    }
}

impl Table {
    #[inline(always)]
    fn pick<'a>(&self, line: Line<'a>) -> Result<Cow<'a, [u8]>, Mark> {
        let is_zeek = matches!(self.column.split, Split::Zeek(_));
        let is_log = is_zeek || self.column.split == Split::Blanks;
        let cell = self.column.of(line);
        // In a table, `#winning,3` can be a record.
        let is_comment = self.has_comments
            && line.bytes.starts_with(b"#")
            && (is_log || cell.is_err() || is_remark(line.bytes));
        if is_comment || self.header.as_deref() == Some(line.bytes) {
            return Err(Mark::Blank);
        }
        match cell.map(|cell| cell.value()) {
            Ok(value) if is_zeek && (*value == *b"-" || *value == *b"(empty)") => Err(Mark::Empty),
            Ok(value) => Ok(value),
            Err(Flaw::TooFewFields) => Err(Fault::MissingField.into()),
            Err(Flaw::OpenQuote) => Err(Fault::OpenQuote.into()),
            Err(Flaw::TextAfterQuote) => Err(Fault::TextAfterQuote.into()),
        }
    }
}

/// Whether a line is a comment beyond doubt: `#` alone, or before a space or another `#`.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'#', ..])
}
