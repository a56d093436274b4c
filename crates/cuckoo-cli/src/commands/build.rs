//! `cuckoo build`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use cuckoo_std::ledger::{ExactFilter, Store, Stored};
use cuckoo_std::{HasherId, KeyMode, Params};

use super::shape::{self, Width};
use super::update::{failure, summary};
use crate::exit::Status;
use crate::keys::Input;
use crate::number;
use crate::progress::Progress;
use crate::text::note;

/// Make a filter from a list of keys
///
/// The filter sizes itself, and repeated keys count once. FILTER.ledger is written beside it, so
/// that `add`, `remove` and `merge` are exact. Ship FILTER alone.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// The filter to write
    #[arg(short, long, value_name = "FILTER")]
    output: PathBuf,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    width: Width,

    /// Leave room for this many keys. The input may then be empty
    #[arg(short = 'n', long, value_name = "N", value_parser = number::count)]
    capacity: Option<usize>,

    /// Exactly this many four-slot buckets, an even number. The input may then be empty
    #[arg(long, value_name = "N", value_parser = number::count, conflicts_with = "capacity")]
    buckets: Option<usize>,

    /// Never grow, as firmware needs: exit 3 when keys do not fit
    #[arg(long)]
    fixed: bool,

    /// For a reproducible filter, or one to merge with others [default: random]
    #[arg(long, value_name = "N", value_parser = number::seed)]
    seed: Option<u128>,

    /// murmur3 is small in flash, and siphash resists hostile keys while the filter is secret
    #[arg(long, value_name = "NAME", default_value = "xxh3", value_parser = shape::hasher())]
    hasher: HasherId,

    /// Treat A to Z as a to z
    #[arg(short, long)]
    ignore_case: bool,

    /// Keys are bytes written in hex, such as digests and MAC addresses
    #[arg(long, conflicts_with_all = ["ignore_case", "raw"])]
    hex: bool,

    /// Keep the spaces around a key
    #[arg(long)]
    raw: bool,

    /// Write the filter alone
    #[arg(long)]
    no_ledger: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo build -o bad.cf hosts.txt --ignore-case
  cuckoo build -o urls.cf feed.csv --field 3 --delimiter , --error-rate 0.01%
  gzip -dc sha1.txt.gz | cuckoo build -o leaked.cf --hex --compact --no-ledger
  cuckoo build -o macs.cf macs.txt --hex --hasher murmur3 --bits 16 --buckets 1024 --fixed";

impl Build {
    pub fn run(self) -> Result<Status> {
        let params = self.params()?;
        ensure!(self.output.as_os_str() != "-", "-o takes the name of a file, and not `-`");
        let store = Store::at(&self.output)?;
        store.ensure_replaceable()?;

        let progress = Progress::new(!self.input.is_typed());
        let keys = self.input.collect(params, &progress)?;
        let is_sized = self.capacity.or(self.buckets).is_some();
        if keys.is_empty() && !is_sized {
            bail!("the input has no keys. To start an empty filter, give --capacity or --buckets");
        }
        progress.step("building");
        let advice = format!("{} do not fit the size given", crate::text::keys(keys.len()));
        let mut filter = if self.buckets.is_some() || self.fixed && is_sized {
            ExactFilter::build_fixed(params, keys)
        } else {
            ExactFilter::build(params, keys)
        }
        .map_err(|error| failure(&self.output, error, &advice))?;
        filter.set_fixed(self.fixed);
        let stored =
            if self.no_ledger { Stored::Bare(filter.into_filter()) } else { Stored::Exact(filter) };
        progress.step("saving");
        store.lock()?.save(&stored)?;
        drop(progress);

        let outgrown = is_sized && stored.params().buckets > params.buckets;
        let remark = if outgrown { ", sized for more keys than --capacity" } else { "" };
        note(format_args!("{}: {}{remark}", self.output.display(), summary(&stored)));
        Ok(Status::Success)
    }

    /// Checked before any input is read.
    fn params(&self) -> Result<Params> {
        let sized = self.width.params(self.capacity.unwrap_or(0))?;
        let buckets = self.buckets.unwrap_or(sized.buckets);
        ensure!(buckets > 0 && buckets.is_multiple_of(2), "--buckets must be even, and not 0");
        let key_mode = match (self.hex, self.raw, self.ignore_case) {
            (true, ..) => KeyMode::Hex,
            (_, true, true) => KeyMode::RawIgnoreCase,
            (_, true, false) => KeyMode::Raw,
            (_, false, true) => KeyMode::IgnoreCase,
            (_, false, false) => KeyMode::Trimmed,
        };
        let seed = self.seed.unwrap_or(sized.seed);
        let params = Params { buckets, key_mode, seed, hasher: self.hasher, ..sized };
        params.image_len()?;
        Ok(params)
    }
}
