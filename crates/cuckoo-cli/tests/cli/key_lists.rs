//! Keys as people save them.

use crate::sandbox::{Sandbox, list};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_to_save_a_list_gives_the_same_filter_and_answers() {
    let clean = format!("café au lait\n{}🌷\n", list(0..40_000));
    let reference = Sandbox::with_filter("", &clean);
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', " \t\n\n  \n ").into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        clean.replace("key-9\n", "\u{feff}key-9\n").into(),
        utf16(&clean.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&clean, u16::to_be_bytes),
    ] {
        assert!(Sandbox::with_filter("", &saved).snapshot() == reference.snapshot());
        assert_eq!(reference.found(&saved), 40_002);
        reference.pipe("check f -v", &saved).exits(1);
    }
}

#[test]
fn bytes_that_are_not_utf8_are_a_key() {
    for mark in [&b""[..], "\u{feff}".as_bytes()] {
        let sandbox = Sandbox::with_filter("--bits 32", [mark, b"caf\xe9\n"].concat());
        assert_eq!(sandbox.pipe("check f", b"caf\xe8\ncaf\xe9\n").bytes, b"caf\xe9\n");
    }
}

#[test]
fn later_commands_apply_the_key_mode_of_the_file() {
    let queries = "Tulip\ntulip\n Tulip\n tulip\nÉ\n";
    for (options, found) in [
        ("", "Tulip\n Tulip\n"),
        ("--ignore-case", "Tulip\ntulip\n Tulip\n tulip\n"),
        ("--raw", " Tulip\n"),
        ("--raw --ignore-case", " Tulip\n tulip\n"),
    ] {
        let sandbox = Sandbox::with_filter(&format!("--bits 32 {options}"), " Tulip\né\n");
        sandbox.pipe("check f", queries).prints(found);
        sandbox.pipe("add f", found).says("added 0 keys");
        sandbox.pipe("remove f", found).exits(0).says("removed 1 key ");
    }
}

#[test]
fn hex_is_read_in_either_case_and_with_the_usual_separators() {
    let spellings = "001b44113ab7\n00:1B:44:11:3A:B7\n00-1b-44-11-3a-b7\n001b.4411.3ab7\n\
                     00 1b 44 11 3a b7\n 0x001B44113AB7 \n";
    let sandbox = Sandbox::with_filter("--hex", spellings);
    assert_eq!(sandbox.filter().len(), 1);
    sandbox.pipe("check f", spellings).prints(spellings);
    sandbox.run("remove f -k 00:1b:44:11:3a:b7").exits(0);
}

#[test]
fn bad_hex_is_an_error_with_its_file_and_line() {
    let sandbox = Sandbox::with_filter("--hex", "00\n");
    for (bad, cause) in [("0g", "`g`"), ("abc", "two digits"), ("0:1b", "two"), ("0x", "two")] {
        sandbox.write("list", format!("{}\r\n{bad}\r\n", "abcdef\r\n".repeat(200_000)));
        sandbox.run("add f list").says("list:200002: bad hex").refuses(cause);
    }
    sandbox.run("check f -k xyz").refuses("-k xyz: bad hex");
}

#[test]
fn a_field_is_the_key_and_the_whole_line_is_printed() {
    let sandbox = Sandbox::with_filter("--bits 32", "tulip\nred, \"big\" rose\n");
    let log = "  1 \t tulip x\n2 fern tulip\n";
    sandbox.pipe("check f --field 2", log).prints("  1 \t tulip x\n");
    let hits = "1,tulip\n\"a,b\",\"tulip\",c\n2, \"red, \"\"big\"\" rose\" ,5\" pot\n";
    let csv = format!("{hits}tulip,fern\n3,,tulip\n");
    sandbox.pipe("check f --field 2 --delimiter ,", csv).prints(hits);
    sandbox.pipe("check f -f 2 -d tab", "a b\ttulip\n").prints("a b\ttulip\n");
}

#[test]
fn fields_of_any_length_are_found() {
    let lines = |spell: fn(&str) -> String| -> String {
        (1..200).map(|len| spell(&"x".repeat(len)) + "\n").collect()
    };
    let plain = Sandbox::with_filter("", lines(str::to_owned)).filter();
    for (options, input) in [
        ("-f 2", lines(|key| format!("{key}y \t{key}"))),
        ("-f 2 -d ,", lines(|key| format!("{key}y,{key},z"))),
        ("-f 2 -d ,", lines(|key| format!("\"{key},\"\"\",\"{key}\",{key},\"z\""))),
    ] {
        assert!(Sandbox::with_filter(options, input).filter() == plain, "{options}");
    }
}

#[test]
fn an_empty_cell_is_not_stored() {
    assert_eq!(Sandbox::with_filter("-f 2 -d ,", "1,tulip\n2,\n,,\n3, \n").filter().len(), 1);
}

#[test]
fn a_missing_field_or_a_broken_quote_is_an_error_with_its_line() {
    let sandbox = Sandbox::new();
    for (options, input, error) in [
        ("-f 2", "a b\n\nc \n", ":3: there is no field 2"),
        ("-f 2 -d ,", "a,b\nc\n", ":2: there is no field 2"),
        ("-f 1 -d ,", "a,\"two\nlines\n", ":1: a quote is not closed"),
        ("-f 1 -d ,", "\"a\"b,c\n", ":1: a field goes on"),
    ] {
        sandbox.pipe(&format!("build -o f {options}"), input).refuses(error);
    }
}

#[test]
fn binary_files_and_swapped_arguments_are_named() {
    let sandbox = Sandbox::with_filter("", "tulip\n");
    sandbox.write("list", "tulip\n");
    sandbox.run("check list f").refuses("swapped");
    sandbox.run("add list f").refuses("swapped");
    sandbox.run("build -o g f").refuses("swapped");
    sandbox.run("add f f.ledger").refuses("a ledger");
    sandbox.pipe("add f", b"\x1f\x8b\x08\x00\x00").refuses("gzip");
    sandbox.pipe("check f", b"\x28\xb5\x2f\xfd\x24").refuses("zstd");
    sandbox.pipe("check f", b"t\0u\0l\0i\0p\0\n\0").refuses("binary");
}
