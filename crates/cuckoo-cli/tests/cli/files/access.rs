//! A write never widens access, and keeps it wherever the system allows.
//!
//! These act as several users, so they need root, `setpriv`, `unshare` and `setfacl`. Run them with
//! `cargo test -p cuckoo-cli --test cli access -- --ignored`.

use crate::sandbox::{Outcome, Sandbox};

/// How `setpriv` becomes each user. Alice and Bob share the group 7000.
const ALICE: &str = "--reuid 7001 --regid 7001 --groups 7000";
const BOB: &str = "--reuid 7002 --regid 7002 --groups 7000";
const CAROL: &str = "--reuid 7003 --regid 7003 --groups 7000";
/// Is in Bob's own group only.
const FRIEND_OF_BOB: &str = "--reuid 7004 --regid 7002 --clear-groups";
const ALICE_ALONE: &str = "--reuid 7001 --regid 7001 --clear-groups";
const FRIEND_OF_ALICE: &str = "--reuid 7005 --regid 7001 --clear-groups";
const ROOT_WITHOUT_CHOWN: &str = "--bounding-set -chown";

/// A directory that all may write, with Alice's filter and ledger after `setup`.
fn shared(setup: &str) -> Sandbox {
    let sandbox = Sandbox::with_filter("", "tulip");
    let script = format!("chmod 777 . && cp $CUCKOO . && chown 7001:7000 f f.ledger && {setup}");
    sandbox.shell(&script).exits(0);
    sandbox
}

fn run_as(sandbox: &Sandbox, user: &str, script: &str) -> Outcome {
    sandbox.shell(&format!("setpriv {user} sh -c '{script}'"))
}

/// Which of the files each user can read.
#[track_caller]
fn assert_readers(sandbox: &Sandbox, expected: &[(&str, &str)]) {
    let script = "for file in f f.ledger; do cat $file >/dev/null && echo $file; done | xargs";
    for (user, files) in expected {
        assert_eq!(run_as(sandbox, user, script).exits(0).out.trim(), *files, "{user}");
    }
}

#[test]
#[ignore = "needs root"]
fn an_update_by_another_member_keeps_the_group_and_the_owners_access() {
    let sandbox = shared("chmod 660 f f.ledger");
    run_as(&sandbox, BOB, "./cuckoo add f -k daisy").exits(0);
    sandbox.shell("stat -c '%a %g' f f.ledger").prints("660 7000\n660 7000\n");
    let both = "f f.ledger";
    assert_readers(&sandbox, &[(ALICE_ALONE, both), (CAROL, both), (FRIEND_OF_BOB, "")]);
    run_as(&sandbox, ALICE, "./cuckoo add f -k rose").exits(0);
}

#[test]
#[ignore = "needs root"]
fn an_access_list_is_kept_and_the_directorys_is_not_taken_on() {
    let setup = "chmod 640 f && setfacl -m u:7002:rw f.ledger && setfacl -d -m u:7004:r .";
    let sandbox = shared(setup);
    let before = sandbox.shell("getfacl f f.ledger").exits(0).out;
    run_as(&sandbox, ALICE, "./cuckoo add f -k daisy").exits(0);
    sandbox.shell("$CUCKOO add f -k rose && getfacl f f.ledger").prints(&before);

    run_as(&sandbox, BOB, "./cuckoo add f -k fern").exits(0);
    let both = "f f.ledger";
    assert_readers(&sandbox, &[(ALICE, both), (BOB, both), (CAROL, "f"), (FRIEND_OF_BOB, "")]);
}

#[test]
#[ignore = "needs root"]
fn a_group_that_cannot_be_kept_neither_loses_nor_passes_on_its_rights() {
    // The filter is open to the group alone, and the ledger to all but the group.
    let sandbox = shared("chmod 640 f && chmod 604 f.ledger");
    run_as(&sandbox, ALICE_ALONE, "./cuckoo add f -k daisy").exits(0);
    assert_readers(&sandbox, &[(CAROL, "f"), (FRIEND_OF_BOB, "f.ledger"), (FRIEND_OF_ALICE, "")]);
}

#[test]
#[ignore = "needs root"]
fn root_without_the_right_to_chown_updates_and_locks_nobody_out() {
    let sandbox = shared("chmod 640 f");
    run_as(&sandbox, ROOT_WITHOUT_CHOWN, "./cuckoo add f -k daisy").exits(0);
    sandbox.shell("stat -c %u f").prints("0\n");
    assert_readers(&sandbox, &[(ALICE, "f f.ledger"), (BOB, "f"), (FRIEND_OF_BOB, "")]);
}

#[test]
#[ignore = "needs root"]
fn saving_needs_no_proc() {
    let sandbox = shared("chmod 640 f");
    let script = "mount -t tmpfs none /proc && $CUCKOO add f -k daisy";
    sandbox.shell(&format!("unshare --mount sh -c '{script}'")).exits(0);
    sandbox.shell("stat -c '%a %u %g' f f.ledger").prints("640 7001 7000\n600 7001 7000\n");
    assert_eq!(sandbox.names(), ["cuckoo", "f", "f.ledger"]);
}

#[test]
#[ignore = "needs root"]
fn a_lock_file_that_was_left_under_a_strict_umask_blocks_nobody() {
    let sandbox = shared("chmod 660 f f.ledger && mkfifo -m 666 silent");
    // Reading its input from a silent pipe, `merge` holds the lock until it is killed.
    let killed = "umask 077; timeout -s KILL 1 ./cuckoo merge -o f f silent; test -e f.ledger.lock";
    run_as(&sandbox, ALICE, killed).exits(0);
    run_as(&sandbox, BOB, "./cuckoo add f -k daisy").exits(0);
}
