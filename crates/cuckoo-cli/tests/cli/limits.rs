//! Past a limit comes a clear refusal.

use crate::sandbox::Sandbox;
#[cfg(target_os = "linux")]
use crate::sandbox::list;

const MAX_LINE: usize = 16 << 20;

#[test]
fn a_line_of_16_mib_is_a_key_and_a_longer_one_is_refused() {
    let longest = "x".repeat(MAX_LINE);
    let sandbox = Sandbox::with_filter("--bits 32", format!("a\r\n{longest}\r\nb"));
    assert_eq!(sandbox.found(format!("{}y\n{longest}", &longest[1..])), 1);
    for end in ["", "\n"] {
        sandbox.pipe("add f", format!("a\n{longest}x{end}")).refuses(":2: the line is longer");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_line_is_refused_in_little_memory() {
    let script = "ulimit -v 200000; yes | tr -d '\\n' | $CUCKOO build -o f";
    Sandbox::new().shell(script).refuses("longer than 16 MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_outgrows_memory_is_an_error() {
    let sandbox = Sandbox::with_filter("--capacity 40M --no-ledger", "");
    for command in ["build -o g -n 1G", "add f -k a", "info f"] {
        sandbox.shell(&format!("ulimit -v 50000; $CUCKOO {command}")).refuses("out of memory");
    }
    // However many keys come, `check` can answer from the file's pages.
    sandbox.shell("ulimit -v 50000; seq 5000 | $CUCKOO check -c f").exits(1).prints("0\n");
    let repl = "ulimit -v 50000; printf 'INIT 1\\nINIT 268435456\\nADD a' | $CUCKOO repl";
    sandbox.shell(repl).prints("OK\nERR MEMORY\nOK\n");
    assert_eq!(sandbox.names(), ["f"]);
}

#[test]
#[cfg(target_os = "linux")]
fn too_many_keys_are_an_error_but_repeats_and_queries_take_no_memory() {
    let sandbox = Sandbox::with_filter("", list(0..10));
    let limited = |source: &str, command: &str| {
        sandbox.shell(&format!("{source} | (ulimit -v 60000; $CUCKOO {command})"))
    };
    limited("seq 10000000", "add f").refuses("out of memory");
    limited("yes | head -n 10000000", "add f").exits(0).says("added 1 key ");
    limited("yes | head -n 40000000", "check f -c").prints("40000000\n");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_can_run_out_at_any_point_without_an_abort() {
    let sandbox = Sandbox::new();
    sandbox.write("keys", list(0..1_000_000));
    for limit in (20_000..36_000).step_by(2000) {
        let outcome = sandbox.shell(&format!("ulimit -v {limit}; $CUCKOO build -o f keys"));
        if outcome.status != Some(0) {
            outcome.refuses("out of memory");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_filter_from_a_pipe_takes_the_memory_that_it_takes_from_a_file() {
    // Just past 64 MiB, where a buffer that doubles would take 128.
    let sandbox = Sandbox::with_filter("--bits 16 --buckets 8400000 --no-ledger", "tulip");
    sandbox.shell("cat f | (ulimit -v 100000; $CUCKOO info /dev/stdin)").exits(0);
    let header_alone = "head -c 100 f | (ulimit -v 50000; $CUCKOO info /dev/stdin)";
    sandbox.shell(header_alone).refuses("truncated");
}
