//! Lines on their way to a command, and what is known about each.

use cuckoo_std::kind::SpellingError;

use super::field::Column;

/// Consecutive lines of a file. A CSV record counts as one, even if it spans several.
#[derive(Debug)]
pub struct Batch<'a, 'text> {
    /// Without their ends.
    pub lines: &'a [&'text [u8]],
    /// The line or its wanted field, where the mark is [`Mark::Key`]. Otherwise it is empty.
    pub values: &'a mut [&'text [u8]],
    /// A command changes these as it finds that a value is no key.
    pub marks: &'a mut [Mark],
    pub place: Place,
}

/// Where in their lines the values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Line,
    Column(Column),
    Member,
}

impl Batch<'_, '_> {
    /// Drops the white space around each value unless `keeps_spaces`, and marks the empty ones.
    #[inline]
    pub fn tidy(&mut self, keeps_spaces: bool) {
        let nothing = if self.place == Place::Line { Mark::Blank } else { Mark::Empty };
        for (value, mark) in self.values.iter_mut().zip(&mut *self.marks) {
            // Nearly every value is tidy already.
            if let (Some(b'!'..), Some(b'!'..)) = (value.first(), value.last()) {
                continue;
            }
            if !keeps_spaces {
                *value = value.trim_ascii();
            }
            if value.is_empty() && mark.is_key() {
                *mark = nothing;
            }
        }
    }

    /// How many of the lines have a key.
    #[inline]
    pub fn keys(&self) -> usize {
        let count = |marks: &[Mark]| marks.iter().map(|mark| u16::from(mark.is_key())).sum::<u16>();
        self.marks.chunks(u16::MAX.into()).map(count).map(usize::from).sum()
    }

    /// Passes each value that may be a key to `read`, and takes its mark if it is none.
    #[inline(always)]
    pub fn read_keys(&mut self, read: impl FnMut(usize, &[u8]) -> Result<(), Mark>) {
        self.read_keys_at(0..self.lines.len(), read);
    }

    /// The same, for the lines with these indices.
    #[inline(always)]
    pub fn read_keys_at(
        &mut self,
        indices: impl Iterator<Item = usize>,
        mut read: impl FnMut(usize, &[u8]) -> Result<(), Mark>,
    ) {
        let (values, marks) = (&*self.values, &mut *self.marks);
        for index in indices {
            if marks[index].is_key()
                && let Err(other) = read(index, values[index])
            {
                marks[index] = other;
            }
        }
    }
}

/// What a line is. It takes two bytes, so that a batch's marks are scanned many at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has a key.
    Key,
    /// A record whose field is empty or absent, which is ordinary.
    Empty,
    /// A blank line or a comment.
    Blank,
    /// It names the columns.
    Header,
    /// A title or a banner, before the first record.
    Leading,
    /// An Adblock rule that is not about a whole domain.
    Rule,
    /// It should have had a key.
    Bad(Fault),
}

impl Mark {
    #[inline(always)]
    pub fn is_key(self) -> bool {
        matches!(self, Self::Key)
    }
}

impl<F: Into<Fault>> From<F> for Mark {
    fn from(fault: F) -> Self {
        Self::Bad(fault.into())
    }
}

/// Why a line is bad. None of these quotes the line, which may be a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the line is longer than 16 MiB")]
    LongLine,
    #[error(
        "a NUL byte: the file is binary, or is UTF-16 from here on, as after `>>` in PowerShell"
    )]
    Nul,
    #[error("a CR inside the key: with --verdicts, lines end in LF or CRLF")]
    InnerCr,
    #[error("there are too few fields")]
    MissingField,
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("a field goes on after its closing quote")]
    TextAfterQuote,
    #[error("not one whole JSON object")]
    NotJson,
    #[error("the member is an array or an object, and not a key")]
    NotScalar,
    #[error("bad hex: `{}` is not a hex digit", .0.escape_ascii())]
    NotHex(u8),
    #[error("bad hex: each byte takes two digits")]
    HalfByte,
    #[error("not a digest of {} hex digits, as the filter's keys are", 2 * u32::from(*.0))]
    NotADigest(u8),
    #[error("not a domain name: it has no punycode form")]
    NotPunycode,
    #[error(transparent)]
    Spelling(#[from] SpellingError),
}
