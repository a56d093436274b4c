//! The subcommands, one a file, and the little that they share.

mod add;
mod build;
mod check;
mod completions;
mod diff;
mod info;
mod man;
mod merge;
mod mode;
mod patch;
mod plan;
mod remove;
pub mod repl;
mod shape;
mod sync;
pub mod uniq;
mod update;

use anyhow::Result;

use crate::exit::Status;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Build(build::Build),
    Check(check::Check),
    Uniq(uniq::Uniq),
    Add(add::Add),
    Remove(remove::Remove),
    Merge(merge::Merge),
    Sync(sync::Sync),
    Diff(diff::Diff),
    Patch(patch::Patch),
    Info(info::Info),
    Plan(plan::Plan),
    Repl(repl::Repl),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Build(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Uniq(command) => command.run(),
            Self::Add(command) => command.run(),
            Self::Remove(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Sync(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Patch(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Plan(command) => command.run(),
            Self::Repl(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}
