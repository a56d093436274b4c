//! Reads one file as chunks of whole records.
//!
//! [`Reader::read`] does the little that must be done in order. [`Chunk::batches`] does the rest,
//! on any thread.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use memchr::{memchr, memmem};

use super::batch::{Batch, Fault, Mark, Place};
use super::blocks::{Block, Blocks};
use super::decode::ReadError;
use super::field::Split;
use super::heading::{Heading, Layout, Step};
use super::lines::{LineEnds, Lines, without_end, without_mark};
use super::picker::Picker;
use super::quotes;

/// Cuts text into [`Chunk`]s.
#[derive(Debug)]
pub struct Reader<R> {
    blocks: Blocks<R>,
    ends: LineEnds,
    heading: Heading,
    /// `None` while the heading lasts.
    picker: Option<Picker>,
}

/// Some whole records, and how to read them.
#[derive(Debug, Default)]
pub struct Chunk {
    block: Block,
    parts: Vec<Part>,
    is_line_by_line: bool,
}

#[derive(Debug)]
struct Part {
    text: Range<usize>,
    /// What takes the values from its lines, or else the mark of them all.
    picker: Result<Picker, Mark>,
    quoted_ends: Vec<usize>,
}

impl<R: Read> Reader<R> {
    pub fn new(text: R, layout: Layout) -> Self {
        let ends = if layout.is_line_by_line { LineEnds::Lf } else { LineEnds::Any };
        Self { blocks: Blocks::new(text, ends), ends, heading: Heading::new(layout), picker: None }
    }

    /// Fills `chunk` as soon as there is a whole line, and returns `false` at the end.
    pub fn read(&mut self, chunk: &mut Chunk) -> Result<bool, ReadError> {
        chunk.parts.clear();
        chunk.is_line_by_line = self.ends == LineEnds::Lf;
        if !self.blocks.read(&mut chunk.block)? {
            return if self.picker.is_some() {
                Ok(false)
            } else {
                self.heading.finish().map(|()| false)
            };
        }
        let mut at = 0;
        while at < chunk.block.text().len() {
            let rest = &chunk.block.text()[at..];
            let mut quoted_ends = Vec::new();
            let (len, picker) = match self.picker.clone() {
                Some(picker) => {
                    let len = self.records_in(rest, &picker, &mut quoted_ends);
                    if len < rest.len() && self.picker.is_some() {
                        self.blocks.unread(&mut chunk.block, at + len);
                    }
                    (len, Ok(picker))
                }
                None => {
                    let len = self.heading_len(rest);
                    let line = without_mark(without_end(&rest[..len]));
                    let step = match memchr(0, line) {
                        Some(_) => Step::Skip(Fault::Nul.into()),
                        None => self.heading.take(line)?,
                    };
                    match step {
                        Step::Skip(mark) => (len, Err(mark)),
                        Step::Start(picker) => {
                            self.picker = Some(picker);
                            continue;
                        }
                    }
                }
            };
            match (chunk.parts.last_mut(), &picker) {
                (Some(last), Err(mark)) if last.picker.as_ref().err() == Some(mark) => {
                    last.text.end += len
                }
                _ => chunk.parts.push(Part { text: at..at + len, picker, quoted_ends }),
            }
            at += len;
        }
        Ok(true)
    }

    /// The length of the whole records that `text` starts with.
    fn records_in(&mut self, text: &[u8], picker: &Picker, quoted_ends: &mut Vec<usize>) -> usize {
        let Picker::Column(table) = picker else { return text.len() };
        let (may_span, is_last) = (self.ends == LineEnds::Any, self.blocks.is_at_end());
        match table.column.split {
            Split::Csv(delimiter) if may_span => {
                quotes::find(text, delimiter, is_last, quoted_ends)
            }
            // With a header it may be a spreadsheet's, and without one it is a log.
            Split::Tabs if may_span && table.header.is_some() => {
                quotes::find(text, b'\t', is_last, quoted_ends)
            }
            // Where logs were joined, the next may have other columns.
            Split::Zeek(_) => {
                let starts_line =
                    |&at: &usize| at == 0 || self.ends.first(&text[at - 1..at]).is_some();
                let next = memmem::find_iter(text, b"#fields").find(starts_line);
                next.inspect(|_| self.picker = None).unwrap_or(text.len())
            }
            _ => text.len(),
        }
    }

    /// The length of the first line, with those that a quoted field of it spans.
    fn heading_len(&self, text: &[u8]) -> usize {
        let len = self.ends.line_len(text);
        if self.ends == LineEnds::Lf || memchr(b'"', &text[..len]).is_none() {
            return len;
        }
        let record_len = |split| {
            let Split::Csv(delimiter) = split else { return len };
            // No header is longer, and a search of the whole block for each line would be slow.
            let (text, mut quoted_ends) = (&text[..text.len().min(len + 4096)], Vec::new());
            quotes::find(text, delimiter, true, &mut quoted_ends);
            let mut end = len;
            while quoted_ends.binary_search(&(end - 1)).is_ok() {
                end += self.ends.line_len(&text[end..]);
            }
            if self.ends.first(&text[end - 1..end]).is_some() { end } else { len }
        };
        self.heading.splits().into_iter().map(record_len).max().unwrap_or(len)
    }
}

impl Chunk {
    /// How many bytes of text it has.
    pub fn size(&self) -> usize {
        self.block.text().len()
    }

    /// Whether any of its records spans lines.
    pub fn has_long_records(&self) -> bool {
        self.parts.iter().any(|part| !part.quoted_ends.is_empty())
    }

    /// Passes every line to `each`, in order.
    pub fn batches(&self, mut each: impl FnMut(&mut Batch)) {
        if self.block.is_long_line {
            let (values, marks) = (&mut [&[][..]], &mut [Fault::LongLine.into()]);
            return each(&mut Batch { lines: &[&[]], values, marks, place: Place::Line });
        }
        let ends = if self.is_line_by_line { LineEnds::Lf } else { LineEnds::Any };
        let (mut lines, mut marks) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let text = &self.block.text()[part.text.clone()];
            let mut rest = Lines::new(text, ends, &part.quoted_ends);
            let has = |byte| !rest.is_plain() && memchr(byte, text).is_some();
            let (has_nul, has_cr) = (has(0), self.is_line_by_line && has(b'\r'));
            while rest.next_batch(&mut lines) {
                let mut unescaped = Vec::new();
                let mut values = part.values(&lines, text, &mut marks, &mut unescaped);
                if has_nul || has_cr {
                    mark_strays(&lines, &mut values, &mut marks, has_cr);
                }
                let place = part.picker.as_ref().map_or(Place::Line, Picker::place);
                each(&mut Batch { lines: &lines, values: &mut values, marks: &mut marks, place });
            }
        }
    }
}

impl Part {
    /// The value of each line, with its mark. `unescaped` keeps those that the text does not spell.
    fn values<'a>(
        &self,
        lines: &[&'a [u8]],
        text: &'a [u8],
        marks: &mut Vec<Mark>,
        unescaped: &'a mut Vec<(usize, Vec<u8>)>,
    ) -> Vec<&'a [u8]> {
        marks.clear();
        marks.resize(lines.len(), self.picker.as_ref().err().copied().unwrap_or(Mark::Key));
        let picker = match &self.picker {
            Ok(Picker::Line) => return lines.to_vec(),
            Ok(picker) => picker,
            Err(_) => return vec![&[]; lines.len()],
        };
        let mut values = vec![&[][..]; lines.len()];
        for (index, line) in lines.iter().enumerate() {
            match picker.pick(line, text) {
                Ok(Cow::Borrowed(value)) => values[index] = value,
                Ok(Cow::Owned(value)) => unescaped.push((index, value)),
                Err(mark) => marks[index] = mark,
            }
        }
        for (index, value) in unescaped {
            values[*index] = value;
        }
        values
    }
}

/// Marks the lines with a NUL as bad, and if `has_cr` those with a CR in their value.
#[cold]
fn mark_strays(lines: &[&[u8]], values: &mut [&[u8]], marks: &mut [Mark], has_cr: bool) {
    for ((line, value), mark) in lines.iter().zip(values).zip(marks) {
        if line.contains(&0) {
            (*value, *mark) = (&[], Fault::Nul.into());
        } else if has_cr && value.trim_ascii().contains(&b'\r') {
            (*value, *mark) = (&[], Fault::InnerCr.into());
        }
    }
}
