//! Makes the lists and the patch, with the `cuckoo` program from the `PATH`.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The width and the hasher are those that the firmware names.
const OPTIONS: &str = "--bits 16 --hasher murmur3 --seed 1";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=blocklist.txt");
    let out = env::var_os("OUT_DIR").unwrap();
    fs::copy("blocklist.txt", Path::new(&out).join("blocklist.txt"))?;
    env::set_current_dir(out)?;
    cuckoo(&format!("build blocklist.txt -o blocklist.cuckoo --ignore-case --no-ledger {OPTIONS}"));

    fs::write("monday.txt", cards(0..500))?;
    cuckoo(&format!("build monday.txt -o cards.cuckoo --capacity 550 {OPTIONS}"));
    fs::copy("cards.cuckoo", "shipped.cuckoo")?;
    fs::write("tuesday.txt", cards(5..505))?;
    cuckoo("sync cards.cuckoo tuesday.txt");
    cuckoo("diff shipped.cuckoo cards.cuckoo -o cards.patch");
    Ok(())
}

fn cards(numbers: Range<u32>) -> String {
    numbers.map(|number| format!("{number}\n")).collect()
}

fn cuckoo(args: &str) {
    let status = Command::new("cuckoo")
        .args(args.split(' '))
        .status()
        .expect("the `cuckoo` program, from `cargo install --path crates/cuckoo-cli`");
    assert!(status.success());
}
