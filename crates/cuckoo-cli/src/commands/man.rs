//! `cuckoo man`

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::Cli;
use crate::exit::Status;

/// Print the man page, or write one for each command
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Man {
    /// Write cuckoo.1, cuckoo-build.1 and the rest to this directory
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo man | man -l -
  cuckoo man -o ~/.local/share/man/man1";

impl Man {
    pub fn run(self) -> Result<Status> {
        let command = Cli::command().disable_help_subcommand(true);
        match self.output {
            None => clap_mangen::Man::new(command).render(&mut io::stdout())?,
            Some(directory) => fs::create_dir_all(&directory)
                .and_then(|()| clap_mangen::generate_to(command, &directory))
                .with_context(|| directory.display().to_string())?,
        }
        Ok(Status::Success)
    }
}
