//! The reader of lines, tables and JSON agrees with naive ones, however the bytes arrive. The
//! note of `uniq --state` is read only as it was written.

#![no_main]

use std::io::{self, Cursor, Read};
use std::num::NonZeroU32;

use cuckoo_cli::fuzzing::{Chunk, Field, Layout, Mark, Note, Reader, decode};
use cuckoo_std::{KeyHasher, Xxh3};

/// Each line with its value and its mark, and whether the file was read to its end.
type Lines = (Vec<(Vec<u8>, Vec<u8>, Mark)>, bool);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[flags, field, step], text)) = bytes.split_first_chunk() else { return };
    check_note(text, step.into());
    let delimiter = [None, Some(b','), Some(b' '), Some(b'\t')][usize::from(field / 8 % 4)];
    let field = match field % 8 {
        4 => Some(Field::Name(b"a"[..].into())),
        5 => Some(Field::Name(b"a.b"[..].into())),
        number => NonZeroU32::new((number % 4).into()).map(Field::Number),
    };
    let layout =
        Layout { field, delimiter, has_header: flags & 1 != 0, is_line_by_line: flags & 2 != 0 };

    let whole = read(Cursor::new(text.to_vec()), &layout);
    let trickled = read(Trickle(Cursor::new(text.to_vec()), u64::from(step) + 1), &layout);
    let Ok(text) = str::from_utf8(text) else { return };
    // A skippable frame of zstd starts like text.
    if text.contains('\u{feff}') || text.starts_with("P*M") || !whole.1 {
        return;
    }
    // A header that spans lines is whole only if it arrives at once.
    let has_quotes = text.contains('"');
    if !has_quotes || whole.0.first().is_some_and(|(.., mark)| mark.is_key()) {
        assert_eq!(trickled, whole);
    }
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    if text.len() < 1000 && !has_quotes {
        assert_eq!(read(Cursor::<Vec<u8>>::new(utf16), &layout), whole);
    }
    if layout.is_line_by_line {
        assert_eq!(whole.0.len(), text.split_terminator('\n').count());
    }
    for (line, value, _) in whole.0.iter().filter(|(.., mark)| mark.is_key()) {
        if let Some(naive) = naive(str::from_utf8(line).unwrap(), text, &layout) {
            assert_eq!(value, naive.as_bytes());
        }
    }
    if !text.contains('\0') {
        let record = format!("a,\"{}\",c", text.replace('"', "\"\""));
        let field = NonZeroU32::new(2).map(Field::Number);
        let layout = Layout { field, delimiter: Some(b','), ..Layout::default() };
        let table = Trickle(Cursor::new(format!("x,y\n{record}").into()), u64::from(step) + 1);
        assert_eq!(read(table, &layout).0[1..], [(record.into(), text.into(), Mark::Key)]);
    }
});

/// No fuzzer would guess a checksum, so `body` is given its own. The damage is about `place` in.
fn check_note(body: &[u8], place: usize) {
    assert!(Note::parse(body).is_none_or(|note| note.to_bytes() == body));
    let mut sealed = [&Xxh3::hash(body, 0).to_le_bytes(), body].concat();
    let is_sound = body.get(8..).is_some_and(|options| str::from_utf8(options).is_ok());
    assert_eq!(
        Note::parse(&sealed).map(|note| note.to_bytes()).as_ref(),
        is_sound.then_some(&sealed)
    );
    let place = place % sealed.len();
    assert_eq!(Note::parse(&sealed[..place]), None);
    sealed[place] ^= 1;
    assert_eq!(Note::parse(&sealed), None);
}

/// Gives a few bytes a call, as a pipe may.
struct Trickle(Cursor<Vec<u8>>, u64);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1).read(buffer)
    }
}

fn read(bytes: impl Read + Send + 'static, layout: &Layout) -> Lines {
    let Ok(text) = decode(Box::new(bytes)) else { return (Vec::new(), false) };
    // A few compressed bytes can stand for any number.
    let mut reader = Reader::new(text.take(1 << 20), layout.clone());
    let (mut chunk, mut lines) = (Chunk::default(), Vec::new());
    loop {
        match reader.read(&mut chunk) {
            Ok(true) => chunk.batches(|batch| {
                for (i, line) in batch.lines.iter().enumerate() {
                    lines.push((line.to_vec(), batch.values[i].to_vec(), batch.marks[i]));
                }
            }),
            ended => return (lines, ended.is_ok()),
        }
    }
}

/// The value of a line of `file`, where that is simple to tell.
fn naive(line: &str, file: &str, layout: &Layout) -> Option<String> {
    match (&layout.field, layout.delimiter) {
        (None, _) => Some(line.into()),
        (Some(Field::Name(name)), _)
            if **name == *b"a" && file.starts_with('{') && !file.contains('\0') =>
        {
            let object: serde_json::Value = serde_json::from_str(line).ok()?;
            object["a"].as_str().map(Into::into)
        }
        (Some(Field::Name(_)), _) => None,
        _ if file.contains("sep") || line.contains('"') => None,
        (Some(Field::Number(number)), delimiter) => {
            let fields: Vec<_> = match delimiter {
                Some(delimiter) => line.split(char::from(delimiter)).collect(),
                None => line.split([' ', '\t']).filter(|field| !field.is_empty()).collect(),
            };
            Some(fields[number.get() as usize - 1].into())
        }
    }
}
