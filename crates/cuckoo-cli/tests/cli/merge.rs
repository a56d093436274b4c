use crate::sandbox::{Sandbox, list};

#[test]
fn the_union_is_the_filter_of_all_the_keys_at_the_lowest_error_rate() {
    let sandbox = Sandbox::with_filter("-e 1e-5", list(0..3000));
    sandbox.pipe("build -o a --seed 1 --fixed", list(0..2000)).exits(0);
    sandbox.pipe("build -o b --seed 1 -e 1e-5", list(1000..2500)).exits(0);
    sandbox.pipe("build -o c --seed 1 -n 1e5", list(2400..3000)).exits(0);
    sandbox.run("merge -o out a b c").exits(0).says("3,000 keys");
    assert!(sandbox.read("out") == sandbox.read("f"));
    assert!(sandbox.read("out.ledger") == sandbox.read("f.ledger"));
}

#[test]
fn the_output_may_be_an_input_and_a_fixed_one_keeps_its_size() {
    let sandbox = Sandbox::with_filter("--buckets 100 --fixed", list(0..100));
    sandbox.pipe("build -o small --seed 1", list(50..200)).exits(0);
    sandbox.pipe("build -o large --seed 1", list(0..1000)).exits(0);
    sandbox.run("merge -o f small f").exits(0);
    sandbox.run("merge -o f large f").exits(3).says("FULL");
    assert_eq!((sandbox.filter().len(), sandbox.filter().params().buckets), (200, 100));
}

#[test]
fn what_differs_is_named() {
    let sandbox = Sandbox::with_filter("", "tulip");
    for (options, error) in [
        ("--seed 2", "the seed differs"),
        ("--seed 1 --hasher siphash", "the hasher differs"),
        ("--seed 1 --ignore-case", "the key mode differs"),
        ("--seed 1 --no-ledger", "g has no ledger"),
    ] {
        sandbox.run(&format!("build -o g -k daisy {options}")).exits(0);
        sandbox.run("merge -o out f g").refuses(error);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_fixed_filter_that_is_full_to_the_brim_merges_with_itself() {
    let sandbox = Sandbox::with_filter("--buckets 500 --fixed", list(0..1900));
    // Inserts one by one reach a load at which a new table of the same keys may not come out.
    for key in 1900..2000 {
        sandbox.run(&format!("add f -k key-{key}"));
    }
    let before = sandbox.snapshot();
    sandbox.run("merge -o f f f").exits(0);
    assert!(sandbox.snapshot() == before);
}

#[test]
#[cfg(unix)]
fn more_filters_merge_than_a_process_can_have_open() {
    let sandbox = Sandbox::new();
    for n in 0..150 {
        sandbox.pipe(&format!("build -o {n}.cf --seed 1"), list(n..n + 3)).exits(0);
    }
    sandbox.shell("ulimit -n 128; $CUCKOO merge -o f *.cf").exits(0).says("152 keys");
    assert_eq!(sandbox.found(list(0..152)), 152);
}
