//! Splits text into lines.
//!
//! A search for each line's end would mispredict its length. So the ends of a whole batch are
//! found first, 64 bytes at a time and almost without branches.

use std::mem;

use memchr::{memchr2, memchr3, memrchr2};

use super::search::{STRIDE, matches};

/// A batch has at most this many lines.
const BATCH: usize = 2048;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What ends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnds {
    /// LF, CRLF or CR.
    Any,
    /// LF or CRLF, so that a program can count the lines that it has sent.
    Lf,
}

impl LineEnds {
    fn bytes(self) -> [u8; 2] {
        if self == Self::Any { *b"\r\n" } else { *b"\n\n" }
    }

    pub fn first(self, text: &[u8]) -> Option<usize> {
        memchr2(self.bytes()[0], b'\n', text)
    }

    pub fn last(self, text: &[u8]) -> Option<usize> {
        memrchr2(self.bytes()[0], b'\n', text)
    }

    /// The length of the first line with its end.
    pub fn line_len(self, text: &[u8]) -> usize {
        let past = |end: usize| end + 1 + usize::from(text[end..].starts_with(b"\r\n"));
        self.first(text).map_or(text.len(), past)
    }
}

/// The lines of a text, without their ends.
pub struct Lines<'a> {
    text: &'a [u8],
    ends: LineEnds,
    /// Where the CRs and LFs are that end no line, in order.
    quoted_ends: &'a [usize],
    is_plain: bool,
    /// Where the next line starts.
    start: usize,
    /// Where the search for ends goes on.
    searched: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], ends: LineEnds, quoted_ends: &'a [usize]) -> Self {
        let is_plain = memchr3(b'\r', 0, BYTE_ORDER_MARK[0], text).is_none();
        Self { text, ends, quoted_ends, is_plain, start: 0, searched: 0 }
    }

    /// Whether the text surely has no CR, NUL or byte-order mark, which spares each line the tests.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Replaces `lines` with the next batch, and returns `false` at the end.
    pub fn next_batch(&mut self, lines: &mut Vec<&'a [u8]>) -> bool {
        let (text, mut start) = (self.text, self.start);
        let (mut ends, mut found) = ([0; BATCH], 0);
        while found == 0 && self.searched < text.len() {
            found = if self.is_plain {
                self.find_ends(*b"\n", &mut ends)
            } else {
                self.find_ends(self.ends.bytes(), &mut ends)
            };
            if !self.quoted_ends.is_empty() {
                found = self.drop_quoted(&mut ends[..found]);
            }
        }
        lines.clear();
        if self.is_plain && found > 0 {
            let line = move |&end: &usize| &text[mem::replace(&mut start, end + 1)..end];
            lines.extend(ends[..found].iter().map(line));
            self.start = ends[found - 1] + 1;
            return true;
        }
        lines.reserve(found);
        for &end in &ends[..found] {
            let line = &text[start..end];
            if !line.is_empty() || !text[..=end].ends_with(b"\r\n") {
                lines.push(without_mark(line));
            }
            start = end + 1;
        }
        if found == 0 && start < text.len() {
            lines.push(without_mark(&text[start..]));
            start = text.len();
        }
        if self.ends == LineEnds::Lf {
            lines.iter_mut().for_each(|line| *line = without_end(line));
        }
        mem::replace(&mut self.start, start) != start
    }

    /// Notes where the next ends are, and counts them.
    fn find_ends<const N: usize>(&mut self, wanted: [u8; N], ends: &mut [usize; BATCH]) -> usize {
        let (mut at, mut found) = (self.searched, 0);
        while found < BATCH - STRIDE && at < self.text.len() {
            let mut mask = matches(&self.text[at..], wanted);
            // Most strides have at most two, so that this loop's exit is predicted.
            loop {
                for _ in 0..2 {
                    ends[found % BATCH] = at + mask.trailing_zeros() as usize;
                    found += usize::from(mask != 0);
                    mask &= mask.wrapping_sub(1);
                }
                if mask == 0 {
                    break;
                }
            }
            at += STRIDE;
        }
        self.searched = at;
        found
    }

    /// Moves the ends that are not quoted to the front, and counts them.
    fn drop_quoted(&mut self, ends: &mut [usize]) -> usize {
        let mut kept = 0;
        for index in 0..ends.len() {
            if self.quoted_ends.first() == Some(&ends[index]) {
                self.quoted_ends = &self.quoted_ends[1..];
            } else {
                ends[kept] = ends[index];
                kept += 1;
            }
        }
        kept
    }
}

/// Joining files with `cat` leaves their byte-order marks at the starts of lines.
#[inline(always)]
pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

#[inline(always)]
pub fn without_end(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = line {
        line = rest;
    }
    line
}
