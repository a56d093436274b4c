//! `answer FILTER KEY...` does in Rust what `hosted/main.c` does in C, for `hosted/agree.sh`.

use std::error::Error;
use std::net::IpAddr;
use std::{env, fs};

use cuckoo_core::FilterRef;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = env::args().skip(1);
    let image = fs::read(args.next().ok_or("usage: answer FILTER KEY...")?)?;
    let filter = FilterRef::open(&image[..])?;
    for key in args {
        // A program has its addresses and numbers as values, not as text.
        let found = match (key.parse::<IpAddr>(), key.parse::<u32>()) {
            (Ok(address), _) => filter.contains(address),
            (_, Ok(number)) => filter.contains(number),
            _ => filter.contains(key.as_str()),
        };
        println!("{}\t{key}", if found { "MAYBE" } else { "NO" });
    }
    Ok(())
}
