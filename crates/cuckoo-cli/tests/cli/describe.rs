//! `info`, `plan`, and the command's own documentation.

use crate::sandbox::{Sandbox, list};

fn row<'a>(text: &'a str, label: &str) -> &'a str {
    text.lines().rev().find_map(|line| line.strip_prefix(label)).unwrap().trim()
}

#[test]
fn info_describes_the_filter_in_words_and_in_json() {
    let sandbox = Sandbox::with_filter("--buckets 500 --bits 16 --ignore-case", list(0..1000));
    let text = sandbox.run("info f").exits(0).out;
    let rows = ["keys", "load", "bits per key", "key mode"].map(|label| row(&text, label));
    assert_eq!(rows, ["1,000", "50.0%", "32.51", "ignore-case"]);

    let json: serde_json::Value = serde_json::from_str(&sandbox.run("info f --json").out).unwrap();
    assert!(json["items"] == 1000 && json["load"] == 0.5 && json["seed"] == "0x1");
    let held = |n: usize| n as u64 * json["occupancy"][n].as_u64().unwrap();
    assert_eq!((0..=4).map(held).sum::<u64>(), 1000);

    let room = json["room"].as_u64().unwrap() as usize;
    sandbox.pipe("add f", list(1000..1000 + room)).exits(0);
    assert_eq!(sandbox.filter().params().buckets, 500);
    sandbox.run("add f -k another").says("rebuilt");
}

#[test]
fn info_reads_a_pipe_and_describes_each_kind() {
    for (options, list, words) in [
        ("--subdomains", "a.example", "domains with their subdomains, up to 2 probes a query"),
        ("", "192.0.2.0/24\n192.0.2.0/25", "ips, up to 3 probes a query"),
        ("--hex", &"ab".repeat(20), "hex of 20 bytes"),
    ] {
        let sandbox = Sandbox::with_filter(options, list);
        assert_eq!(row(&sandbox.pipe("info -", sandbox.read("f")).exits(0).out, "key mode"), words);
        #[cfg(unix)]
        sandbox.shell("cat f | $CUCKOO info /dev/stdin").exits(0);
    }
}

#[test]
fn an_empty_filter_is_valid_json_and_a_siphash_seed_is_secret() {
    let sandbox = Sandbox::with_filter("--capacity 10 --hasher siphash", "");
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("info f --json").out).unwrap();
    assert!(json["bits_per_key"].is_null() && json["seed"].is_null());
    assert_eq!(row(&sandbox.run("info f --show-seed").out, "seed"), "0x1");
}

#[test]
fn a_plan_gives_the_size_that_build_makes() {
    let sandbox = Sandbox::with_filter("-e 0.01%", list(0..10_000));
    let plan = sandbox.run("plan --capacity 10k --error-rate 0.01%").exits(0).out;
    assert!(plan.replace(',', "").contains(&format!("({} bytes", sandbox.read("f").len())));
    assert!(plan.contains("Bloom filter"));
}

#[test]
fn the_declarations_of_a_plan_match_each_other_and_the_memory() {
    for (options, layout) in [("-e 1%", "Fp12"), ("-n 3000", "Fp16"), ("--compact", "Compact13")] {
        let sandbox = Sandbox::new();
        let plan = sandbox.run(&format!("plan --memory 8KiB {options}")).exits(0).out;
        let build = row(&plan, "build").replace("cuckoo ", "").replace("FILTER", "f");
        let capacity = row(&plan, "capacity").replace([',', ' '], "").replace("keys", "");
        sandbox.write("KEYS", list(0..capacity.parse().unwrap()));
        sandbox.run(&build).exits(0);

        let (params, len) = (sandbox.filter().params(), sandbox.read("f").len());
        assert!(len <= 8192);
        let (buckets, bits) = (params.buckets, (len - 64) * 2 / params.buckets);
        assert_eq!(row(&plan, "Rust"), format!("CuckooFilter<{buckets}, {layout}, Murmur3>"));
        assert!(row(&plan, "C ").contains(&format!("CUCKOO_BUFFER_SIZE({buckets}, {bits})")));
    }
}

#[test]
fn an_impossible_plan_is_refused() {
    Sandbox::new().run("plan --memory 1KiB --capacity 1M").refuses("do not fit");
    Sandbox::new().run("plan --memory 10").refuses("no filter");
    Sandbox::new().run("plan --memory 1MB --capacity 10 -e 1%").refuses("two of them");
}

#[test]
fn every_command_has_examples_completions_and_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.run("man -o .").exits(0);
    assert!(sandbox.run("man").out.contains(".TH cuckoo 1"));
    let completions = sandbox.run("completions bash").out;
    for name in ["build", "check", "add", "remove", "merge", "info", "plan", "repl"] {
        assert!(sandbox.run(&format!("{name} --help")).out.contains("Examples:"));
        assert!(completions.contains(name) && sandbox.path(&format!("cuckoo-{name}.1")).exists());
    }
}
