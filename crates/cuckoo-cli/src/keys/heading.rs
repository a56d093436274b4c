//! Reads the lines before a file's first record, to learn where the keys are.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::batch::Mark;
use super::decode::ReadError;
use super::field::{Column, Flaw, Split};
use super::picker::{Picker, Table, is_remark};
use super::search::Line;

/// The most titles before the first record, not counting comments. With a limit, a mistyped field
/// is reported even if the input never ends.
const MAX_TITLES: usize = 100;

/// How the extended log format of the W3C names its columns.
const W3C_FIELDS: &[u8] = b"#Fields:";

/// Where the user says that the keys are.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Without one, the key is the whole line.
    pub field: Option<Field>,
    pub delimiter: Option<u8>,
    /// Whether the first record names the columns.
    pub has_header: bool,
    /// Whether each LF ends a record and nothing else does, so that answers stay in step.
    pub is_line_by_line: bool,
}

/// A column, or a member of a JSON object.
#[derive(Clone, Debug)]
pub enum Field {
    Number(NonZeroU32),
    Name(Arc<[u8]>),
}

/// What a [`Heading`] makes of a line.
pub enum Step {
    /// It is no record.
    Skip(Mark),
    /// The records start with it.
    Start(Picker),
}

/// What the lines so far have said.
#[derive(Debug, Default)]
pub struct Heading {
    layout: Layout,
    /// From the user, a `sep=` line or Zeek.
    split: Option<Split>,
    header: Option<Header>,
    has_comments: bool,
    titles: usize,
    /// The names in the line that looked most like a header, for the error if none fits.
    names: Vec<String>,
}

#[derive(Debug)]
struct Header {
    line: Arc<[u8]>,
    column: Column,
    names: usize,
}

impl Header {
    /// Whether this is only a title or a comment that happens to have the name, as the `next` line
    /// has it too. But the first record can have it as well, as the password `password`.
    fn gives_way_to(&self, next: &Self) -> bool {
        is_remark(&self.line) && (next.names > 1 || self.names == 1)
            || next.names > self.names && (self.names == 1 || next.column != self.column)
    }
}

impl Heading {
    pub fn new(layout: Layout) -> Self {
        Self { split: layout.delimiter.map(Split::at), layout, ..Self::default() }
    }

    /// The ways in which the next line may have to be split.
    pub fn splits(&self) -> Vec<Split> {
        match (self.split, &self.layout.field) {
            (Some(split), _) => vec![split],
            (None, Some(Field::Name(_))) => vec![Split::Tabs, Split::Csv(b','), Split::Csv(b';')],
            (None, _) => vec![Split::Blanks],
        }
    }

    /// Takes the next line.
    pub fn take(&mut self, line: &[u8]) -> Result<Step, ReadError> {
        let Some(field) = self.layout.field.clone() else { return Ok(self.take_whole(line)) };
        if line.trim_ascii().is_empty() {
            return Ok(Step::Skip(Mark::Blank));
        }
        if let Some(split) = declared_split(line).filter(|_| self.header.is_none()) {
            let is_zeek = matches!(split, Split::Zeek(_));
            self.split = if is_zeek { Some(split) } else { self.split.or(Some(split)) };
            self.has_comments |= is_zeek;
            return Ok(Step::Skip(Mark::Blank));
        }
        let step = match field {
            Field::Number(number) => self.take_numbered(line, number.get() - 1),
            Field::Name(name) => self.take_named(line, name)?,
        };
        if let Step::Skip(mark) = step {
            self.has_comments |= line.starts_with(b"#")
                && (mark != Mark::Header || is_remark(line))
                || line.starts_with(W3C_FIELDS);
            self.titles += usize::from(mark == Mark::Leading && !line.starts_with(b"#"));
        }
        Ok(step)
    }

    /// At the end of a file that had no record. That is an error if it had other lines.
    pub fn finish(&self) -> Result<(), ReadError> {
        if self.titles == 0 || self.header.is_some() { Ok(()) } else { Err(self.no_field()) }
    }

    fn take_whole(&mut self, line: &[u8]) -> Step {
        if !self.layout.has_header {
            return Step::Start(Picker::Line);
        }
        self.layout.has_header = line.trim_ascii().is_empty();
        Step::Skip(if self.layout.has_header { Mark::Blank } else { Mark::Header })
    }

    fn take_numbered(&mut self, line: &[u8], index: u32) -> Step {
        let column = Column { index, split: self.splits()[0] };
        if self.is_zeek() && line.starts_with(b"#") {
            return Step::Skip(if line.starts_with(b"#fields") {
                Mark::Header
            } else {
                Mark::Blank
            });
        }
        let cell = column.of(Line::new(line, line)).map(|cell| cell.value());
        let lacks_field = cell == Err(Flaw::TooFewFields);
        if self.layout.has_header && self.header.is_none() && !self.is_zeek() {
            if cell.is_ok_and(|name| !name.trim_ascii().is_empty()) {
                let names = column.split.cells(line).count();
                self.header = Some(Header { line: line.into(), column, names });
                return Step::Skip(Mark::Header);
            }
        } else if self.header.is_some() || !(lacks_field || self.has_comments && is_remark(line)) {
            return self.start(column);
        }
        if self.titles < MAX_TITLES { Step::Skip(Mark::Leading) } else { self.start(column) }
    }

    fn take_named(&mut self, line: &[u8], name: Arc<[u8]>) -> Result<Step, ReadError> {
        let is_comment = line.starts_with(b"#");
        if self.is_zeek() && is_comment {
            if !line.starts_with(b"#fields") {
                return Ok(Step::Skip(Mark::Blank));
            }
            self.header = Some(self.header_in(line, &name).ok_or_else(|| self.no_field())?);
            return Ok(Step::Skip(Mark::Header));
        }
        if line.trim_ascii_start().starts_with(b"{") && self.header.is_none() {
            return Ok(Step::Start(Picker::Member(name)));
        }
        if !self.is_zeek()
            && let Some(new) = self.header_in(line, &name)
            && self.header.as_ref().is_none_or(|old| old.gives_way_to(&new))
        {
            self.header = Some(new);
            return Ok(Step::Skip(Mark::Header));
        }
        match self.header.as_ref().map(|header| header.column) {
            Some(_) if self.has_comments && is_remark(line) => Ok(Step::Skip(Mark::Blank)),
            Some(column) => Ok(self.start(column)),
            None if self.titles < MAX_TITLES => Ok(Step::Skip(Mark::Leading)),
            None => Err(self.no_field()),
        }
    }

    /// The line as a header, if it has the name.
    fn header_in(&mut self, line: &[u8], name: &[u8]) -> Option<Header> {
        let (names, splits) = match (self.split, line.strip_prefix(W3C_FIELDS)) {
            (None, Some(names)) => (names, vec![Split::Blanks]),
            _ => (names_in(line), self.splits()),
        };
        let fold = |text: &[u8]| String::from_utf8_lossy(text.trim_ascii()).to_lowercase();
        let wanted = fold(name);
        for split in splits {
            let cells: Vec<_> = split.cells(names).collect();
            let exact = cells.iter().position(|cell| cell.trim_ascii() == name);
            let named = cells.iter().map(|cell| cell.trim_ascii()).filter(|cell| !cell.is_empty());
            let named: Vec<_> = named.map(|cell| String::from_utf8_lossy(cell).into()).collect();
            if let Some(index) =
                exact.or_else(|| cells.iter().position(|cell| fold(cell) == wanted))
            {
                let column = Column { index: u32::try_from(index).ok()?, split };
                return Some(Header { line: line.into(), column, names: named.len() });
            }
            if named.len() > self.names.len() {
                self.names = named;
            }
        }
        None
    }

    fn start(&mut self, column: Column) -> Step {
        // In a table of one column, the name can be a key as well.
        let header = self.header.take().filter(|header| header.names > 1);
        let (header, has_comments) = (header.map(|header| header.line), self.has_comments);
        Step::Start(Picker::Column(Table { column, has_comments, header }))
    }

    fn is_zeek(&self) -> bool {
        matches!(self.split, Some(Split::Zeek(_)))
    }

    fn no_field(&self) -> ReadError {
        ReadError::NoField(match &self.layout.field {
            Some(Field::Number(number)) => {
                format!(
                    "no line has {}",
                    Column { index: number.get() - 1, split: self.splits()[0] }
                )
            }
            Some(Field::Name(name)) => {
                let name = String::from_utf8_lossy(name);
                let found = match self.names.join(", ") {
                    names if self.names.len() > 1 => format!(". The likeliest has: {names:.400}"),
                    _ => String::new(),
                };
                format!(
                    "no header names a column `{name}`, and the lines are not JSON objects{found}"
                )
            }
            None => String::new(),
        })
    }
}

/// The split that a spreadsheet's `sep=;` or Zeek's `#separator \x09` declares.
fn declared_split(line: &[u8]) -> Option<Split> {
    if let Some(code) = line.strip_prefix(br"#separator \x") {
        return u8::from_str_radix(str::from_utf8(code).ok()?.trim(), 16).ok().map(Split::Zeek);
    }
    match *line.strip_prefix(b"\"").unwrap_or(line).strip_prefix(b"sep=")? {
        // A spreadsheet that saves the file again pads this row like the others.
        [at, ref rest @ ..] if rest.iter().all(|c| [at, b'"', b' '].contains(c)) => {
            Some(Split::at(at))
        }
        _ => None,
    }
}

/// A line without the mark that makes it a comment or Zeek's list of fields.
fn names_in(line: &[u8]) -> &[u8] {
    match line.strip_prefix(b"#fields") {
        Some([separator, names @ ..]) if !separator.is_ascii_alphanumeric() => names,
        _ => line.strip_prefix(b"#").unwrap_or(line),
    }
}
