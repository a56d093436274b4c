//! Given no kind of key, `build` picks one only when the list leaves no doubt.

use std::net::Ipv4Addr;

use cuckoo_std::KeyMode;

use crate::sandbox::{Sandbox, list, sample};

fn lines(count: u32, spell: impl Fn(u32) -> String) -> String {
    (0..count).map(|n| spell(n) + "\n").collect()
}

fn names(count: u32) -> String {
    lines(count, |n| format!("host{n}.example"))
}

fn addresses(count: u32) -> String {
    lines(count, |n| Ipv4Addr::from(0x0a00_0000 + n).to_string())
}

fn mode(options: &str, list: impl AsRef<[u8]>) -> KeyMode {
    Sandbox::with_filter(options, list).filter().params().key_mode
}

#[test]
fn the_summary_names_the_kind_that_was_picked() {
    for (name, option) in [
        ("hosts.txt", "--domains"),
        ("adblock.txt", "--domains"),
        ("wildcards.txt", "--domains"),
        ("blocks.netset", "--ips"),
        ("pwned.txt", "--hex"),
    ] {
        Sandbox::new().pipe("build -o f", sample(name)).exits(0).says(option);
        assert_eq!(mode("--text", sample(name)), KeyMode::Trimmed);
        assert_eq!(mode("--raw", sample(name)), KeyMode::Raw);
    }
    assert_eq!(mode("", addresses(20_000) + "192.0.2.0/24"), KeyMode::Addresses);
    assert_eq!(mode("", names(10) + "*.a.example\n*.b.example"), KeyMode::Domains);
}

#[test]
fn plain_lists_stay_text_and_so_do_those_with_a_stray_line() {
    let strays = "0.0.0.0 admin\n*.a.example\n||b.example^\n192.0.2.0/24\n";
    let hashes = lines(50, |n| format!("$2b$10${n}^"));
    for plain in
        [hashes, names(100), addresses(100), list(0..5) + strays, list(0..300_000) + strays]
    {
        let outcome = Sandbox::new().pipe("build -o f", &plain).exits(0);
        assert_eq!((mode("", plain), outcome.err.lines().count()), (KeyMode::Trimmed, 1));
    }
    let sandbox = Sandbox::with_filter("-e 1e-7", sample("passwords.txt"));
    assert_eq!(sandbox.found(sample("passwords.txt")), 7);
    sandbox.answers(&["#winning"], &["admin"]);
}

#[test]
fn a_list_that_text_may_not_match_builds_with_a_word_of_advice() {
    for (list, advice) in [
        (names(100) + "*.a.example", "--domains"),
        (".a.example\n.b.example".into(), "--domains"),
        ("Some network:192.0.2.0-192.0.2.9".into(), "CIDR"),
        ("[\n\"a.example\",\n\"b.example\",\n\"c.example\"\n]".into(), "-f"),
        ("*.zip\n*.mov".into(), "--domains"),
        (lines(9, |n| format!("10.0.0.{n} # seen")), "--ips"),
        (String::from_utf8(sample("sums.txt")).unwrap(), "--hex"),
        (lines(9, |n| format!("host{n}.example CNAME .")), "-f"),
        (lines(9, |n| format!("{n},https://host.example/{n}")), "-f"),
    ] {
        Sandbox::new().pipe("build -o f", &list).exits(0).says(advice);
        assert_eq!(mode("", &list), KeyMode::Trimmed);
        assert!(!Sandbox::new().pipe("build -o f --text", &list).err.contains("whole line"));
    }
}

#[test]
fn a_form_that_shows_late_stops_the_build_and_names_the_option() {
    let hosts = lines(8, |n| format!("192.0.2.1 late{n}.example"));
    for (list, option) in [
        (addresses(200_000) + "192.0.2.0/24", "--ips"),
        (names(100_000) + &lines(8, |n| format!("*.a{n}.example\nb{n}.example")), "--domains"),
        (list(0..200_000) + &hosts, "--domains"),
        ("# a long banner\n".repeat(100_000) + &hosts, "--domains"),
        (list(0..200_000) + &lines(8, |n| format!("{n:040x}:1")), "--hex"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.pipe("build -o f", &list).says("--text").refuses(option);
        assert!(sandbox.names().is_empty());
        sandbox.pipe("build -o f --text", &list).exits(0);
    }
}

#[test]
fn a_list_of_another_kind_is_not_added() {
    for (options, held, list, option) in [
        ("", "tulip", sample("hosts.txt"), "--domains"),
        ("-n 100", "", sample("pwned.txt"), "--hex"),
        ("--domains", "a.example", sample("blocks.netset"), "--ips"),
        ("--domains", "a.example", addresses(9).into(), "--ips"),
        ("--ips", "192.0.2.1", names(9).into(), "--domains"),
        ("--hex", "00", sample("blocks.netset"), "--ips"),
    ] {
        let sandbox = Sandbox::with_filter(options, held);
        let before = sandbox.snapshot();
        sandbox.pipe("add f --skip-bad", list).refuses(option);
        assert!(sandbox.snapshot() == before);
    }
    Sandbox::with_filter("", "tulip").pipe("add f --text", sample("hosts.txt")).exits(0);
}

#[test]
fn a_web_page_is_refused_and_the_old_filter_stays() {
    let sandbox = Sandbox::with_filter("", "tulip");
    let before = sandbox.snapshot();
    for command in ["build -o f", "build -o f --domains --skip-bad", "build -o f -f url", "add f"] {
        sandbox.pipe(command, sample("error-page.txt")).refuses("web page");
        sandbox.pipe(command, "\n <HTML lang=en>").refuses("web page");
    }
    assert!(sandbox.snapshot() == before);
}

#[test]
fn format_1_has_the_old_modes_and_no_kinds() {
    for (options, list, old) in [
        ("", &b"tulip"[..], KeyMode::TrimmedV1),
        ("-n 10", b"", KeyMode::TrimmedV1),
        ("-i", b"tulip", KeyMode::IgnoreCaseV1),
        ("", &sample("pwned.txt"), KeyMode::Hex),
    ] {
        let header = Sandbox::with_filter(&format!("--format 1 {options}"), list).filter().header();
        assert_eq!((header.params.key_mode, header.version()), (old, 1));
    }
    Sandbox::new().pipe("build -o f --format 1", sample("hosts.txt")).refuses("--text");
}

#[test]
fn an_empty_filter_takes_a_programs_bytes_as_they_are_and_trims_the_commands_lines() {
    let sandbox = Sandbox::with_filter("-n 1000 -e 1e-8", "");
    let mut filter = sandbox.filter();
    filter.insert([10, 1, 2, 3]).unwrap();
    assert!(![[9, 1, 2, 3], [32, 1, 2, 3], [1, 2, 3, 10]].iter().any(|key| filter.contains(key)));
    sandbox.pipe("add f", " tulip \n").exits(0);
    assert!(sandbox.answers(&["tulip", "\ttulip"], &[]).filter().contains("tulip"));
    assert!(Sandbox::with_filter("", "tulip").filter().contains("tulip\n"));
}
