//! `cuckoo uniq`, and what `info` and `plan` say about a window.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};
use std::thread::sleep;
use std::time::Duration;

use cuckoo_std::{Builder, HeapWindow, KeyMode};

use crate::sandbox::{Sandbox, list};

const UNIQ: &str = "uniq --last 1000 -e 1e-7 --seed 1";
const KEPT: &str = "uniq --last 1000 -e 1e-7 --seed 1 --state s";

/// A run that is fed line by line.
struct Live(Child, BufReader<ChildStdout>);

impl Live {
    fn start(sandbox: &Sandbox, args: &str) -> Self {
        let mut child = sandbox.command(args).spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out)
    }

    fn send(&mut self, lines: &str) {
        self.0.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    }

    fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        line
    }

    fn answer(&mut self, lines: &str) -> String {
        self.send(lines);
        self.next_line()
    }

    /// Sends a signal, and checks that the run dies of it.
    #[cfg(unix)]
    fn dies_of(&mut self, signal: i32) {
        use std::os::unix::process::ExitStatusExt;

        Sandbox::new().shell(&format!("kill -{signal} {}", self.0.id())).exits(0);
        let _kept_open = self.0.stdin.take();
        assert_eq!(self.0.wait().unwrap().signal(), Some(signal));
    }
}

#[test]
fn repeats_within_the_window_are_dropped_and_the_order_stays() {
    for args in [UNIQ, KEPT] {
        let outcome = Sandbox::new().pipe(args, "b\na\nb\r\n a \nc\na").exits(0);
        outcome.prints("b\na\nc\n").says("printed 3 of 6 lines").says("false positive");
    }
}

#[test]
fn a_long_stream_keeps_both_sides_of_the_promise() {
    let keys: Vec<_> =
        (0..200_000usize).map(|n| n.wrapping_mul(n / 7) % 1_000_003 % 3001).collect();
    let lines: String = keys.iter().enumerate().map(|(n, key)| format!("{n} {key}\n")).collect();
    for (last, state) in [(1000, ""), (1000, "--state s"), (100, "--state s"), (1, "")] {
        let args = format!("uniq --last {last} -e 1e-7 --seed 1 -f 2 {state}");
        let outcome = Sandbox::new().pipe(&args, &lines).exits(0);
        let (mut printed, mut seen_at) = (outcome.out.lines().peekable(), [None; 3001]);
        for (n, line) in lines.lines().enumerate() {
            let age = seen_at[keys[n]].replace(n).map_or(usize::MAX, |at| n - at);
            let is_printed = printed.next_if_eq(&line).is_some();
            assert!(
                if is_printed { age > last } else { age <= last * 135 / 100 },
                "{args}: {line}"
            );
        }
        assert_eq!(printed.next(), None);
    }
}

#[test]
fn the_error_rate_has_no_default_and_its_cost_is_stated() {
    let sandbox = Sandbox::new();
    sandbox.pipe("uniq --last 10", "a\n").refuses("--error-rate");
    assert!(sandbox.run("uniq --help").out.contains("drops a new line"));
    let outcome = sandbox.pipe("uniq --last 1000 -e 0.1% --seed 1", list(0..100_000));
    assert!((50..110).contains(&(100_000 - outcome.out.lines().count())));
    outcome.says("may have cost about 87 new lines");
    assert_eq!(sandbox.pipe(&format!("{UNIQ} -q"), "a\n").err, "");
}

#[test]
fn impossible_options_are_refused() {
    for (options, words) in [
        ("-e 1e-7", "--last"),
        ("--last 0 -e 1e-7", "from 1 to 4G"),
        ("--last 5G -e 1e-7", "from 1 to 4G"),
        ("--last 10 -e 1e-9", "2e-8 for a window"),
        ("--within 1h -e 1e-7", "--capacity"),
        ("--within 60 -n 10 -e 1e-7", "with its unit"),
        ("--within 500d -n 10 -e 1e-7", "462 days"),
        ("--last 10 -e 1e-7 --state -", "./-"),
        ("--last 10 -e 1e-7 --state no/s", "cannot write no/s"),
    ] {
        Sandbox::new().pipe(&format!("uniq {options}"), "a\n").refuses(words);
    }
}

#[test]
fn keys_are_picked_as_check_picks_them() {
    let sift =
        |options: &str, input: &str| Sandbox::new().pipe(&format!("{UNIQ} {options}"), input);
    sift("-f id", "id,n\n7,a\n\"7\",b\n,c\n,d\n8,e\n").prints("id,n\n7,a\n,c\n,d\n8,e\n");
    sift("-f id", "{\"id\":1}\n{\"x\":0,\"id\":1}\n{}\n").prints("{\"id\":1}\n{}\n");
    sift("-i", "Tulip\ntulip\n\n\n").prints("Tulip\n\n\n");
    sift("--raw", "a\n a\na\n").prints("a\n a\n");
    sift("-f 2", "a 1\nb\nc 1\n").prints("a 1\nb\n").says(":2: there is no").exits(2);
    sift("-f 2 --skip-bad", "a 1\nb\nc 1\n").prints("a 1\n").exits(0);
}

#[test]
fn a_full_window_prints_the_line_and_warns() {
    for state in ["", "--state s"] {
        let args = format!("uniq --within 1h -n 100 -e 1e-7 --seed 1 {state}");
        let outcome = Sandbox::new().pipe(&args, list(0..1000) + &list(0..100));
        outcome.exits(0).prints(&list(0..1000)).says("the window is full").says("--capacity");
    }
}

#[test]
fn lines_come_out_as_they_arrive_and_expire_by_the_clock() {
    let sandbox = Sandbox::new();
    let mut live = Live::start(&sandbox, "uniq --within 200ms -n 100 -e 1e-7");
    assert_eq!(live.answer("a\na\nb\n") + &live.next_line(), "a\nb\n");
    sleep(Duration::from_millis(300));
    assert_eq!(live.answer("a\nc\n"), "a\n");
    assert!(live.0.wait().unwrap().success());
}

#[test]
fn the_clock_runs_on_between_runs() {
    let sandbox = Sandbox::new();
    for (within, again) in [("1h", ""), ("100ms", "a\n")] {
        let args = format!("uniq --within {within} -n 100 -e 1e-7 --state {within}");
        sandbox.pipe(&args, "a\n").prints("a\n");
        sleep(Duration::from_millis(150));
        sandbox.pipe(&args, "a\n").prints(again);
    }
}

#[test]
fn a_state_carries_the_window_and_programs_can_share_it() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "");
    sandbox.pipe(KEPT, "a\nb\n").prints("a\nb\n");
    sandbox.pipe(KEPT, "b\nc\n").prints("c\n");
    assert_eq!(sandbox.names(), ["s"]);
    assert!(HeapWindow::load(sandbox.path("s")).unwrap().contains("c"));

    let builder = Builder::new(1000).error_rate(1e-7).seed(1).key_mode(KeyMode::Trimmed);
    let mut window = builder.build_window().unwrap();
    window.insert(42u32).unwrap();
    window.save(sandbox.path("s")).unwrap();
    sandbox.pipe(KEPT, "42\na\n").prints("a\n");
}

#[test]
fn a_state_of_other_options_or_a_damaged_one_is_refused_and_kept() {
    let sandbox = Sandbox::with_filter("", "a\n");
    sandbox.pipe("uniq --last 1000 -e 1e-5 --state s -f 1 -d ,", "a,b\n").exits(0);
    let state = sandbox.read("s");
    sandbox.write("cut", &state[..state.len() - 1]);
    sandbox.write("text", "a list\n");
    let before = sandbox.snapshot();
    for (options, words) in [
        ("s --last 1000 -e 1e-5", "other key options (--field 1 --delimiter ,)"),
        ("s --last 1000 -e 1e-5 -f 2 -d ,", "other key options"),
        ("s --last 1000 -e 1e-5 -f 1 -d , -i", "other key options"),
        ("s --last 999 -e 1e-5 -f 1 -d ,", "the last 1,000 lines"),
        ("s --last 1000 -e 1e-7 -f 1 -d ,", "a higher --error-rate"),
        ("cut --last 1000 -e 1e-5 -f 1 -d ,", "cut: damaged"),
        ("f --last 1000 -e 1e-5", "not a sliding window"),
        ("text --last 1000 -e 1e-5", "not a cuckoo filter"),
    ] {
        sandbox.pipe(&format!("uniq --state {options}"), "c,d\n").refuses(words);
    }
    for command in ["check s", "add s", "remove s"] {
        sandbox.pipe(command, "a\n").refuses("this is a sliding window");
    }
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn two_runs_on_one_state_take_turns() {
    let sandbox = Sandbox::new();
    let mut first = Live::start(&sandbox, KEPT);
    assert_eq!(first.answer("a\n"), "a\n");
    let mut second = Live::start(&sandbox, KEPT);
    second.send("a\nb\nc\n");
    sleep(Duration::from_millis(100));
    assert_eq!(first.answer("b\n"), "b\n");
    assert!(first.0.wait().unwrap().success());
    assert_eq!(second.next_line(), "c\n");
    assert!(second.0.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_state() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let sandbox = Sandbox::new();
        let mut live = Live::start(&sandbox, KEPT);
        assert_eq!(live.answer("a\n"), "a\n");
        live.dies_of(signal);
        assert_eq!(sandbox.names(), ["s"]);
        sandbox.pipe(KEPT, "a\nb\n").prints("b\n");
    }
}

#[cfg(unix)]
#[test]
fn a_kill_repeats_only_the_lines_since_the_last_save() {
    let sandbox = Sandbox::new();
    let mut live = Live::start(&sandbox, KEPT);
    assert_eq!(live.answer("a\n"), "a\n");
    assert!((0..600).any(|_| (sleep(Duration::from_millis(100)), sandbox.path("s").exists()).1));
    assert_eq!(live.answer("b\n"), "b\n");
    live.dies_of(libc::SIGKILL);
    sandbox.pipe(KEPT, "a\nb\n").prints("b\n");
}

#[cfg(unix)]
#[test]
fn lines_whose_write_is_blocked_are_not_recorded() {
    let (sandbox, args) = (Sandbox::new(), "uniq --last 1M -e 1e-7 --seed 1 --state s all");
    let all = list(0..100_000);
    sandbox.write("all", &all);
    let mut live = Live::start(&sandbox, args);
    let mut printed = (0..20_000).map(|_| live.next_line()).collect::<String>();
    live.dies_of(libc::SIGTERM);
    std::io::Read::read_to_string(&mut live.1, &mut printed).unwrap();
    let rest = sandbox.run(args).exits(0).out;
    assert!(all.starts_with(&printed) && all.ends_with(&rest) && rest.len() < all.len());
    assert!(printed.len() + rest.len() >= all.len());
}

#[cfg(target_os = "linux")]
#[test]
fn lines_whose_write_failed_are_not_recorded() {
    let sandbox = Sandbox::new();
    sandbox
        .shell(&format!("echo a | $CUCKOO {KEPT} >/dev/full"))
        .refuses("cannot write the output");
    sandbox.pipe(KEPT, "a\n").prints("a\n");
    sandbox.shell(&format!("echo b | $CUCKOO {KEPT} >>s")).refuses("also the output");
}

#[test]
fn info_describes_a_window() {
    let sandbox = Sandbox::new();
    sandbox.pipe("uniq --within 90m -n 1000 -e 0.1% --state s -f 1", "a\nb\n").exits(0);
    let text = sandbox.run("info s").exits(0).out;
    assert!(
        ["1h 30m", "2 when it was saved", "--field 1"].iter().all(|it| text.contains(it)),
        "{text}"
    );
    let json = sandbox.pipe("info - --json", sandbox.read("s")).exits(0).out;
    let facts: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!([&facts["items"], &facts["within_ticks"], &facts["bits"]], [2, 540_000, 16]);
}

#[test]
fn plan_sizes_a_window() {
    for (options, words) in [
        ("-n 1500", "WindowFilter<490, Last<1500>, Fp16, Murmur3>"),
        ("-m 4KiB", "the last 1,548 keys"),
        ("-m 4KiB --kick-limit 16", "set_kick_limit(16)"),
        ("-m 8KiB -n 1500", "32-bit slots"),
        ("-n 10M -e 1e-7", "30-bit slots"),
    ] {
        let text = Sandbox::new().run(&format!("plan --window {options}")).exits(0).out;
        assert!(text.contains(words), "{text}");
    }
    Sandbox::new().run("plan --window -m 100").refuses("no such window fits");
}
