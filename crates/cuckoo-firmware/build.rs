//! Makes the lists that the firmware includes, and a patch for one of them.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use cuckoo_core::patch::Diff;
use cuckoo_core::{HasherId, HeapFilter, KeyMode, Params, buckets_for};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    fs::write(out.join("blocklist.cuckoo"), blocklist()?)?;

    let (monday, tuesday) = cards()?;
    fs::write(out.join("cards.cuckoo"), &monday)?;
    let mut patch = File::create(out.join("cards.patch"))?;
    Diff::new(&monday, &tuesday)?.write(|chunk| patch.write_all(chunk))?;
    Ok(())
}

/// An empty filter with the width and the hasher that the firmware names.
fn filter_for(keys: usize, key_mode: KeyMode) -> Result<HeapFilter, cuckoo_core::Error> {
    let params = Params::new(buckets_for(keys), 16);
    HeapFilter::from_params(Params { hasher: HasherId::Murmur3, key_mode, ..params })
}

fn blocklist() -> Result<Vec<u8>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed=blocklist.txt");
    let text = fs::read_to_string("blocklist.txt")?.to_ascii_lowercase();
    // A repeat would take another slot. The set's order makes every build give the same bytes.
    let hosts: BTreeSet<_> = text.trim_start_matches('\u{feff}').split_whitespace().collect();

    let mut filter = filter_for(hosts.len(), KeyMode::IgnoreCase)?;
    filter.extend(hosts)?;
    Ok(filter.into_image())
}

/// The images of the blocked cards on two days.
fn cards() -> Result<(Vec<u8>, Vec<u8>), cuckoo_core::Error> {
    // Room to spare means fewer kicks, and so a smaller patch.
    let mut monday = filter_for(550, KeyMode::Trimmed)?;
    monday.extend(0..500u32)?;

    let mut tuesday = monday.clone();
    tuesday.remove_many(&[0u32, 1, 2, 3, 4], |_, was_there| assert!(was_there));
    tuesday.extend(500..505u32)?;
    Ok((monday.into_image(), tuesday.into_image()))
}
