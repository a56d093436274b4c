use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

fn transcript(name: &str) -> String {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/classic");
    fs::read_to_string(directory.join(name)).unwrap().replace('\r', "")
}

#[test]
fn transcripts_match_to_the_byte() {
    for name in ["errors", "locate", "ninth-copy", "one-kick", "rollback", "shared-fingerprint"] {
        let [input, output] = ["in", "out"].map(|end| transcript(&format!("{name}.{end}")));
        for line_end in ["\n", "\r\n", "\r"] {
            Sandbox::new().pipe("repl", input.replace('\n', line_end)).exits(0).prints(&output);
        }
    }
}

#[test]
fn trace_shows_a_kick() {
    let traced = Sandbox::new().pipe("repl --trace", transcript("one-kick.in")).out;
    assert!(traced.contains("i2=0\n  kick bucket 3 slot 0: 55 in, 125 out\nOK\n"), "{traced}");
}

#[test]
fn trace_shows_a_rollback_and_changes_no_answer() {
    let traced = Sandbox::new().pipe("repl --trace", transcript("rollback.in")).out;
    let (steps, answers): (Vec<_>, Vec<_>) = traced.lines().partition(|l| l.starts_with("  "));
    assert_eq!(answers.join("\n") + "\n", transcript("rollback.out"));
    assert_eq!(steps.iter().filter(|step| step.starts_with("  undo")).count(), 5 * 500);
}

#[test]
fn help_is_offered_on_a_terminal_only() {
    Sandbox::new().pipe("repl", "help\nquit\n").prints("ERR COMMAND\nERR COMMAND\n");
}
