//! One odd line stops a change, and never a search.

use crate::sandbox::{Sandbox, list, sample};

#[test]
fn utf16_after_utf8_is_named_with_its_line_wherever_it_starts() {
    let sandbox = Sandbox::with_filter("", "tulip");
    let before = sandbox.snapshot();
    sandbox.write("mixed", sample("mixed-encodings.txt"));
    sandbox.write("early", b"tulip\nf\0e\0r\0n\0");
    sandbox.write("late", list(0..300_000) + "f\0e\0r\0n\0");
    for command in ["build -o f", "add f", "remove f"] {
        for place in ["mixed:601: ", "early:2: ", "late:300001: "] {
            let file = place.split(':').next().unwrap();
            sandbox.run(&format!("{command} {file}")).says(place).refuses("UTF-16");
        }
    }
    assert!(sandbox.snapshot()[1..3] == before);
}

#[test]
fn skip_bad_counts_them_and_takes_nothing_from_them() {
    let sandbox = Sandbox::new();
    let hosts = "0.0.0.0 a.example\n0.0.0.0 b.example c..example\n0.0.0.0 d.example\n?\n";
    sandbox.pipe("build -o f --domains", hosts).says("--skip-bad").refuses(":2: not a domain");
    sandbox.pipe("build -o f -e 1e-7 --domains --skip-bad", hosts).exits(0).says("2 bad lines");
    sandbox.answers(&["a.example", "d.example"], &["b.example"]);
    sandbox.pipe("remove f --skip-bad", hosts).exits(0).says("2 bad lines");
}

#[test]
fn check_goes_on_names_the_first_few_and_never_calls_one_clean() {
    let sandbox = Sandbox::with_filter("--ips -e 1e-7", "192.0.2.1");
    let log = "192.0.2.2\n".to_owned() + &"oops\n".repeat(200_000) + "192.0.2.1\n";
    let check = sandbox.pipe("check f", &log).exits(2).prints("192.0.2.1\n").says(":2: not an IP");
    assert_eq!(check.says("200,000 bad lines").err.lines().count(), 6);
    sandbox.pipe("check f -v", &log).exits(2).prints("192.0.2.2\n");
    sandbox.pipe("check f -c", &log).exits(2).prints("1\n");
    sandbox.pipe("check f -q", &log).exits(0);
    sandbox.pipe("check f -v --skip-bad", &log).exits(0).prints("192.0.2.2\n").says("200,000");
    sandbox.pipe("check f --skip-bad", "192.0.2.2\noops").exits(1);
}

#[test]
fn check_goes_on_after_a_line_that_is_too_long() {
    let sandbox = Sandbox::with_filter("--bits 32", "tulip");
    let log = format!("tulip\r\n{}\r\ntulip\r\n\0\r\n", "x".repeat(40 << 20));
    sandbox
        .pipe("check f", log)
        .exits(2)
        .prints("tulip\ntulip\n")
        .says(":2: the line")
        .says(":4: a NUL");
}

#[test]
fn an_empty_or_absent_value_is_ordinary() {
    let sandbox = Sandbox::with_filter("--ips -e 1e-7", "192.0.2.1");
    let check = sandbox.pipe("check f -f 2 -d , -v", "a,192.0.2.1\nb,-\nc,\n# done\n");
    assert_eq!(check.exits(0).prints("b,-\nc,\n").err, "");

    let local = "1\tAnn’s laptop._ssh._tcp.local\n2\t\\x01\\x02__MSBROWSE__\\x02\n3\t*\n";
    let sandbox = Sandbox::with_filter("--domains", "a.example");
    sandbox.pipe("check f -f 2 -d tab -v", local).exits(0).prints(local);
}

#[test]
fn a_log_without_a_field_suggests_one() {
    let log = "192.0.2.1 - - \"GET / HTTP/1.1\" 200\n2026/11/03 query a.example\n";
    for kind in ["--ips", "--domains", "--hex"] {
        let sandbox = Sandbox::with_filter(&format!("{kind} -n 10"), "");
        sandbox.pipe("check f -v", log).refuses("-f may be missing");
        sandbox.pipe("add f", log).refuses("-f may be missing");
    }
}
