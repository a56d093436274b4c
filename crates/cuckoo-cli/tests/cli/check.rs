use std::io::{BufRead, BufReader, Write};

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
        let verdicts = "MAYBE\tdaisy\nNO\tfern\nMAYBE\t tulip \n";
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
}

#[test]
#[cfg(unix)]
fn a_filter_can_come_through_a_pipe() {
    flowers().shell("cat f | $CUCKOO check /dev/stdin -k tulip").prints("tulip\n");
}
