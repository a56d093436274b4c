//! Splits text at LF, CRLF or CR.
//!
//! A search for each line's end would mispredict its length. So the ends of a whole batch are
//! found first, 64 bytes at a time and almost without branches.

use super::search::{STRIDE, matches};

/// A batch has at most this many lines.
const BATCH: usize = 2048;

/// The lines of a text, without their ends.
pub struct Lines<'a> {
    text: &'a [u8],
    /// Where the next line starts.
    start: usize,
    /// Where the search for ends goes on.
    searched: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, start: 0, searched: 0 }
    }

    /// Replaces `lines` with the next batch, and returns `false` at the end.
    pub fn next_batch(&mut self, lines: &mut Vec<&'a [u8]>) -> bool {
        let (text, mut start) = (self.text, self.start);
        let mut ends = [0; BATCH];
        let found = self.find_ends(&mut ends);
        lines.clear();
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
        std::mem::replace(&mut self.start, start) != start
    }

    /// Notes where the next CRs and LFs are, and counts them.
    fn find_ends(&mut self, ends: &mut [usize; BATCH]) -> usize {
        let (mut at, mut found) = (self.searched, 0);
        while found < BATCH - STRIDE && at < self.text.len() {
            let mut mask = matches(&self.text[at..], *b"\r\n");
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
}

/// Joining files with `cat` leaves their byte-order marks at the starts of lines.
#[inline(always)]
fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}
