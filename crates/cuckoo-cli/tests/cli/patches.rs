//! `diff` and `patch`, and `check` on a file that is too large to read for a few keys.

use std::fs;

use crate::sandbox::{Sandbox, list};

/// With `old`, a copy of it named `shipped`, the updated `f`, and the patch `p` between them.
fn with_patch(options: &str, keys: usize, changed: usize) -> Sandbox {
    let sandbox = Sandbox::with_filter(options, list(0..keys));
    for copy in ["old", "shipped"] {
        fs::copy(sandbox.path("f"), sandbox.path(copy)).unwrap();
    }
    sandbox.pipe("sync f", list(changed..keys + changed)).exits(0);
    let diff = sandbox.run("diff old f -o p").exits(0);
    assert!(!diff.err.contains("large"), "{}", diff.err);
    sandbox
}

/// A table of over 4 MiB.
const LARGE: &str = "--capacity 3M";

#[test]
fn a_patch_makes_the_new_file_byte_for_byte_and_can_be_applied_twice() {
    for options in ["", "--compact", LARGE, "--capacity 3M --format 1"] {
        let sandbox = with_patch(options, 20_000, 20);
        sandbox.run("patch shipped p").exits(0).says("shipped: patched");
        assert!(sandbox.read("shipped") == sandbox.read("f"), "{options}");
        let before = sandbox.snapshot();
        sandbox.pipe("patch shipped -", sandbox.read("p")).exits(0).says("already");
        assert!(sandbox.snapshot() == before);
    }
}

#[test]
fn replacing_150_of_50_000_cards_takes_under_1500_bytes() {
    let sandbox = with_patch("--bits 16 --capacity 55000", 50_000, 150);
    assert!(sandbox.read("p").len() <= 1500, "{}", sandbox.read("p").len());
}

#[test]
fn daily_syncs_of_a_full_table_keep_their_patches_small() {
    let sandbox = with_patch("", 50_000, 100);
    for day in 2..12 {
        sandbox.run("patch shipped p").exits(0);
        sandbox.pipe("sync f", list(day * 100..50_000 + day * 100)).exits(0);
        let patch = sandbox.run("diff shipped f -o -").exits(0).bytes;
        assert!(patch.len() < sandbox.read("f").len() / 20, "day {day}: {}", patch.len());
        sandbox.write("p", patch);
    }
}

#[test]
fn a_patch_that_is_wrong_in_any_way_changes_nothing() {
    let sandbox = with_patch("", 20_000, 20);
    sandbox.pipe("build -o other --no-ledger", list(0..100)).exits(0);
    let (patch, mut rotten) = (sandbox.read("p"), sandbox.read("old"));
    let mut damaged = patch.clone();
    damaged[120] ^= 8;
    sandbox.write("damaged", damaged);
    sandbox.write("cut", &patch[..patch.len() - 1]);
    sandbox.write("two", patch.repeat(2));
    sandbox.write("empty", "");
    rotten[1000..1100].fill(0);
    sandbox.write("rotten", rotten);

    let before = sandbox.snapshot();
    for (args, words) in [
        ("other p", "p: was not made from this version of other"),
        ("shipped damaged", "damaged: damaged"),
        ("shipped cut", "cut: truncated"),
        ("shipped empty", "empty: truncated"),
        ("shipped two", "two: damaged"),
        ("shipped old", "old: not a patch"),
        ("shipped missing", "missing: "),
        ("p shipped", "p: not a cuckoo filter"),
        ("rotten p", "rotten: damaged"),
        ("f p", "f: has a ledger"),
    ] {
        sandbox.run(&format!("patch {args}")).refuses(words);
        assert!(sandbox.snapshot() == before, "{args}");
    }
}

#[test]
fn a_damaged_filter_does_not_pass_as_patched_already() {
    let sandbox = with_patch("", 20_000, 20);
    let mut new = sandbox.read("f");
    new[1000] ^= 1;
    sandbox.write("shipped", new);
    sandbox.run("patch shipped p").refuses("shipped: damaged");
}

#[test]
fn diff_says_why_a_patch_is_large_and_it_still_applies() {
    for (options, first_key, why) in [
        ("--seed 2", 0, "another seed"),
        ("--seed 1 --capacity 3M", 0, "another bucket count"),
        ("--seed 1", 10_000, "many of its keys changed"),
    ] {
        let sandbox = Sandbox::with_filter("--no-ledger", list(0..20_000));
        let keys = list(first_key..first_key + 20_000);
        sandbox.pipe(&format!("build -o new {options}"), keys).exits(0);
        sandbox.run("diff f new -o p").exits(0).says(why);
        assert!(sandbox.read("p").len() <= sandbox.read("new").len() + 36);
        sandbox.run("patch f p").exits(0);
        assert!(sandbox.read("f") == sandbox.read("new"));
    }
}

#[test]
fn a_patch_adds_or_drops_page_checksums_where_nothing_else_differs() {
    let sandbox = Sandbox::with_filter("--raw --capacity 3M --no-ledger", list(0..100));
    let with = sandbox.read("f");
    let without = with[..sandbox.filter().params().image_len().unwrap()].to_vec();
    for (old, new) in [(&with, &without), (&without, &with)] {
        sandbox.write("f", old);
        sandbox.write("new", new);
        sandbox.run("diff f new -o p").exits(0);
        sandbox.run("patch f p").exits(0).says("patched");
        assert!(sandbox.read("f") == *new && old != new);
    }
}

#[test]
fn diff_overwrites_only_a_patch() {
    let sandbox = with_patch("", 1000, 1);
    sandbox.run("diff f old -o p").exits(0);
    let before = sandbox.snapshot();
    for output in ["f", "old", "f.ledger", "."] {
        sandbox.run(&format!("diff old f -o {output}")).refuses("not a patch");
    }
    sandbox.run("diff old p -o q").refuses("p: not a cuckoo filter");
    assert!(sandbox.snapshot() == before);
}

#[cfg(unix)]
#[test]
fn a_patch_is_as_private_as_its_filter_and_diff_reads_pipes() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = with_patch(LARGE, 1000, 1);
    sandbox.shell("chmod 600 f && $CUCKOO diff old f -o private").exits(0);
    assert_eq!(fs::metadata(sandbox.path("private")).unwrap().permissions().mode() & 0o777, 0o600);
    sandbox.shell("cat f | $CUCKOO diff old /dev/stdin -o piped").exits(0);
    assert_eq!(sandbox.read("piped"), sandbox.read("p"));
}

#[test]
fn check_reads_the_pages_of_a_few_keys_and_never_answers_from_a_damaged_one() {
    let sandbox = Sandbox::with_filter(LARGE, list(0..20_000));
    let (good, spot) = (sandbox.read("f"), sandbox.filter().locate("key-7"));
    let offset_of = |bucket: u32| 64 + bucket as usize * 13 / 2;
    let with_damage_at = |offset: usize| {
        let mut bad = good.clone();
        bad[offset] ^= 1;
        sandbox.write("f", bad);
        sandbox.run("info f").refuses("f: damaged");
    };

    for bucket in [spot.first, spot.second] {
        with_damage_at(offset_of(bucket));
        sandbox.run("check f -k key-7").refuses("f: damaged");
    }
    let is_far =
        |&at: &usize| [spot.first, spot.second].iter().all(|&b| offset_of(b).abs_diff(at) > 9000);
    with_damage_at([100_000, 200_000, 300_000].into_iter().find(is_far).unwrap());
    sandbox.run("check f -k key-7").exits(0).prints("key-7\n");
    sandbox.pipe("check -c f", "key-7\n".repeat(1000)).refuses("f: damaged");
    with_damage_at(good.len() - 1);
}

#[test]
fn a_large_file_without_page_checksums_is_checked_whole_and_stays_without() {
    let sandbox = Sandbox::with_filter("--raw --capacity 3M --format 1", list(0..10));
    sandbox.run("add f -k tulip").exits(0);
    let mut file = sandbox.read("f");
    assert_eq!(sandbox.filter().params().image_len(), Ok(file.len()));
    file[100_000] ^= 1;
    sandbox.write("f", file);
    sandbox.run("check f -k tulip").refuses("f: damaged");
}

#[test]
fn domains_and_ranges_are_found_through_pages() {
    for (entries, listed, unlisted) in [
        ("||example.com^\n||ads.example.net^\n", "a.b.example.com", "example.net"),
        ("10.0.0.0/8\n192.0.2.0/28\n", "10.9.8.7", "192.0.2.16"),
    ] {
        let sandbox = Sandbox::with_filter("--capacity 20M", entries);
        let check = sandbox.run(&format!("check f -k {listed} -k {unlisted}"));
        check.exits(0).prints(&format!("{listed}\n"));
    }
}
