//! Whichever allocation, sync or rename fails, exit status 2 means that nothing changed.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::cell::Cell;
use std::fs;

use crate::sandbox::{Outcome, Sandbox, list};

const COMMANDS: [&str; 3] = ["add f -k new", "sync f keys", "build -o f --seed 1 keys --no-ledger"];

type Files = Vec<(String, Vec<u8>)>;

/// Runs `command` with a failure of this kind at each call in turn. `check` gets its outcome, and
/// the files before and after a run that goes well.
fn at_each_call(kind: &str, command: &str, check: impl Fn(&Sandbox, Outcome, &Files, &Files)) {
    let tools = Sandbox::new();
    tools.write("failures.c", include_str!("failures.c"));
    tools.shell("cc -shared -fPIC -o failures.so failures.c").exits(0);
    let library = tools.path("failures.so");

    let sandbox = Sandbox::with_filter("", list(0..10));
    sandbox.write("keys", list(1..11));
    let before = sandbox.snapshot();
    sandbox.run(command).exits(0);
    let after = sandbox.snapshot();
    for call in 1.. {
        let sandbox = Sandbox::new();
        before.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
        let failure = format!("FAIL={kind} FAIL_AT={call} LD_PRELOAD={}", library.display());
        let outcome = sandbox.shell(&format!("exec timeout 20 env {failure} $CUCKOO {command}"));
        if fs::remove_file(sandbox.path("failed")).is_err() {
            assert!(call > 3 && outcome.status == Some(0) && sandbox.snapshot() == after);
            return;
        }
        check(&sandbox, outcome, &before, &after);
    }
}

/// The files, once another writer has had its turn and changed nothing.
fn settled(sandbox: &Sandbox) -> Files {
    sandbox.run("info f").exits(0);
    sandbox.run("add f").exits(0);
    sandbox.snapshot()
}

#[test]
fn a_failed_sync_or_rename_is_an_error_only_if_nothing_changed() {
    for command in COMMANDS {
        at_each_call("disk", command, |sandbox, outcome, before, after| {
            if outcome.status == Some(0) {
                outcome.says("Input/output error");
                assert!(settled(sandbox) == *after);
            } else {
                outcome.refuses("Input/output error");
                assert!(sandbox.snapshot() == *before);
            }
        });
    }
}

#[test]
fn a_failed_allocation_is_an_error_only_if_nothing_changed() {
    let aborts = Cell::new(0);
    at_each_call("memory", COMMANDS[0], |sandbox, outcome, before, after| {
        assert!(settled(sandbox) == *if outcome.status == Some(0) { after } else { before });
        match outcome.status {
            Some(0) => {}
            Some(_) => outcome.refuses("out of memory"),
            None => aborts.set(aborts.get() + 1),
        }
    });
    // The runtimes of C and Rust each set up the main thread without our allocator.
    assert!(aborts.get() <= 2, "{aborts:?}");
}

#[test]
fn whatever_a_kill_leaves_the_next_writer_removes() {
    for command in COMMANDS {
        at_each_call("kill", command, |sandbox, outcome, before, after| {
            assert_ne!(outcome.status, Some(0));
            assert!([before, after].contains(&&settled(sandbox)), "{:?}", sandbox.names());
        });
    }
}
