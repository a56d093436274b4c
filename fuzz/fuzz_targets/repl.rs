//! The repl answers each command once, and never loses a key that it accepted.

#![no_main]

use cuckoo_cli::fuzzing::Session;

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    // Five digits in a row could ask for a table that takes minutes to dump.
    if script.windows(5).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let mut session = Session::default();
    session.trace = script.len().is_multiple_of(2);
    let mut held: Vec<&[u8]> = Vec::new();

    for line in script.split(|c| b"\r\n".contains(c)).map(<[u8]>::trim_ascii) {
        let mut ask = |line: &[u8]| {
            let mut out = Vec::new();
            // The space keeps the line's first bytes from counting as a byte-order mark.
            session.run(&[b" ", line].concat()[..], &mut out).unwrap();
            let out = String::from_utf8(out).unwrap();
            out.lines().filter(|l| !l.starts_with("  ")).collect::<Vec<_>>().join("\n")
        };
        let answer = ask(line);
        assert_eq!(answer.is_empty(), line.is_empty());
        assert!(!answer.contains('\n') || answer.starts_with("bucket 0:"));

        let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let key = line[word.len()..].trim_ascii();
        let place = held.iter().position(|&stored| stored == key);
        match (&word.to_ascii_uppercase()[..], answer.as_str(), place) {
            (b"ADD", "OK", _) => held.push(key),
            (b"ADD", "FULL", _) => {
                for key in &held {
                    assert_eq!(ask(&[b"CHECK ", *key].concat()), "MAYBE");
                }
            }
            (b"REMOVE", "OK", Some(place)) => drop(held.swap_remove(place)),
            // Removing a false positive erases some other key.
            (b"INIT" | b"REMOVE", "OK", _) => held.clear(),
            (b"CHECK" | b"REMOVE", "NO", Some(_)) => panic!("a key was lost"),
            _ => {}
        }
    }
});
