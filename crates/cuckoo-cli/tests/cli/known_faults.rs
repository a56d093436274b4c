//! Kinds of fault that other filters have shipped.

use cuckoo_std::{Header, Params};

use crate::sandbox::{Sandbox, list};

fn commands(verb: &str, numbers: impl IntoIterator<Item = usize>) -> String {
    list(numbers).replace("key-", &format!("{verb} key-"))
}

/// Overfills a classic table, and returns the commands and the keys that it accepted.
fn overfill(buckets: usize, keys: usize) -> (String, Vec<usize>) {
    let script = format!("INIT {buckets}\n{}", commands("ADD", 0..keys));
    let answers = Sandbox::new().pipe("repl", &script).exits(0).out;
    let accepted = answers.lines().skip(1).enumerate().filter(|&(_, answer)| answer == "OK");
    (script, accepted.map(|(key, _)| key).collect())
}

#[test]
fn an_overfilled_table_keeps_every_accepted_key_and_empties_again() {
    for (buckets, keys) in [(1, 20), (2, 20), (256, 2000)] {
        let (script, accepted) = overfill(buckets, keys);
        assert!((buckets * 3..=buckets * 4).contains(&accepted.len()));
        let then = commands("CHECK", accepted.clone()) + &commands("REMOVE", accepted.clone());
        let out = Sandbox::new().pipe("repl", script + &then + "DUMP").out;
        let empty: String =
            (0..buckets).map(|i| format!("bucket {i}:{}\n", "   .".repeat(4))).collect();
        let answers = "MAYBE\n".repeat(accepted.len()) + &"OK\n".repeat(accepted.len());
        assert!(out.ends_with(&(answers + &empty)));
    }
}

#[test]
fn a_fixed_filter_carries_on_after_full_and_empties_again() {
    for buckets in [2, 16] {
        let sandbox = Sandbox::with_filter(&format!("--buckets {buckets} --fixed"), "");
        let mut accepted = Vec::new();
        for key in 0..buckets * 6 {
            let before = sandbox.snapshot();
            match sandbox.pipe("add f", list([key])).status {
                Some(0) => accepted.push(key),
                status => assert!(status == Some(3) && sandbox.snapshot() == before),
            }
        }
        assert_eq!(sandbox.found(list(accepted.clone())), accepted.len());
        sandbox.pipe("remove f", list(accepted)).exits(0);
        assert!(sandbox.filter().table().iter().all(|&byte| byte == 0));
    }
}

#[test]
fn removing_one_of_two_keys_with_one_fingerprint_leaves_the_other() {
    let sandbox = Sandbox::with_filter("--buckets 2 --bits 8 --fixed", "tulip");
    let lookalikes = sandbox.pipe("check f", list(0..5000)).out;
    let twin = lookalikes.lines().next().unwrap();
    sandbox.pipe("add f", twin).says("added 1 key ");
    sandbox.run("remove f -k tulip").exits(0);
    assert_eq!(sandbox.found(twin), 1);
}

#[test]
fn growing_a_thousandfold_and_removing_half_loses_none_of_the_rest() {
    let sandbox = Sandbox::with_filter("--capacity 1000", "");
    for keys in [0..1000, 1000..30_000, 30_000..1_000_000] {
        sandbox.pipe("add f", list(keys)).exits(0);
    }
    sandbox.pipe("remove f", list((0..1_000_000).step_by(2))).exits(0);
    assert_eq!(sandbox.found(list((1..1_000_000).step_by(2))), 500_000);
}

#[test]
fn any_bucket_count_works_or_is_refused() {
    Sandbox::new().run("build -o f --buckets 3").refuses("even");
    Sandbox::new().run("build -o f --buckets 0").refuses("not 0");
    for buckets in [100, 1000] {
        let keys = list(0..buckets * 37 / 10);
        let sandbox = Sandbox::with_filter(&format!("--buckets {buckets}"), &keys);
        sandbox.pipe("remove f", keys).exits(0).says("now 0 keys");
    }
}

#[test]
fn keys_with_a_pattern_get_the_load_and_error_rate_of_random_ones() {
    type Spell = fn(u32) -> String;
    let patterns: [(&str, Spell); 4] = [
        ("", |n| format!("{n}\n")),
        ("--hex", |n| format!("{n:08x}\n")),
        ("--hasher murmur3", |n| format!("{}\n", std::net::Ipv4Addr::from(0x0a00_0000 + n))),
        ("--ignore-case", |n| format!("{}{n}\n", "https://example.com/".repeat(8))),
    ];
    for (options, spell) in patterns {
        for len in [1000, 50_000] {
            let keys: String = (0..len).map(spell).collect();
            let sandbox = Sandbox::with_filter(&format!("--bits 8 {options}"), keys);
            let filter = sandbox.filter();
            assert_eq!(filter.params().buckets, cuckoo_std::buckets_for(len as usize));
            let found = sandbox.found((len..len + 50_000).map(spell).collect::<String>());
            assert!((found as f64 / 50_000.0 / filter.false_positive_rate() - 1.0).abs() < 0.12);
        }
    }
}

#[test]
fn every_width_keeps_its_keys_at_full_load_and_no_other_width_is_taken() {
    let keys = list(0..3000);
    for bits in 8..=32 {
        for layout in ["", "--compact"] {
            let sandbox = Sandbox::with_filter(&format!("--bits {bits} {layout}"), &keys);
            assert_eq!(sandbox.found(&keys), 3000);
        }
    }
    for bits in [0, 7, 33] {
        Sandbox::new().run(&format!("build -o f -k a --bits {bits}")).refuses("8..=32");
    }
}

#[test]
fn the_ninth_copy_is_refused_by_name_and_nothing_grows() {
    let sandbox = Sandbox::new();
    cuckoo_std::GrowableFilter::new(1000, 0.001).unwrap().save(sandbox.path("f")).unwrap();
    let size = sandbox.read("f").len();
    for _ in 0..8 {
        sandbox.run("add f -k tulip").exits(0);
    }
    sandbox.run("add f -k tulip").exits(3).says("copies");
    sandbox.run("add f -k daisy").exits(0);
    assert_eq!(sandbox.read("f").len(), size);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_header_that_claims_a_huge_table_is_an_error_and_no_allocation() {
    let sandbox = Sandbox::with_filter("--no-ledger", "tulip");
    let mut header = Header::parse(&sandbox.read("f")).unwrap();
    header.params = Params::new(1 << 31, 32);
    sandbox.write("f", header.to_bytes());
    sandbox.run("check f -k tulip").refuses("truncated");
}

#[test]
fn a_filter_with_a_hasher_that_the_command_lacks_is_an_error() {
    let sandbox = Sandbox::with_filter("--no-ledger", "tulip");
    let mut image = sandbox.read("f");
    let mut header = Header::parse(&image).unwrap();
    header.params.hasher = cuckoo_std::HasherId::Custom(1);
    image[..64].copy_from_slice(&header.to_bytes());
    sandbox.write("f", image);
    sandbox.run("check f -k tulip").refuses("hasher");
    sandbox.run("add f -k tulip").refuses("hasher");
}

#[test]
fn a_capacity_near_a_power_of_two_fits_with_every_seed() {
    let sandbox = Sandbox::new();
    for len in [63, 64, 65, 1023, 1024, 1025] {
        for seed in 0..10 {
            let build = format!("build -o f --no-ledger --fixed -n {len} --seed {seed}");
            sandbox.pipe(&build, list(0..len)).exits(0);
        }
    }
}

#[test]
fn impossible_sizes_and_error_rates_are_refused() {
    for command in ["build -o f -k a", "plan -n 10"] {
        for rate in ["0", "1", "NaN", "1e-300", "inf", "100%"] {
            Sandbox::new().run(&format!("{command} -e {rate}")).refuses("error rate");
        }
    }
    for size in ["-n 18446744073709551615", "-n 1e30", "-n 9G"] {
        Sandbox::new().run(&format!("build -o f {size}")).refuses("too large");
        Sandbox::new().run(&format!("plan {size}")).refuses("too large");
    }
    Sandbox::new().run("build -o f --buckets 4294967298").refuses("too large");
}
