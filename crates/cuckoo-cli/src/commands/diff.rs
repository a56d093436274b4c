//! `cuckoo diff`

use anyhow::{Result, bail};

use crate::exit::Status;

/// Not available yet
#[derive(Debug, clap::Args)]
pub struct Diff {}

impl Diff {
    pub fn run(self) -> Result<Status> {
        bail!("not available yet")
    }
}
