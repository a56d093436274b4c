//! The `cuckoo` command: arguments, key reading and output. The filters are in `cuckoo-std`.
//!
//! This library is there for the binary and its fuzz targets, and is not a stable interface.

#![doc(hidden)]
#![forbid(unsafe_code)]

mod commands;
mod exit;
pub mod keys;
pub mod kinds;
mod list;
mod number;
mod progress;
mod text;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
pub use commands::repl::Session;
pub use exit::is_committing;
pub use list::Form;

/// Build, query and update cuckoo filters: small files that answer MAYBE or NO for a key.
#[derive(Debug, Parser)]
#[command(name = "cuckoo", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo build -o bad.cf hosts.txt        make a filter from a list of keys
  cuckoo check bad.cf visits.txt          print the lines that may be on the list
  cuckoo add bad.cf -k phish.example      change the list
  cuckoo remove bad.cf unbanned.txt

Exit status:
  0 success, 1 no line selected or a key not found, 2 an error, 3 the filter is full";

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    ExitCode::from(Cli::parse().command.run().unwrap_or_else(|error| exit::report(&error)) as u8)
}
