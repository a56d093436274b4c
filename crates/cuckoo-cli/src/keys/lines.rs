//! Splits text at LF, CRLF or CR.

use memchr::{Memchr2, memchr2_iter};

/// The lines of a text, without their ends.
pub struct Lines<'a> {
    text: &'a [u8],
    ends: Memchr2<'a>,
    start: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, ends: memchr2_iter(b'\n', b'\r', text), start: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let end = self.ends.next().or((self.start < self.text.len()).then_some(self.text.len()))?;
        let line = &self.text[self.start..end];
        self.start = end + 1;
        if self.text[end..].starts_with(b"\r\n") {
            self.ends.next();
            self.start += 1;
        }
        // Joining files with `cat` leaves their byte-order marks at the starts of lines.
        Some(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
    }
}
