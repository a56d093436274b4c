//! Updates of domains, addresses and digests.

use crate::sandbox::Sandbox;

/// Single addresses, which take one probe.
fn addresses() -> String {
    (0..2000).map(|n| format!("10.0.{}.{}\n", n / 250, n % 250)).collect()
}

/// A range of each length from /17 to /31, each of which adds a probe.
fn ranges() -> String {
    (17..32).map(|len| format!("172.{len}.0.0/{len}\n")).collect()
}

/// The share of a million other addresses that `f` answers MAYBE for.
fn measured_rate(sandbox: &Sandbox) -> f64 {
    let address = |n: u32| format!("{}\n", std::net::Ipv4Addr::from((11 << 24) + n * 2699));
    sandbox.found((0..1_000_000).map(address).collect::<String>()) as f64 / 1e6
}

#[test]
fn more_probes_widen_the_fingerprints_so_that_a_query_keeps_its_rate() {
    for (command, input) in [
        ("add f", ranges()),
        ("sync f", addresses() + &ranges()),
        ("merge -o f f g", String::new()),
    ] {
        let sandbox = Sandbox::with_filter("--ips -e 0.002 -n 2100", addresses());
        sandbox.pipe("build -o g --ips --seed 1 --bits 8", ranges()).exits(0);
        let bits = sandbox.filter().params().bits;
        sandbox.pipe(command, input).exits(0).says("2,015 keys");
        assert_eq!(sandbox.filter().params().bits, bits + 4, "{command}");
        sandbox.answers(&["10.0.3.7", "172.17.100.1", "172.31.0.1"], &["172.31.0.2"]);
        assert_eq!(sandbox.found(addresses()), 2000);
        assert!(measured_rate(&sandbox) <= 0.0025, "{command}");
    }
}

#[test]
fn ranges_that_come_and_go_widen_the_fingerprints_only_once() {
    let sandbox = Sandbox::with_filter("--ips -n 2100", addresses());
    sandbox.pipe("sync f", addresses() + &ranges()).exits(0).says("to keep its error rate");
    let wide = sandbox.filter();
    for _ in 0..3 {
        sandbox.pipe("sync f", addresses()).exits(0).says("removed 15");
        assert!(sandbox.filter().false_positive_rate() < wide.false_positive_rate() / 10.0);
        sandbox.pipe("sync f", addresses() + &ranges()).exits(0).says("added 15 keys");
        assert_eq!(sandbox.filter().params(), wide.params());
    }
}

#[test]
fn a_filter_that_cannot_widen_reports_its_new_rate() {
    for options in ["--fixed -e 0.002", "--no-ledger -e 0.002", "--bits 12"] {
        let sandbox = Sandbox::with_filter(&format!("--ips -n 2100 {options}"), addresses());
        sandbox.pipe("add f", ranges()).exits(0).says("up to 16 probes").says("error rate 2.");
        assert_eq!(sandbox.filter().params().bits, 12);
        assert_eq!(sandbox.found("172.17.100.1\n172.24.0.9\n"), 2);
    }
}

#[test]
fn a_rate_that_no_width_can_keep_is_refused() {
    let sandbox = Sandbox::with_filter("--ips -e 4e-9", addresses());
    let before = sandbox.snapshot();
    sandbox.pipe("add f", ranges()).refuses("too many probes");
    assert!(sandbox.snapshot() == before);
}

#[test]
fn a_broad_entry_counts_once_and_takes_no_other_with_it() {
    let sandbox = Sandbox::with_filter("--domains -e 1e-8", "ads.example\n*.ads.example\n");
    sandbox.pipe("add f", "*.example\n||zip^\n").exits(0).says("added 2 keys").says("now 4 keys");
    sandbox.answers(&["any.example", "files.zip"], &["example.org"]);
    sandbox.pipe("remove f", "*.example\n").exits(0).says("removed 1 key ");
    sandbox.answers(&["ads.example", "x.ads.example"], &["any.example"]);
    let today = "ads.example\n||zip^\n||a.b.c.example^\n";
    sandbox.pipe("sync f", today).exits(0).says("added 1 key and removed 1; now 3 keys");
    sandbox.answers(&["ads.example", "files.zip", "x.a.b.c.example"], &["x.ads.example"]);
}

#[test]
fn digests_of_two_lengths_merge_into_plain_hex() {
    let (short, long) = ("ab".repeat(20), "cd".repeat(32));
    let sandbox = Sandbox::with_filter("--hex -e 1e-8", &short);
    sandbox.run(&format!("build -o g --seed 1 --hex -k {long}")).exits(0);
    sandbox.run("merge -o f f g").exits(0);
    sandbox.answers(&[&short, &long], &["ab"]);
}

#[test]
fn filters_of_two_kinds_do_not_merge() {
    let sandbox = Sandbox::with_filter("--domains", "ads.example");
    for options in ["--text -k a.example", "--ips -k ::1", "--subdomains --domains -k a.example"] {
        sandbox.run(&format!("build -o g --seed 1 {options}")).exits(0);
        sandbox.run("merge -o f f g").refuses("the key mode differs");
    }
}
