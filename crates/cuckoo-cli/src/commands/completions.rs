//! `cuckoo completions`

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::exit::Status;

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo completions bash > ~/.local/share/bash-completion/completions/cuckoo
  cuckoo completions fish > ~/.config/fish/completions/cuckoo.fish";

impl Completions {
    pub fn run(self) -> Result<Status> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cuckoo", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Success)
    }
}
