use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use crate::sandbox::{Sandbox, list};

fn flowers() -> Sandbox {
    Sandbox::with_filter("--bits 32", "tulip\ndaisy\n")
}

#[test]
fn options_choose_what_is_printed() {
    let (sandbox, input) = (flowers(), "daisy\nfern\n\n tulip \n");
    sandbox.pipe("check f", input).exits(0).prints("daisy\n tulip \n");
    sandbox.pipe("check f -v", input).exits(0).prints("fern\n");
    sandbox.pipe("check f -c", input).exits(0).prints("2\n");
    sandbox.pipe("check f -cv", input).exits(0).prints("1\n");
    sandbox.pipe("check f -q", input).exits(0).prints("");
    for options in ["--verdicts", "--verdicts -v"] {
        let verdicts = "MAYBE\tdaisy\nNO\tfern\nNO\t\nMAYBE\t tulip \n";
        sandbox.pipe(&format!("check f {options}"), input).exits(0).prints(verdicts);
    }
}

#[test]
fn exit_statuses_are_those_of_grep() {
    let sandbox = flowers();
    sandbox.run("check f -k fern").exits(1).prints("");
    sandbox.run("check f -c").exits(1).prints("0\n");
    sandbox.run("check f -v -k tulip").exits(1);
    sandbox.run("check f tulip").refuses("use -k");
    sandbox.run("check missing -k tulip").refuses("missing");
    sandbox.run("check f --key=").refuses("empty");
}

#[test]
fn keys_as_arguments_leave_standard_input_alone() {
    flowers().pipe("check f -k fern -k tulip -k -x", "daisy\n").prints("tulip\n");
}

#[test]
fn a_long_input_comes_out_in_order() {
    let sandbox = Sandbox::with_filter("--bits 32", list((0..600_000).step_by(3)));
    sandbox.write("queries", list(0..600_000));
    assert!(sandbox.run("check f queries").out == list((0..600_000).step_by(3)));
}

#[test]
fn matches_are_printed_as_they_arrive() {
    let sandbox = flowers();
    let mut child = sandbox.command("check f").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    // The long run in the middle starts the threads.
    for (before, end) in [(0, "\n"), (0, "\r"), (200_000, "\r\n"), (0, "\n")] {
        stdin.write_all(format!("{}tulip{end}", list(0..before)).as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "tulip");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn quiet_stops_at_the_first_match_although_the_pipe_stays_open() {
    let sandbox = flowers();
    let mut child = sandbox.command("check f -q").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all((list(0..200_000) + "tulip\n").as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_output_ends_it_quietly() {
    let sandbox = flowers();
    sandbox.write("queries", list(0..500_000));
    let mut child = sandbox.command("check f -v queries").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_ledger_is_not_read() {
    let sandbox = flowers();
    sandbox.write("f.ledger", "rubbish");
    sandbox.run("check f -k tulip").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_is_full_or_is_the_input_is_an_error() {
    let sandbox = flowers();
    sandbox.shell("$CUCKOO check f -k tulip > /dev/full").refuses("cannot write");
    sandbox.shell("echo tulip > log; $CUCKOO check f log >> log").refuses("also the output");
    sandbox.shell("$CUCKOO check f < log >> log").refuses("also the output");
    assert_eq!(sandbox.read("log"), b"tulip\n");
}

#[test]
#[cfg(unix)]
fn a_filter_can_come_through_a_pipe() {
    flowers().shell("cat f | $CUCKOO check /dev/stdin -k tulip").prints("tulip\n");
}

/// A running `check`, which is given one line at a time.
struct Coprocess(Child, Lines<BufReader<ChildStdout>>);

impl Coprocess {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut child = sandbox.command(&format!("check f --verdicts {options}")).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, answers)
    }

    fn ask(&mut self, line: &str) -> String {
        self.0.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        self.1.next().unwrap().unwrap()
    }

    /// The exit status and the errors, once no answer is left over.
    fn finish(mut self) -> (Option<i32>, String) {
        drop(self.0.stdin.take());
        assert!(self.1.next().is_none());
        let output = self.0.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn verdicts_answer_each_line_once_and_at_once() {
    let sandbox = flowers();
    let mut check = Coprocess::start(&sandbox, "");
    for (line, answer) in [
        ("", "NO\t"),
        ("tulip\r", "MAYBE\ttulip"),
        (" ", "NO\t "),
        ("tulip\rdaisy", "BAD\ttulip\\rdaisy"),
        ("a\0", "BAD\ta\0"),
        (&"x".repeat(17 << 20), "BAD\t"),
        ("daisy", "MAYBE\tdaisy"),
    ] {
        assert_eq!(check.ask(line), answer);
    }
    assert_eq!(check.finish().0, Some(2));

    let mut check = Coprocess::start(&sandbox, "-f name --skip-bad");
    let lines = ["id,name", "1,\"open", "2,tulip", "3", "4,", "\r5\r,daisy"];
    let verdicts = lines.map(|line| check.ask(line).split('\t').next().unwrap().to_owned());
    assert_eq!(verdicts, ["NO", "BAD", "MAYBE", "BAD", "NO", "MAYBE"]);
    assert_eq!(check.finish().0, Some(0));
}

#[test]
fn reload_takes_up_a_replaced_filter_and_outlives_a_damaged_one() {
    let sandbox = flowers();
    let (mut check, mut once) =
        (Coprocess::start(&sandbox, "--reload"), Coprocess::start(&sandbox, ""));
    assert_eq!([check.ask("fern"), once.ask("fern")], ["NO\tfern"; 2]);
    sandbox.run("add f -k fern").exits(0);
    assert_eq!([check.ask("fern"), once.ask("fern")], ["MAYBE\tfern", "NO\tfern"]);
    sandbox.run("build -o f --subdomains -k one.example --bits 32").exits(0);
    assert_eq!(check.ask("www.one.example"), "MAYBE\twww.one.example");
    sandbox.write("f", "rubbish");
    assert_eq!([check.ask("one.example"), check.ask("one.example")], ["MAYBE\tone.example"; 2]);
    let (status, errors) = check.finish();
    assert_eq!((status, errors.matches("keeping the old filter").count()), (Some(0), 1));
    once.finish();
}

#[test]
fn exact_has_no_false_positive_for_any_kind() {
    type Spell = fn(usize) -> String;
    let kinds: [(&str, Spell, Spell); 4] = [
        ("-i", |n| format!("key-{n}"), |n| format!(" KEY-{n}")),
        ("--hex", |n| format!("{n:040x}"), |n| format!("{n:040X}:1")),
        ("--domains", |n| format!("*.n{n}.example"), |n| format!("www.n{n}.example")),
        ("--ips", |n| format!("2001:db8:{n:x}::/48"), |n| format!("2001:db8:{n:x}::1")),
    ];
    for (options, entry, query) in kinds {
        let lines = |spell: Spell, count| (0..count).map(|n| spell(n) + "\n").collect::<String>();
        let sandbox = Sandbox::with_filter(&format!("--bits 8 {options}"), lines(entry, 1000));
        assert!(sandbox.found(lines(query, 20_000)) > 1200);
        sandbox.pipe("check f --exact", lines(query, 20_000)).prints(&lines(query, 1000));
        sandbox.pipe("check f --exact -vc", lines(query, 20_000)).prints("19000\n");
    }
    Sandbox::with_filter("--no-ledger", "tulip").run("check f --exact -k tulip").refuses("ledger");
}
