//! Finds the line ends that lie within quoted CSV fields, and so end no record.
//!
//! A stray quote must not swallow the rest of a log. So a field spans lines only if it closes
//! properly and soon enough. Otherwise its first line stands alone, and is found to be bad.

use memchr::{memchr, memrchr2};

use super::field::QUOTE;
use super::lines::BYTE_ORDER_MARK;
use super::search::Line;

/// The longest record that spans lines.
const MAX_SPAN: usize = 1 << 20;

/// Appends the places of the quoted CRs and LFs in `text` to `quoted_ends`. Returns the length of
/// its whole records, which is less than all if a quote is still open and more text may follow.
pub fn find(text: &[u8], delimiter: u8, is_last: bool, quoted_ends: &mut Vec<usize>) -> usize {
    let Some(mut at) = memchr(QUOTE, text) else { return text.len() };
    let all = Line::new(text, text);
    let is_padding = |byte: &&u8| **byte == b' ' && delimiter != b' ';
    let is_edge =
        |byte: Option<&u8>| byte.is_none_or(|byte| [delimiter, b'\r', b'\n'].contains(byte));
    while at < text.len() {
        let before = &text[..at];
        let opens = is_edge(before.iter().rev().find(|byte| !is_padding(byte)))
            || before.ends_with(BYTE_ORDER_MARK);
        let mut next = at + 1;
        if opens {
            let known = quoted_ends.len();
            let closing = find_closing(all, at, quoted_ends);
            next = closing + 1;
            if let Some(&first_end) = quoted_ends.get(known) {
                // Between tabs, a quote that would swallow one is likelier a stray than a cell.
                let is_likely = closing - at <= MAX_SPAN
                    && (delimiter != b'\t' || memchr(b'\t', &text[at..closing]).is_none());
                if closing == text.len() && !is_last && is_likely {
                    let start = record_start(before, &quoted_ends[..known]);
                    if text.len() - start <= MAX_SPAN {
                        quoted_ends.truncate(quoted_ends.partition_point(|&end| end < start));
                        return start;
                    }
                }
                let after = text.get(next..).map(|rest| rest.iter().find(|byte| !is_padding(byte)));
                if !is_likely || !after.is_some_and(is_edge) {
                    quoted_ends.truncate(known);
                    next = first_end + 1;
                }
            }
        }
        at = all.find(next.min(text.len()), [QUOTE]);
    }
    text.len()
}

/// Where the quote at `opening` is closed, or else the end. Notes the line ends on the way.
#[inline(always)]
fn find_closing(text: Line<'_>, opening: usize, quoted_ends: &mut Vec<usize>) -> usize {
    let mut at = opening + 1;
    loop {
        at = text.find(at, [QUOTE, b'\r', b'\n']);
        match text.bytes[at..] {
            [QUOTE, QUOTE, ..] => at += 2,
            [QUOTE, ..] | [] => return at,
            _ => {
                quoted_ends.push(at);
                at += 1;
            }
        }
    }
}

/// Where the record starts that `text` ends within.
fn record_start(mut text: &[u8], quoted_ends: &[usize]) -> usize {
    while let Some(end) = memrchr2(b'\r', b'\n', text) {
        if quoted_ends.binary_search(&end).is_err() {
            return end + 1;
        }
        text = &text[..end];
    }
    0
}
