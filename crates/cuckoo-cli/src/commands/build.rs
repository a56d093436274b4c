//! `cuckoo build`

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use cuckoo_std::ledger::{Recipe, Store};
use cuckoo_std::paged::Trailer;
use cuckoo_std::{Error, HasherId, KeyMode, Params, buckets_for, kind};

use super::mode::{self, Mode};
use super::shape::{self, Width};
use super::update::{commit_draft, describe};
use crate::exit::Status;
use crate::list::{Gathered, Input};
use crate::number;
use crate::progress::Progress;
use crate::text::note;

/// Make a filter from a list of keys
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// The filter to write
    #[arg(short, long, value_name = "FILTER")]
    output: PathBuf,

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

    /// Write the filter alone
    #[arg(long)]
    no_ledger: bool,

    /// 1 writes a file that release 0.1 can read
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=2))]
    format: Option<u16>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    mode: Mode,
}

const EXAMPLES: &str = "\
A list that is plainly of domains, address ranges or counted digests is read as such, and any other
as text. The filter sizes itself, and FILTER.ledger is written beside it for exact updates.

Examples:
  cuckoo build -o bad.cf hosts.txt
  cuckoo build -o urls.cf feed.csv --field url --error-rate 0.01%
  cuckoo build -o leaked.cf sha1.txt.gz --hex --compact --no-ledger
  cuckoo build -o macs.cf macs.txt --hex --hasher murmur3 --bits 16 --buckets 1024 --fixed";

impl Build {
    pub fn run(self) -> Result<Status> {
        let sized = self.sized()?;
        let store = Store::at(&self.output)?;
        store.ensure_replaceable()?;

        let progress = Progress::new(!self.input.is_typed());
        let list = self.input.open(&progress)?;
        let picked = list.listing().filter(|_| self.mode.is_open() && !self.input.text);
        let (key_mode, detail) = self.mode.choose(picked);
        let read_as = self.in_format(Params { key_mode, detail, ..sized })?;
        let gathered = list.gather(&store, read_as)?;
        let is_sized = self.capacity.or(self.buckets).is_some();
        if gathered.keys.is_empty() && !is_sized {
            bail!("the input has no keys. To start an empty filter, give --capacity or --buckets");
        }
        let params = self.in_format(self.settle(read_as, &gathered))?;
        let exact_size = self.buckets.is_some() || self.fixed && is_sized;
        let needed = if exact_size { 0 } else { buckets_for(gathered.keys.len()) };
        let recipe = Recipe {
            params: self.fit(Params { buckets: params.buckets.max(needed), ..params })?,
            exact_size,
            fixed: self.fixed,
            error_rate: self.width.rate(),
            ledger: !self.no_ledger,
            trailer: if self.format == Some(1) { Trailer::Never } else { Trailer::WhereUseful },
        };
        progress.step("building");
        let turn = store.lock()?;
        let draft = turn.build(recipe, gathered.keys.with_kind(params.key_mode, params.detail))?;
        progress.step("saving");
        let outcome = commit_draft(draft)?;
        drop(progress);

        let outgrown = is_sized && outcome.params.buckets > params.buckets;
        let remark = if outgrown { ", sized for more keys than --capacity" } else { "" };
        let picked = picked.map_or(String::new(), |it| format!("; read as {it} ({})", it.option()));
        note(format_args!("{}: {}{remark}{picked}", self.output.display(), describe(&outcome)));
        Ok(Status::Success)
    }

    /// All but the kind of key, checked before any input is read.
    fn sized(&self) -> Result<Params> {
        let sized = self.width.params(self.capacity.unwrap_or(0), self.hasher)?;
        let buckets = self.buckets.unwrap_or(sized.buckets);
        ensure!(buckets > 0 && buckets.is_multiple_of(2), "--buckets must be even, and not 0");
        let params = Params { buckets, seed: self.seed.unwrap_or(sized.seed), ..sized };
        params.image_len()?;
        Ok(params)
    }

    /// Adds what only the whole list can tell.
    fn settle(&self, params: Params, list: &Gathered) -> Params {
        let (key_mode, detail) = match list.digest_len {
            Some(len) => mode::digests(len),
            // Such a filter is usually for a program to fill, and its keys may be any bytes.
            None if list.keys.is_empty() && self.mode.is_default() && !self.input.text => {
                (KeyMode::Verbatim, list.detail)
            }
            None => (params.key_mode, list.detail),
        };
        Params { key_mode, detail, ..params }
    }

    /// Chooses the width, now that the size and the probes of a query are known.
    fn fit(&self, params: Params) -> Result<Params> {
        let probes = kind::probes(params.key_mode, &params.detail);
        self.width.fit(params).map_err(|error| match error.downcast_ref() {
            Some(Error::ErrorRate) if probes > 1 => anyhow!(
                "no fingerprint meets this error rate for a query, which takes {probes} probes of \
                 this list. Ask for a higher rate"
            ),
            _ => error,
        })
    }

    fn in_format(&self, params: Params) -> Result<Params> {
        if self.format != Some(1) {
            return Ok(params);
        }
        Ok(Params {
            key_mode: mode::in_format_1(params.key_mode)?,
            detail: Default::default(),
            ..params
        })
    }
}
