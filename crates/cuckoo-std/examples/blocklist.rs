//! A blocklist with unbanning. The ledger makes that safe even for a name that was never banned.

use std::error::Error;

use cuckoo_std::ledger::{ExactFilter, KeySet};
use cuckoo_std::{Builder, FilterRef, KeyMode};

fn main() -> Result<(), Box<dyn Error>> {
    let params = Builder::new(1000).error_rate(1e-7).key_mode(KeyMode::IgnoreCase).params()?;
    let hosts = |names: &[&str]| KeySet::of(params, names);

    let banned = ExactFilter::build(params, hosts(&["spam.example", "phish.example"])?)?;
    let (banned, added) = banned.insert_all(hosts(&["SPAM.example", "scam.example"])?)?;
    let (banned, unbanned) = banned.remove_all(hosts(&["phish.example", "typo.example"])?)?;
    println!("{added} newly banned, {unbanned} unbanned, {} in all", banned.len());

    // A device gets the filter alone, and reads it in place.
    let mut image = Vec::new();
    banned.write_to(&mut image)?;
    let on_device = FilterRef::open(&image)?;
    assert!(on_device.contains("Spam.Example") && !on_device.contains("phish.example"));
    Ok(())
}
