//! Turns `blocklist.txt` into an image, with the `cuckoo` program from the `PATH`.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=blocklist.txt");
    let image = format!("{}/blocklist.cuckoo", std::env::var("OUT_DIR").unwrap());
    let status = Command::new("cuckoo")
        .args(["build", "blocklist.txt", "-o", &image, "--ignore-case", "--no-ledger"])
        // The width and the hasher are those that `src/blocklist.rs` names.
        .args(["--bits", "16", "--hasher", "murmur3", "--seed", "1"])
        .status()
        .expect("the `cuckoo` program, from `cargo install --path crates/cuckoo-cli`");
    assert!(status.success());
}
