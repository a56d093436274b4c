//! Lists whose digests outgrow memory.

#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

#[test]
fn commands_take_the_filter_and_at_most_256_mb_more() {
    // 25 million digests take 300 MB, and their filter at this width 27 MB.
    let limit = (27_000_000 + 256_000_000) / 1024;
    let sandbox = Sandbox::new();
    for (source, command, says) in [
        ("seq 25000000", "build -o f --bits 8", "25,000,000 keys"),
        ("seq 1001 25001000", "sync f", "added 1,000 keys and removed 1,000"),
        ("true", "merge -o g f f", "25,000,000 keys"),
    ] {
        let script = format!("{source} | (ulimit -d {limit}; $CUCKOO {command})");
        sandbox.shell(&script).exits(0).says(says);
    }
    sandbox.shell("seq 1001 25001000 | $CUCKOO check -c g").prints("25000000\n");
    assert_eq!(sandbox.names(), ["f", "f.ledger", "g", "g.ledger"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_cores() {
    let sandbox = Sandbox::new();
    let on_one_core = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$')";
    let build = "$CUCKOO build keys --seed 1 -o";
    sandbox.shell(&format!("seq 500000 >keys && {build} f && {on_one_core} {build} g")).exits(0);
    assert!(sandbox.read("f") == sandbox.read("g"));
}
