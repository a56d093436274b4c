//! The `cuckoo` command: arguments, key reading and output. The filters are in `cuckoo-std`.
//!
//! The library is the whole command, for a program that wants to be it:
//!
//! ```no_run
//! #[global_allocator]
//! static ALLOCATOR: cuckoo_cli::Allocator = cuckoo_cli::Allocator;
//!
//! fn main() -> std::process::ExitCode {
//!     cuckoo_cli::main()
//! }
//! ```

#![cfg_attr(fuzzing, allow(missing_docs, reason = "what only fuzzers reach is no interface"))]

#[allow(unsafe_code)]
mod allocator;
mod commands;
mod exit;
mod keys;
mod kinds;
mod list;
mod number;
mod output;
mod progress;
mod text;

use std::process::ExitCode;

use clap::Parser;

pub use allocator::Allocator;
use commands::Command;

/// The parsers, for their fuzz targets.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::commands::repl::Session;
    pub use crate::commands::uniq::note::Note;
    pub use crate::keys::{Chunk, Field, Layout, Mark, Reader, decode};
    pub use crate::kinds::{Kind, addresses, domains, hex};
    pub use crate::list::Form;
}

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

/// Runs the command that the process was started with. On Unix, `SIGXFSZ` is ignored from then on.
pub fn main() -> ExitCode {
    // A write past `ulimit -f` then fails as one to a full disk does, and does not kill us.
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
    ExitCode::from(Cli::parse().command.run().unwrap_or_else(|error| exit::report(&error)) as u8)
}
