//! Filters and ledgers that the command of release 0.1.0 wrote keep every key, whatever is done to
//! them. Each has seed 1, `key-0` to `key-39`, and the key [`BINARY`].

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, list};

/// Its bytes are `CBA` and a space, which the old modes trim and fold as if they were text.
const BINARY: u32 = 0x2041_4243;

/// The name of each file, and how the list spelled [`BINARY`].
const FILES: [(&str, &str); 5] = [
    ("trimmed", "CBA\n"),
    ("ignore-case", "CBA\n"),
    ("raw", "CBA \n"),
    ("raw-ignore-case", "cba \n"),
    ("hex-fixed", "CBA \n"),
];

/// With the released filter as `f`, and as `g`.
fn released(name: &str) -> Sandbox {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/files/released");
    let sandbox = Sandbox::new();
    for (copy, extension) in [("f", ""), ("f", ".ledger"), ("g", ""), ("g", ".ledger")] {
        let bytes = fs::read(directory.join(format!("{name}.cf{extension}"))).unwrap();
        sandbox.write(&format!("{copy}{extension}"), bytes);
    }
    sandbox
}

/// The lines, as the filter of this name takes them.
fn spelled(name: &str, lines: &str) -> String {
    let hex =
        |line: &str| line.bytes().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n";
    if name.starts_with("hex") { lines.lines().map(hex).collect() } else { lines.into() }
}

#[test]
fn every_key_outlasts_each_command_and_the_files_stay_in_their_format() {
    for (name, binary) in FILES {
        let sandbox = released(name);
        let key_mode = sandbox.filter().params().key_mode;
        for (command, lines, says) in [
            ("add f", list(0..41) + binary, "added 1 key (41 already there)"),
            ("add f", list(41..400), "added 359 keys"),
            ("remove f", list(300..400), "removed 100 keys"),
            ("sync f", list(0..250) + binary, "added 0 keys and removed 50"),
            ("merge -o f g f", String::new(), "251 keys"),
        ] {
            sandbox.pipe(command, spelled(name, &lines)).exits(0).says(says);
            let filter = sandbox.filter();
            assert!(filter.contains(BINARY), "{name} after `{command}`");
            assert!(list(0..40).lines().all(|key| filter.contains(key)), "{name}");
            assert_eq!(filter.params().key_mode, key_mode);
            assert_eq!([sandbox.read("f")[8], sandbox.read("f.ledger")[8]], [1, 1]);
        }
    }
}

#[test]
fn a_released_filter_is_saved_and_restored_byte_for_byte() {
    for (name, _) in FILES {
        let sandbox = released(name);
        let (image, mut restored) = (sandbox.read("f"), sandbox.filter());
        restored.clear();
        restored.restore(&image).unwrap();
        restored.save(sandbox.path("f")).unwrap();
        assert!(sandbox.read("f") == image && restored.contains(BINARY));
        sandbox.run("info f").exits(0);
    }
}

#[test]
fn an_old_and_a_new_filter_of_text_do_not_merge() {
    let sandbox = released("trimmed");
    sandbox.run("build -o new --seed 1 -k 42").exits(0);
    let before = sandbox.snapshot();
    for command in ["merge -o out f new", "merge -o f new f", "merge -o new f new"] {
        sandbox.run(command).says("--format 1").refuses("the key mode differs");
    }
    assert!(sandbox.snapshot() == before);
}
