//! `add` and `remove`.

mod kinds;

use cuckoo_std::{GrowableFilter, buckets_for};

use crate::sandbox::{Sandbox, list};

#[test]
fn overlapping_feeds_store_each_key_once() {
    let sandbox = Sandbox::with_filter("", list(0..1000));
    sandbox.pipe("add f", list(500..1500)).exits(0).says("added 500 keys").prints("");
    let before = sandbox.snapshot();
    sandbox.pipe("add f", list(0..1500)).exits(0).says("added 0 keys");
    assert!(sandbox.snapshot() == before);
    assert_eq!(sandbox.filter().len(), 1500);
}

#[test]
fn false_positives_are_added_and_are_never_removed() {
    let sandbox = Sandbox::with_filter("--bits 8", list(0..1000));
    let lookalikes = sandbox.pipe("check f", list(1000..5000)).exits(0).out;
    let before = sandbox.snapshot();
    sandbox.pipe("remove f", &lookalikes).exits(1).says("removed 0 keys");
    assert!(sandbox.snapshot() == before);

    sandbox.pipe("add f", &lookalikes).exits(0);
    sandbox.pipe("remove f", list(0..1000)).exits(0);
    sandbox.pipe("check f", &lookalikes).prints(&lookalikes);
}

#[test]
fn remove_skips_unknown_keys_and_removes_the_rest() {
    let sandbox = Sandbox::with_filter("--bits 32", "tulip\ndaisy\n");
    sandbox.run("remove f -k tulip -k fern").exits(1).says("removed 1 key (1 not there)");
    sandbox.pipe("check f", "tulip\ndaisy\n").prints("daisy\n");
}

#[test]
fn a_full_table_is_rebuilt_at_most_a_quarter_too_large_and_at_its_error_rate() {
    let sandbox = Sandbox::with_filter("--error-rate 0.01% --compact", list(0..10));
    for len in [100, 1000, 30_000] {
        sandbox.pipe("add f", list(0..len)).exits(0).says("rebuilt");
        let filter = sandbox.filter();
        assert!(filter.params().buckets <= buckets_for(len) * 5 / 4 && filter.params().compact);
        assert!(filter.false_positive_rate() <= 0.0001);
        assert_eq!(sandbox.found(list(0..len)), len);
    }
}

#[test]
fn a_fixed_or_bare_filter_is_full_and_unchanged() {
    for options in ["--fixed", "--no-ledger"] {
        let sandbox = Sandbox::with_filter(&format!("--buckets 256 {options}"), list(0..100));
        sandbox.pipe("add f", list(100..200)).exits(0);
        let before = sandbox.snapshot();
        for len in [1024, 100_000] {
            sandbox.pipe("add f", list(200..len)).exits(3).says("FULL");
            assert!(sandbox.snapshot() == before);
        }
    }
}

#[test]
fn without_a_ledger_add_stores_copies_and_remove_needs_force() {
    let sandbox = Sandbox::with_filter("--no-ledger", "tulip\n");
    sandbox.run("add f -k tulip").exits(0).says("no ledger");
    sandbox.run("remove f -k tulip").says("erase").refuses("--force");
    assert_eq!(sandbox.filter().count("tulip"), 2);
    sandbox.run("remove f -k tulip --force").exits(0);
    assert_eq!(sandbox.filter().count("tulip"), 1);
    assert_eq!(sandbox.names(), ["f"]);
}

#[test]
fn a_growable_filter_from_a_program_is_read_and_grows() {
    let sandbox = Sandbox::new();
    let mut growable = GrowableFilter::new(100, 0.001).unwrap();
    growable.insert("tulip").unwrap();
    growable.save(sandbox.path("f")).unwrap();
    sandbox.pipe("add f", list(0..50_000)).exits(0).says("grown");
    assert_eq!(sandbox.found(list(0..50_000) + "tulip"), 50_001);
    assert!(sandbox.run("info f").out.contains("growing"));
    let grown = GrowableFilter::load(sandbox.path("f")).unwrap();
    assert!(grown.load_factor() > 0.45 && grown.false_positive_rate() < 0.001);
}

#[test]
fn a_bad_second_input_changes_nothing() {
    let sandbox = Sandbox::with_filter("", list(0..10));
    sandbox.write("good", list(5..20));
    sandbox.write("bad", "\0");
    let before = sandbox.snapshot();
    for command in ["add f", "remove f", "build -o f"] {
        for second in ["missing", "bad", "."] {
            sandbox.run(&format!("{command} good {second}")).refuses(&format!("{second}:"));
            assert!(sandbox.snapshot() == before);
        }
    }
}
