//! Numbers and users' text, as people read them.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints a line to standard error. Work that is done does not fail for want of a reader.
pub fn note(message: impl Display) {
    let mut line = Vec::new();
    escape(message.to_string().as_bytes(), &mut line);
    line.push(b'\n');
    let _ = io::stderr().write_all(&line);
}

/// Appends `text` so that it cannot drive a terminal: control characters other than tabs, marks
/// that reorder text, and bytes that are not UTF-8 are spelled out.
pub fn escape(text: &[u8], out: &mut Vec<u8>) {
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_ascii_control() && c != '\t' {
                out.extend((c as u8).escape_ascii());
            } else if !c.is_ascii() && c.is_control() || reorders {
                out.extend(c.escape_unicode().map(|ascii| ascii as u8));
            } else {
                out.extend(c.encode_utf8(&mut [0; 4]).bytes());
            }
        }
        out.extend(chunk.invalid().escape_ascii());
    }
}

/// `1,234,567`
pub fn count(number: usize) -> impl Display {
    indicatif::HumanCount(number as u64)
}

/// `1 key`, `1,234 keys`
pub fn keys(number: usize) -> String {
    counted(number, "key")
}

/// `1 line`, `1,234 lines`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `1.62 MiB`
pub fn size(bytes: usize) -> impl Display {
    indicatif::HumanBytes(bytes as u64)
}

/// A share as a percentage with two significant digits or more: `96.0%`, `0.094%`.
pub fn percent(share: f64) -> String {
    let percent = share * 100.0;
    let decimals = if percent > 0.0 { (1.0 - percent.log10().floor()).max(1.0) } else { 0.0 };
    format!("{percent:.*}%", decimals as usize)
}

/// Lines of a label and a value, with the values in a column.
pub fn write_rows(out: &mut impl Write, rows: &[(&str, String)]) -> io::Result<()> {
    rows.iter().try_for_each(|(label, value)| writeln!(out, "{label:<14}{value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_cannot_drive_a_terminal() {
        let mut out = Vec::new();
        escape("é\t\x1b[2J\x7f\u{9b}\u{202e}".as_bytes(), &mut out);
        escape(b"\x9b", &mut out);
        assert_eq!(str::from_utf8(&out), Ok("é\t\\x1b[2J\\x7f\\u{9b}\\u{202e}\\x9b"));
    }
}
