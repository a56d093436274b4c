//! `cuckoo info`

mod filter;
mod window;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use cuckoo_std::ledger::Store;
use cuckoo_std::{Error, HEADER_LEN, HasherId, Header, HeapFilter, KeyMode, Params};
use serde_json::Value;

use self::filter::Facts;
use crate::exit::Status;
use crate::keys::{input_name, is_stdin};
use crate::text::size;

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
        let (is_stdin, name) = (is_stdin(&self.filter), || input_name(&self.filter));
        let mut input: Box<dyn Read> = match is_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(&self.filter).with_context(name)?),
        };
        // A pipe can be read only once, so the header that tells a window apart is kept.
        let mut header = Vec::new();
        input.by_ref().take(HEADER_LEN as u64).read_to_end(&mut header).with_context(name)?;
        let input = header.chain(input);
        if Header::parse(&header) == Err(Error::Window) {
            window::describe(input, self.json, self.show_seed).with_context(name)?;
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

/// What filters and windows have in common.
struct Common {
    params: Params,
    /// Unless it is a secret.
    seed: Option<String>,
    bytes: usize,
    bits_per_key: Option<f64>,
}

impl Common {
    /// For a table of these bytes, whose size is shared by this many `keys`.
    fn of(params: Params, table: &[u8], keys: usize, show_seed: bool) -> Self {
        let is_shown = show_seed || params.hasher != HasherId::SipHash;
        let (seed, bytes) =
            (is_shown.then(|| format!("{:#x}", params.seed)), HEADER_LEN + table.len());
        let bits_per_key = (keys > 0).then(|| bytes as f64 * 8.0 / keys as f64);
        Self { params, seed, bytes, bits_per_key }
    }

    fn size_rows(&self) -> [(&'static str, String); 2] {
        let bits_per_key = self.bits_per_key.map_or("-".into(), |bits| format!("{bits:.2}"));
        [("size", size(self.bytes).to_string()), ("bits per key", bits_per_key)]
    }

    /// `more` goes after the name of the key mode.
    fn hashing_rows(&self, more: &str) -> [(&'static str, String); 3] {
        [
            ("hasher", self.params.hasher.to_string()),
            ("seed", self.seed.clone().unwrap_or("secret (--show-seed prints it)".into())),
            ("key mode", format!("{}{more}", name_of(self.params.key_mode))),
        ]
    }

    /// Prints one object of these facts, and of the members of `more`.
    fn write_json(&self, mut more: Value, out: &mut impl Write) -> io::Result<()> {
        let Params { buckets, bits, hasher, key_mode, .. } = self.params;
        more["bytes"] = self.bytes.into();
        more["bits_per_key"] = self.bits_per_key.into();
        more["buckets"] = buckets.into();
        more["bits"] = bits.into();
        more["hasher"] = hasher.to_string().into();
        more["seed"] = self.seed.as_deref().into();
        more["key_mode"] = name_of(key_mode).into();
        writeln!(out, "{more:#}")
    }
}

fn name_of(key_mode: KeyMode) -> &'static str {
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
