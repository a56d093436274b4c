//! `sync` makes a filter hold exactly today's list.

use crate::sandbox::{Sandbox, list};

#[test]
fn the_filter_holds_the_new_list_and_keeps_its_options() {
    let sandbox = Sandbox::with_filter("-i -e 1e-8 --hasher siphash --compact", list(0..1000));
    let params = sandbox.filter().params();
    let today = list(300..1200).to_uppercase();
    sandbox.pipe("sync f", &today).exits(0).says("added 200 keys and removed 300").prints("");
    sandbox.pipe("check f", list(0..2000)).prints(&list(300..1200));
    assert_eq!(sandbox.filter().params(), params);

    let before = sandbox.snapshot();
    sandbox.pipe("sync f", &today).exits(0).says("added 0 keys and removed 0");
    assert!(sandbox.snapshot() == before);
}

#[test]
fn a_list_that_keeps_its_size_keeps_its_table() {
    let sandbox = Sandbox::with_filter("", list(0..50_000));
    for day in 1..=20 {
        let (before, today) = (sandbox.read("f"), list(day * 150..50_000 + day * 150));
        sandbox.pipe("sync f", &today).exits(0).says("added 150 keys and removed 150");
        let after = sandbox.read("f");
        let changed = before.iter().zip(&after).filter(|(old, new)| old != new).count();
        assert!(after.len() == before.len() && changed < after.len() / 10, "{changed} bytes");
        assert_eq!(sandbox.found(today), 50_000);
    }
}

#[test]
fn a_table_that_was_built_fuller_than_usual_is_kept_too() {
    let sandbox = Sandbox::with_filter("--buckets 100", list(0..360));
    sandbox.pipe("sync f", list(5..365)).exits(0);
    assert_eq!((sandbox.filter().params().buckets, sandbox.found(list(5..365))), (100, 360));
}

#[test]
fn dropping_more_than_half_takes_force() {
    let sandbox = Sandbox::with_filter("", list(0..100));
    let before = sandbox.snapshot();
    for (today, dropped) in [(list(0..49), 51), (list(100..200), 100), (String::new(), 100)] {
        let words = format!("would drop {dropped} of its 100 keys");
        sandbox.pipe("sync f", today).says("--force").refuses(&words);
        assert!(sandbox.snapshot() == before);
    }
    sandbox.pipe("sync f", list(0..50)).exits(0);
    sandbox.pipe("sync f --force", "").exits(0).says("removed 50; now 0 keys");
}

#[test]
fn a_longer_list_is_rebuilt_or_is_full_with_nothing_removed() {
    let sandbox = Sandbox::with_filter("", list(0..100));
    sandbox.pipe("sync f", list(10..1000)).exits(0).says("rebuilt");
    assert_eq!((sandbox.found(list(10..1000)), sandbox.filter().len()), (990, 990));

    let sandbox = Sandbox::with_filter("--fixed", list(0..100));
    let before = sandbox.snapshot();
    sandbox.pipe("sync f", list(10..1000)).exits(3).says("FULL");
    assert!(sandbox.snapshot() == before);
}

#[test]
fn it_takes_a_ledger() {
    let sandbox = Sandbox::with_filter("--no-ledger", list(0..100));
    sandbox.pipe("sync f --force", list(0..101)).refuses("f has no ledger");
}
