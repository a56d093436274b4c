//! `cuckoo man`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};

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
            None => write_one_page(command, &mut io::stdout().lock())?,
            Some(directory) => fs::create_dir_all(&directory)
                .and_then(|()| clap_mangen::generate_to(command, &directory))
                .with_context(|| directory.display().to_string())?,
        }
        Ok(Status::Success)
    }
}

/// The main page, with that of each subcommand as a section.
fn write_one_page(mut command: Command, out: &mut impl Write) -> io::Result<()> {
    command.build();
    clap_mangen::Man::new(command.clone()).render(out)?;
    for subcommand in command.get_subcommands() {
        let mut page = Vec::new();
        clap_mangen::Man::new(subcommand.clone()).render(&mut page)?;
        let page = String::from_utf8_lossy(&page).replace("\n.SH ", "\n.SS ");
        let body = &page[page.find(".SS SYNOPSIS").unwrap_or_default()..];
        write!(out, ".SH \"cuckoo {}\"\n{body}", subcommand.get_name())?;
    }
    Ok(())
}
