use cuckoo_std::{CuckooFilter, Fp16, HasherId, Murmur3};

use crate::sandbox::{Sandbox, list};

#[test]
fn the_sample_list_blocks_two_of_the_sample_visits() {
    let sandbox = Sandbox::with_filter("", include_str!("../../samples/blocklist.txt"));
    let visits = include_str!("../../samples/visits.txt");
    sandbox.pipe("check f", visits).exits(0).prints("tracker.example.com\nphish.example\n");
}

#[test]
fn a_million_keys_take_at_most_13_6_bits_each_and_12_6_if_compact() {
    let (keys, others) = (list(0..1_000_000), list(1_000_000..2_000_000));
    for (options, bits) in [("", 13.6), ("--compact", 12.6)] {
        let sandbox = Sandbox::with_filter(options, &keys);
        assert!(sandbox.read("f").len() as f64 * 8.0 <= bits * 1e6);
        assert_eq!(sandbox.found(&keys), 1_000_000);
        assert!((800..1050).contains(&sandbox.found(&others)));
    }
}

#[test]
fn order_and_repeats_do_not_change_the_bytes() {
    let once = Sandbox::with_filter("", list(0..100_000));
    let repeated = list((0..100_000).rev()).repeat(6) + &"key-7\n".repeat(500_000);
    assert!(Sandbox::with_filter("", repeated).snapshot() == once.snapshot());
    assert_eq!(once.filter().len(), 100_000);
}

#[test]
fn the_seed_is_random_unless_given() {
    let sandbox = Sandbox::new();
    let seeds = [(); 2].map(|()| {
        sandbox.run("build -o f -k tulip").exits(0).prints("");
        sandbox.filter().params().seed
    });
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn files_arguments_and_standard_input_add_up() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "one\ntwo");
    sandbox.write("b", "three");
    sandbox.pipe("build -o f a - b -k five", "four").exits(0).says("5 keys");
    assert_eq!(sandbox.found("one\ntwo\nthree\nfour\nfive"), 5);
}

#[test]
fn an_empty_input_needs_a_size() {
    let sandbox = Sandbox::new();
    sandbox.pipe("build -o f", "\n \n").refuses("no keys");
    assert!(sandbox.names().is_empty());
    sandbox.run("build -o f --capacity 1e4").exits(0);
    let buckets = sandbox.filter().params().buckets;
    sandbox.pipe("add f", list(0..10_000)).exits(0);
    assert_eq!(sandbox.filter().params().buckets, buckets);
}

#[test]
fn a_capacity_is_outgrown_but_buckets_and_fixed_sizes_are_not() {
    let (sandbox, keys) = (Sandbox::new(), list(0..1000));
    sandbox.pipe("build -o f --buckets 100", &keys).exits(3).says("FULL");
    sandbox.pipe("build -o f --capacity 100 --fixed", &keys).exits(3).says("FULL");
    assert!(sandbox.names().is_empty());
    sandbox.pipe("build -o f --capacity 100", &keys).exits(0).says("--capacity");
    assert_eq!(sandbox.found(&keys), 1000);
}

#[test]
fn firmware_restores_a_hex_filter_and_finds_the_raw_bytes() {
    let options = "--hex --hasher murmur3 --bits 16 --buckets 64 --fixed --no-ledger";
    let sandbox = Sandbox::with_filter(options, "00:1B:44:11:3A:B7\n");
    assert_eq!(sandbox.names(), ["f"]);
    let mut device = CuckooFilter::<64, Fp16, Murmur3>::new();
    device.restore(&sandbox.read("f")).unwrap();
    assert!(device.contains([0x00, 0x1b, 0x44, 0x11, 0x3a, 0xb7]));
}

#[test]
fn programs_get_the_answers_of_the_command_with_every_hasher() {
    for hasher in [HasherId::Xxh3, HasherId::Murmur3, HasherId::SipHash] {
        let options = format!("--hasher {hasher} --ignore-case --bits 32");
        let filter = Sandbox::with_filter(&options, "Example.COM\n").filter();
        assert_eq!(filter.params().hasher, hasher);
        assert!(filter.contains(" eXample.com\t") && !filter.contains("example.org"));
    }
}

#[test]
fn a_rate_that_the_hasher_cannot_meet_for_so_many_keys_is_refused() {
    let sandbox = Sandbox::new();
    for command in ["build -o f", "plan"] {
        sandbox.run(&format!("{command} -n 100M -e 1e-8 --hasher murmur3")).refuses("use xxh3");
    }
    assert!(sandbox.run("plan -n 100M -e 1e-8").exits(0).out.contains("Fp32, Xxh3>"));
    // Without a capacity, only the input tells how many there are.
    sandbox.pipe("build -o f -e 1.8e-9 --hasher murmur3", list(0..10)).exits(0);
    sandbox.pipe("build -o f -e 1.8e-9 --hasher murmur3", list(0..200_000)).refuses("use xxh3");
}
