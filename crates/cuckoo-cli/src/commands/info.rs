//! `cuckoo info`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use cuckoo_std::kind::{self, SUBDOMAINS};
use cuckoo_std::ledger::{LedgerHeader, Store};
use cuckoo_std::{
    Error, GrowableFilter, HEADER_LEN, HasherId, Header, HeapFilter, KeyMode, Params, Placement,
    SLOTS,
};

use super::uniq::describe::describe;
use crate::exit::Status;
use crate::text::{count, keys, percent, size, write_rows};

/// Check a filter and its ledger, or a window, and describe them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    /// The filter to describe, or `-` for standard input
    filter: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print the seed even if it is the secret key of siphash
    #[arg(long)]
    show_seed: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo info bad.cf
  cuckoo info bad.cf --json | jq .items";

impl Info {
    pub fn run(self) -> Result<Status> {
        let is_stdin = self.filter.as_os_str() == "-";
        let name =
            || if is_stdin { "(standard input)".into() } else { self.filter.display().to_string() };
        let mut input: Box<dyn Read> = match is_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(&self.filter).with_context(name)?),
        };
        // A pipe can be read only once, so the header that tells a window apart is kept.
        let mut header = Vec::new();
        input.by_ref().take(HEADER_LEN as u64).read_to_end(&mut header).with_context(name)?;
        let input = header.chain(input);
        if Header::parse(&header) == Err(Error::Window) {
            describe(input, self.json, self.show_seed).with_context(name)?;
            return Ok(Status::Success);
        }
        let (filter, ledger) = if is_stdin || !self.filter.is_file() {
            (HeapFilter::read_all(input).with_context(name)?, None)
        } else {
            Store::at(&self.filter)?.inspect()?
        };
        let facts = Facts::of(filter, ledger, self.show_seed);
        let mut out = io::stdout().lock();
        if self.json { facts.write_json(&mut out) } else { facts.write_text(&mut out) }?;
        Ok(Status::Success)
    }
}

struct Facts {
    params: Params,
    format: u16,
    items: usize,
    bytes: usize,
    load: f64,
    error_rate: f64,
    /// Keys that are sure to fit without growing.
    room: usize,
    /// How many keys a growable filter can come to hold.
    growth_limit: Option<usize>,
    ledger: Option<LedgerHeader>,
    seed: Option<String>,
    /// The number of buckets with no key, with one, and so on.
    occupancy: [usize; SLOTS + 1],
}

impl Facts {
    fn of(filter: HeapFilter, ledger: Option<LedgerHeader>, show_seed: bool) -> Self {
        let params = filter.params();
        let mut occupancy = [0; SLOTS + 1];
        for bucket in filter.buckets() {
            occupancy[bucket.iter().filter(|&&fingerprint| fingerprint != 0).count()] += 1;
        }
        let is_shown = show_seed || params.hasher != HasherId::SipHash;
        Self {
            params,
            format: filter.header().version(),
            items: filter.len(),
            bytes: HEADER_LEN + filter.table().len(),
            load: filter.load_factor(),
            error_rate: filter.false_positive_rate(),
            room: filter.capacity().saturating_sub(filter.len()),
            growth_limit: GrowableFilter::try_from(filter).ok().map(|grown| grown.max_capacity()),
            ledger,
            seed: is_shown.then(|| format!("{:#x}", params.seed)),
            occupancy,
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Params { buckets, bits, hasher, .. } = self.params;
        let when_full = match (self.growth_limit, self.ledger) {
            (Some(limit), _) => format!("then it grows, up to {}", keys(limit)),
            (None, Some(LedgerHeader { fixed: false, .. })) => "then `add` rebuilds it".into(),
            (None, _) => "and it cannot grow".into(),
        };
        let rows = [
            ("keys", count(self.items).to_string()),
            ("size", size(self.bytes).to_string()),
            ("bits per key", self.bits_per_key().map_or("-".into(), |bits| format!("{bits:.2}"))),
            ("error rate", percent(self.error_rate)),
            ("load", percent(self.load)),
            ("room left", format!("{}, {when_full}", keys(self.room))),
            ("buckets", format!("{}, {}", count(buckets), self.layout())),
            ("fingerprint", format!("{bits} bits")),
            ("scheme", self.scheme().into()),
            ("hasher", hasher.to_string()),
            ("seed", self.seed.clone().unwrap_or("secret (--show-seed prints it)".into())),
            ("key mode", format!("{}{}", name_of(self.params.key_mode), self.kind_in_words())),
            ("format", self.format.to_string()),
            ("ledger", if self.ledger.is_some() { "in step" } else { "none" }.into()),
        ];
        write_rows(out, &rows)?;
        writeln!(out, "\nbuckets that hold")?;
        for (held, &number) in self.occupancy.iter().enumerate() {
            let share = number as f64 / buckets as f64;
            let bar = "█".repeat((share * 40.0).round() as usize);
            writeln!(
                out,
                "{}",
                format!("  {:<6} {:5.1}% {bar}", keys(held), share * 100.0).trim_end()
            )?;
        }
        Ok(())
    }

    /// No value is a user's text, so none needs escaping.
    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let quoted = |name: &str| format!("\"{name}\"");
        let or_null = |value: Option<String>| value.unwrap_or("null".into());
        let members = [
            ("items", self.items.to_string()),
            ("bytes", self.bytes.to_string()),
            ("bits_per_key", or_null(self.bits_per_key().map(|bits| bits.to_string()))),
            ("error_rate", self.error_rate.to_string()),
            ("load", self.load.to_string()),
            ("room", self.room.to_string()),
            ("growth_limit", or_null(self.growth_limit.map(|limit| limit.to_string()))),
            ("buckets", self.params.buckets.to_string()),
            ("layout", quoted(self.layout())),
            ("bits", self.params.bits.to_string()),
            ("scheme", quoted(self.scheme())),
            ("hasher", quoted(&self.params.hasher.to_string())),
            ("seed", or_null(self.seed.as_deref().map(quoted))),
            ("key_mode", quoted(name_of(self.params.key_mode))),
            ("probes", self.probes().to_string()),
            ("subdomains", self.has_subdomains().to_string()),
            ("digest_bytes", or_null(self.digest_len().map(|len| len.to_string()))),
            ("format", self.format.to_string()),
            ("ledger", self.ledger.is_some().to_string()),
            ("fixed", or_null(self.ledger.map(|ledger| ledger.fixed.to_string()))),
            ("occupancy", format!("{:?}", self.occupancy)),
        ];
        let members = members.map(|(name, value)| format!("  \"{name}\": {value}"));
        writeln!(out, "{{\n{}\n}}", members.join(",\n"))
    }

    fn bits_per_key(&self) -> Option<f64> {
        (self.items > 0).then(|| self.bytes as f64 * 8.0 / self.items as f64)
    }

    fn probes(&self) -> u32 {
        kind::probes(self.params.key_mode, &self.params.detail)
    }

    fn has_subdomains(&self) -> bool {
        self.params.key_mode == KeyMode::Domains && self.params.detail[0] & SUBDOMAINS[0] != 0
    }

    fn digest_len(&self) -> Option<u8> {
        (self.params.key_mode == KeyMode::Digests).then_some(self.params.detail[0])
    }

    /// What there is to say after the name of the key mode.
    fn kind_in_words(&self) -> String {
        let subdomains = if self.has_subdomains() { " with their subdomains" } else { "" };
        match (self.digest_len(), self.probes()) {
            (Some(len), _) => format!(" of {len} bytes"),
            (None, 1) => subdomains.into(),
            (None, probes) => format!("{subdomains}, up to {probes} probes a query"),
        }
    }

    fn layout(&self) -> &'static str {
        if self.params.compact { "compact" } else { "plain" }
    }

    fn scheme(&self) -> &'static str {
        match self.params.placement {
            Placement::Standard => "standard",
            Placement::Classic => "classic",
            Placement::Growing { .. } | Placement::Grown { .. } => "growing",
        }
    }
}

pub(super) fn name_of(key_mode: KeyMode) -> &'static str {
    match key_mode {
        KeyMode::Raw => "raw",
        KeyMode::Hex | KeyMode::Digests => "hex",
        KeyMode::Trimmed | KeyMode::TrimmedV1 => "trimmed",
        KeyMode::IgnoreCase | KeyMode::IgnoreCaseV1 => "ignore-case",
        KeyMode::RawIgnoreCase | KeyMode::RawIgnoreCaseV1 => "raw-ignore-case",
        KeyMode::Verbatim => "verbatim",
        KeyMode::Domains => "domains",
        KeyMode::Addresses => "ips",
    }
}
