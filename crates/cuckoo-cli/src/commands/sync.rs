//! `cuckoo sync`

use anyhow::{Result, bail};

use crate::exit::Status;

/// Not available yet
#[derive(Debug, clap::Args)]
pub struct Sync {}

impl Sync {
    pub fn run(self) -> Result<Status> {
        bail!("not available yet")
    }
}
