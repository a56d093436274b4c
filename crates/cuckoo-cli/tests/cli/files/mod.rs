//! Writes are atomic, take turns, and destroy nothing else.

#[cfg(target_os = "linux")]
mod access;
mod released;

use std::thread;
use std::time::{Duration, Instant};

use crate::sandbox::{Sandbox, list};

#[test]
fn a_file_that_is_not_a_filter_is_never_overwritten() {
    let sandbox = Sandbox::with_filter("", "tulip");
    sandbox.write("notes", "dear diary");
    sandbox.write("money.ledger", "2024-01-01 rent");
    let before = sandbox.snapshot();
    for output in ["notes", "f.ledger", "money", "."] {
        sandbox.run(&format!("build -o {output} -k a")).refuses("not overwritten");
        sandbox.run(&format!("build -o {output} -k a --no-ledger")).refuses("not overwritten");
        sandbox.run(&format!("merge -o {output} f f")).refuses("not overwritten");
    }
    assert!(sandbox.snapshot() == before);
}

#[test]
fn building_without_a_ledger_removes_the_old_one() {
    let sandbox = Sandbox::with_filter("", "tulip");
    sandbox.run("build -o f --seed 1 -k tulip --no-ledger").exits(0);
    assert_eq!(sandbox.names(), ["f"]);
}

#[test]
fn concurrent_updates_take_turns_and_readers_need_none() {
    let sandbox = Sandbox::with_filter("", list(0..2000));
    thread::scope(|scope| {
        for n in 0..8 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                sandbox.pipe("add f", list((n + 2) * 1000..(n + 3) * 1000)).exits(0)
            });
            scope.spawn(move || sandbox.pipe("remove f", list(n * 100..(n + 1) * 100)).exits(0));
            scope.spawn(|| assert_eq!(sandbox.found(list(800..2000)), 1200));
            scope.spawn(|| sandbox.run("info f").exits(0));
        }
    });
    assert_eq!(sandbox.names(), ["f", "f.ledger"]);
    sandbox.pipe("remove f", list(800..10_000)).exits(0).says("now 0 keys");
}

#[test]
fn the_next_command_settles_each_state_that_a_crash_can_leave() {
    let [old, new] = [10, 11].map(|len| Sandbox::with_filter("", list(0..len)));
    let bare = Sandbox::with_filter("--no-ledger", list(0..12));
    // The filter, the ledger and the waiting ledger, and whose files must come of them.
    for (filter, ledger, next, outcome) in [
        (&old, Some(&old), &new, &old),
        (&new, Some(&old), &new, &new),
        (&new, None, &new, &new),
        (&old, None, &old, &old),
        (&bare, None, &old, &bare),
    ] {
        let crashed = Sandbox::new();
        crashed.write("f", filter.read("f"));
        ledger.inspect(|ledger| crashed.write("f.ledger", ledger.read("f.ledger")));
        crashed.write("f.ledger.next", next.read("f.ledger"));
        crashed.write("f.ledger.lock", "");
        crashed.run("info f").exits(0).prints(&outcome.run("info f").out);
        crashed.run("add f").exits(0);
        assert!(crashed.snapshot() == outcome.snapshot());
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_keys_or_the_new() {
    let sandbox = Sandbox::with_filter("", list(0..20_000));
    sandbox.write("more", list(20_000..30_000));
    let start = Instant::now();
    sandbox.run("add f more").exits(0);
    let step = start.elapsed().min(Duration::from_millis(200)) / 30;
    for round in 0..40 {
        let command = if sandbox.filter().len() == 20_000 { "add f more" } else { "remove f more" };
        let mut child = sandbox.command(command).spawn().unwrap();
        thread::sleep(step * round);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(matches!(sandbox.filter().len(), 20_000 | 30_000));
        sandbox.run("add f -k key-0").exits(0).says("added 0 keys");
    }
    assert_eq!(sandbox.found(list(0..20_000)), 20_000);
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_space_changes_nothing() {
    // The ledger is the larger file in the first case, and the filter in the second.
    for (options, len) in [("", 10_000), ("--capacity 100k", 10)] {
        let sandbox = Sandbox::with_filter(options, list(0..len));
        let before = sandbox.snapshot();
        for command in ["add f -k new", "build -o f -k new -n 100k --no-ledger"] {
            let script = format!("ulimit -f 64; $CUCKOO {command}");
            sandbox.shell(&script).refuses("cannot write");
            assert!(sandbox.snapshot() == before);
        }
    }
}

#[test]
#[cfg(unix)]
fn the_ledger_starts_private_and_both_files_keep_their_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::with_filter("", "tulip");
    let mode = |name| std::fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("f.ledger"), 0o600);
    sandbox.shell("chmod 604 f && chmod 660 f.ledger && $CUCKOO add f -k daisy").exits(0);
    assert_eq!([mode("f"), mode("f.ledger")], [0o604, 0o660]);
}

#[test]
#[cfg(unix)]
fn a_symlink_stays_and_its_target_is_written() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkdir links && ln -s ../f links/current").exits(0);
    sandbox.run("build -o links/current -k tulip").exits(0);
    sandbox.run("add links/current -k daisy").exits(0);
    assert!(sandbox.path("links/current").is_symlink());
    sandbox.run("remove f -k tulip -k daisy").exits(0);
}

#[test]
fn a_waiting_ledger_that_is_not_whole_blocks_nobody_and_replaces_nothing() {
    let sandbox = Sandbox::with_filter("", list(0..10));
    let (before, ledger) = (sandbox.snapshot(), sandbox.read("f.ledger"));
    for len in [0, 5, 84, ledger.len() - 1] {
        sandbox.write("f.ledger.next", &ledger[..len]);
        sandbox.run("info f").exits(0);
        sandbox.run("add f -k key-0").exits(0).says("1 already there");
        assert!(sandbox.snapshot() == before);
    }
    sandbox.write("f.ledger.next", "dear diary");
    sandbox.run("add f -k tulip").refuses("f.ledger.next: not overwritten");
    assert_eq!(sandbox.read("f.ledger.next"), b"dear diary");
}

#[test]
#[cfg(target_os = "linux")]
fn a_stale_ledger_is_refused_even_if_the_table_has_the_same_bytes() {
    let sandbox = Sandbox::with_filter("--bits 8 --buckets 2 --fixed", "tulip");
    let (table, stale) = (sandbox.read("f"), sandbox.read("f.ledger"));
    let filter = sandbox.filter();
    let lookalikes = list(0..10_000);
    let twin = lookalikes.lines().find(|key| filter.locate(key) == filter.locate("tulip")).unwrap();
    sandbox.run("remove f -k tulip").exits(0);
    sandbox.run(&format!("add f -k {twin}")).exits(0);
    assert!(sandbox.read("f") == table);

    sandbox.write("f.ledger", stale);
    sandbox.run("remove f -k tulip").refuses("another version");
    // Both files from the one backup belong together again.
    thread::sleep(Duration::from_millis(20));
    sandbox.write("f", table);
    sandbox.run("remove f -k tulip").exits(0);
}

#[test]
fn a_dash_is_never_the_name_of_a_file_that_is_written() {
    let sandbox = Sandbox::with_filter("", "tulip");
    for command in ["build -o - -k a", "merge -o - f f", "add - -k a", "sync - -k a"] {
        sandbox.run(command).refuses("`-`");
    }
    assert_eq!(sandbox.names(), ["f", "f.ledger"]);
}

#[test]
#[cfg(unix)]
fn a_filter_is_read_from_a_pipe_and_never_written_to_one() {
    let sandbox = Sandbox::with_filter("--no-ledger", list(0..10));
    sandbox.pipe("info /dev/stdin", sandbox.read("f")).exits(0).prints(&sandbox.run("info f").out);
    sandbox.pipe("add /dev/stdin -k a", sandbox.read("f")).refuses("only a file");
}
