//! The key reader agrees with a naive one, however the bytes arrive.

#![no_main]

use std::io::{self, Read};
use std::num::NonZeroUsize;

use cuckoo_cli::keys::{Block, Blocks, Column, Syntax};
use cuckoo_std::KeyMode;

/// Each line that has a key with that key, and then the number of lines or that of the bad one.
type Keys = (Vec<(Vec<u8>, Vec<u8>)>, Result<usize, usize>);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[mode, field, step], text)) = bytes.split_first_chunk() else { return };
    let key_mode = [KeyMode::Trimmed, KeyMode::Raw, KeyMode::Hex][usize::from(mode % 3)];
    let delimiter = [None, Some(b','), Some(b' '), Some(b'\t')][usize::from(field / 4 % 4)];
    let column = NonZeroUsize::new((field % 4).into()).map(|number| Column { number, delimiter });
    let syntax = Syntax { key_mode, column };

    // Binary files are refused.
    let Some(whole) = read(text, syntax) else { return };
    assert_eq!(read(Trickle(text, usize::from(step) + 1), syntax).as_ref(), Some(&whole));
    if let Ok(text) = str::from_utf8(text)
        && !text.contains('\u{feff}')
    {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(read(io::Cursor::<Vec<u8>>::new(utf16), syntax).as_ref(), Some(&whole));
        if delimiter.is_none() || !text.contains('"') {
            assert_eq!(whole, naive(text, syntax));
        }
    }
    if !text.contains(&b'\n') && !text.contains(&b'\r') && !text.contains(&0) {
        let cell = text.split(|&c| c == b'"').collect::<Vec<_>>().join(&b"\"\""[..]);
        let column = Some(Column { number: NonZeroUsize::new(2).unwrap(), delimiter: Some(b',') });
        let line = [b"a,\"", &cell[..], b"\",c"].concat();
        let keys = read(&line[..], Syntax { key_mode: KeyMode::Raw, column });
        assert_eq!(keys, Some((vec![(line, text.to_vec())], Ok(1))));
    }
});

/// Gives a few bytes a call, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

fn read(reader: impl Read + Send, syntax: Syntax) -> Option<Keys> {
    let (mut blocks, mut block) = (Blocks::new(reader), Block::default());
    let (mut keys, mut outcome) = (Vec::new(), Ok(0));
    while blocks.read(&mut block).ok()? {
        let Ok(count) = outcome else { continue };
        let parsed = syntax.parse(block.text(), |batch| {
            for (line, key) in batch.lines.iter().zip(batch.keys) {
                keys.push((line.to_vec(), syntax.key_mode.trim(key).to_vec()));
            }
        });
        outcome = parsed.map(|lines| count + lines).map_err(|bad| count + bad.index);
    }
    Some((keys, outcome))
}

fn naive(text: &str, Syntax { key_mode, column }: Syntax) -> Keys {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut keys = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let keeps_spaces = key_mode == KeyMode::Raw && column.is_none();
        if if keeps_spaces { line } else { line.trim_ascii() }.is_empty() {
            continue;
        }
        let field = column.map_or(Some(line), |Column { number, delimiter }| match delimiter {
            Some(delimiter) => line.split(char::from(delimiter)).nth(number.get() - 1),
            None => line.split([' ', '\t']).filter(|f| !f.is_empty()).nth(number.get() - 1),
        });
        let key = field.and_then(|field| match key_mode {
            KeyMode::Hex => naive_hex(field.trim_ascii()),
            _ => Some(key_mode.trim(field.as_bytes()).to_vec()),
        });
        let Some(key) = key else { return (keys, Err(index)) };
        keys.push((line.into(), key));
    }
    (keys, Ok(text.lines().count()))
}

fn naive_hex(text: &str) -> Option<Vec<u8>> {
    let separators = [':', '-', '.', ' '];
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let is_hex =
        |group: &str| group.len().is_multiple_of(2) && group.chars().all(|c| c.is_ascii_hexdigit());
    let is_framed = [digits.chars().next(), digits.chars().next_back()]
        .iter()
        .all(|c| c.is_some_and(|c| c.is_ascii_hexdigit()));
    (text.is_empty() || is_framed && digits.split(separators).all(is_hex)).then(|| {
        let digits = digits.replace(separators, "");
        let byte = |i| u8::from_str_radix(&digits[i..i + 2], 16).unwrap();
        (0..digits.len()).step_by(2).map(byte).collect()
    })
}
