//! A damaged file gives an error, and never an answer.

use crate::sandbox::{Sandbox, list};

/// Every truncation, every flip of one bit, and one byte too many.
fn damaged(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flips = (0..whole.len() * 8).map(|bit| {
        let mut bytes = whole.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    (0..whole.len()).map(|len| whole[..len].to_vec()).chain(flips).chain([[whole, b"\n"].concat()])
}

#[test]
fn any_damage_to_a_filter_is_an_error() {
    let sandbox = Sandbox::with_filter("--buckets 2 --no-ledger", "tulip\n");
    let commands = ["check f -k tulip", "check f -c", "add f -k a", "remove f --force", "info f"];
    for (bytes, command) in damaged(&sandbox.read("f")).zip(commands.iter().cycle()) {
        sandbox.write("f", &bytes);
        sandbox.run(command).refuses("f: ");
        assert_eq!(sandbox.snapshot(), [("f".into(), bytes)]);
    }
}

#[test]
fn any_damage_to_a_ledger_is_an_error() {
    let sandbox = Sandbox::with_filter("", "tulip\ndaisy\n");
    let filter = sandbox.read("f");
    let commands = ["add f -k a", "remove f -k tulip", "merge -o g f f", "info f", "add f"];
    for (bytes, command) in damaged(&sandbox.read("f.ledger")).zip(commands.iter().cycle()) {
        sandbox.write("f.ledger", &bytes);
        sandbox.run(command).says("damaged").refuses("f.ledger: ");
        assert_eq!(sandbox.snapshot(), [("f".into(), filter.clone()), ("f.ledger".into(), bytes)]);
    }
}

#[test]
fn a_ledger_of_another_filter_or_of_an_earlier_day_is_an_error() {
    let sandbox = Sandbox::with_filter("", list(0..10));
    sandbox.pipe("build -o other --seed 1", list(10..20)).exits(0);
    let earlier = sandbox.read("f.ledger");
    sandbox.run("add f -k tulip").exits(0);
    for ledger in [earlier, sandbox.read("other.ledger")] {
        sandbox.write("f.ledger", ledger);
        sandbox.run("remove f -k key-1 --force").refuses("another filter");
    }
}

#[test]
fn build_replaces_a_damaged_filter_and_ledger() {
    let sandbox = Sandbox::with_filter("", list(0..10));
    for name in ["f", "f.ledger"] {
        sandbox.write(name, &sandbox.read(name)[..40]);
    }
    sandbox.run("build -o f -k tulip").exits(0);
    sandbox.run("remove f -k tulip").exits(0);
}
