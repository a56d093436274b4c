//! `cuckoo plan`

use std::f64::consts::LN_2;
use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use cuckoo_std::{
    HEADER_LEN, HasherId, MAX_BITS, MAX_BUCKETS, MAX_KICKS, MIN_BITS, Params, buckets_for_kicks,
    keys_for_kicks,
};

use super::shape::{self, Width};
use super::uniq::plan::WindowPlan;
use crate::exit::Status;
use crate::number;
use crate::text::{count, keys, percent, size, write_rows};

/// Work out the size of a filter, and its declarations for firmware
///
/// Give a capacity and an error rate, or --memory in place of either.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Plan {
    /// The number of keys
    #[arg(short = 'n', long, value_name = "N", value_parser = number::count)]
    #[arg(required_unless_present = "memory")]
    capacity: Option<usize>,

    /// The most bytes that the filter may take, header included
    #[arg(short, long, value_name = "SIZE", value_parser = number::bytes)]
    memory: Option<usize>,

    #[command(flatten)]
    width: Width,

    /// The hasher [default: xxh3, but murmur3 for firmware if that meets the error rate]
    #[arg(long, value_name = "NAME", value_parser = shape::hasher())]
    hasher: Option<HasherId>,

    /// Leave the room that a program needs if it bounds the kicks of an insert
    #[arg(long, value_name = "N", default_value_t = MAX_KICKS)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_KICKS)))]
    kick_limit: u16,

    /// Plan a sliding window over the last keys. --bits is then a slot's, three of them its age
    #[arg(long, conflicts_with = "compact")]
    window: bool,
}

const EXAMPLES: &str = "\
Examples:
  cuckoo plan --capacity 10M --error-rate 0.01%     how large?
  cuckoo plan --memory 8KiB --error-rate 1%         how many keys?
  cuckoo plan --memory 8KiB --capacity 3000         how accurate?
  cuckoo plan --window --memory 4KiB                how long a window?";

/// The layouts that an inline filter can have, by size: name, width and whether it is compact.
const LAYOUTS: [(&str, u32, bool); 7] = [
    layout::<cuckoo_std::Fp8>("Fp8"),
    layout::<cuckoo_std::Compact9>("Compact9"),
    layout::<cuckoo_std::Fp12>("Fp12"),
    layout::<cuckoo_std::Compact13>("Compact13"),
    layout::<cuckoo_std::Fp16>("Fp16"),
    layout::<cuckoo_std::Compact17>("Compact17"),
    layout::<cuckoo_std::Fp32>("Fp32"),
];

const fn layout<L: cuckoo_std::FixedLayout>(name: &str) -> (&str, u32, bool) {
    (name, L::BITS, L::COMPACT)
}

impl Plan {
    pub fn run(self) -> Result<Status> {
        let capacity = self.capacity.unwrap_or(0);
        let asked = self.width.params(capacity, self.hasher.unwrap_or(HasherId::Xxh3))?;
        let asked = Params { buckets: buckets_for_kicks(capacity, self.kick_limit), ..asked };
        let is_width_given = self.width.error_rate.is_some() || self.width.bits.is_some();
        if is_width_given && self.capacity.is_some() && self.memory.is_some() {
            bail!(
                "--memory takes the place of the capacity or of the error rate: give two of them"
            );
        }
        if self.window {
            let Self { capacity, memory, ref width, hasher, kick_limit, .. } = self;
            WindowPlan { capacity, memory, width, hasher, kick_limit }.print()?;
            return Ok(Status::Success);
        }
        let any_width = (MIN_BITS..=MAX_BITS).map(|bits| (bits, asked.compact));
        let params = self.choose(asked, any_width).with_context(|| match self.capacity {
            Some(capacity) => format!("{} do not fit in that much memory", keys(capacity)),
            None => "no filter at that error rate fits in that much memory".into(),
        })?;
        let capacity = self.capacity_of(params);
        ensure!(capacity > 0, "the capacity must be at least 1");

        let out = &mut io::stdout().lock();
        let rate = params.false_positive_rate(capacity);
        let bloom = bloom_bytes(capacity, rate).ceil() as usize;
        write_rows(out, &describe(params, capacity)?)?;
        write_rows(
            out,
            &[("Bloom filter", format!("{} at that rate", size_per_key(bloom, capacity)))],
        )?;

        let inline = LAYOUTS.iter().filter(|&&(.., compact)| compact == asked.compact);
        let widths = inline.map(|&(_, bits, compact)| (bits, compact));
        let with = |hasher| self.choose(Params { hasher, ..asked }, widths.clone());
        if let Some(params) = with(self.hasher.unwrap_or(HasherId::Murmur3)).or(with(asked.hasher))
        {
            writeln!(out, "\nFor firmware, where a static filter has one of a few widths:")?;
            let capacity = self.capacity_of(params);
            write_rows(out, &describe(params, capacity)?)?;
            write_rows(out, &Self::declarations(params))?;
            write_kick_limit(out, self.kick_limit)?;
        }
        Ok(Status::Success)
    }

    /// The best filter among ascending `widths`, if any meets the options.
    fn choose(&self, asked: Params, widths: impl Iterator<Item = (u32, bool)>) -> Option<Params> {
        let mut choices = widths.map(|(bits, compact)| Params { bits, compact, ..asked });
        let is_wide_enough =
            |params: &Params| self.width.fit(*params).is_ok_and(|least| params.bits >= least.bits);
        let Some(memory) = self.memory else { return choices.find(is_wide_enough) };
        if self.capacity.is_some() {
            return choices.filter(|params| params.image_len().is_ok_and(|n| n <= memory)).last();
        }
        let fill_memory = |params: Params| {
            let pair = Params { buckets: 2, ..params }.image_len().ok()? - HEADER_LEN;
            let buckets = (memory.checked_sub(HEADER_LEN)? / pair * 2).min(MAX_BUCKETS);
            Some(Params { buckets, ..params })
        };
        choices.filter_map(fill_memory).find(is_wide_enough).filter(|&it| self.capacity_of(it) > 0)
    }

    fn capacity_of(&self, params: Params) -> usize {
        self.capacity.unwrap_or_else(|| keys_for_kicks(params.buckets, self.kick_limit))
    }

    fn declarations(params: Params) -> [(&'static str, String); 3] {
        let Params { buckets, bits, compact, hasher, .. } = params;
        let layout = LAYOUTS.iter().find(|layout| layout.1 == bits).map_or("", |layout| layout.0);
        let flag = if compact { " --compact" } else { "" };
        let stored_bits = bits - u32::from(compact);
        let options = format!("--buckets {buckets} --bits {bits}{flag} --hasher {hasher} --fixed");
        [
            ("Rust", format!("CuckooFilter<{buckets}, {layout}, {hasher:?}>")),
            ("C", format!("uint8_t buffer[CUCKOO_BUFFER_SIZE({buckets}, {stored_bits})];")),
            ("build", format!("cuckoo build -o FILTER {options} KEYS")),
        ]
    }
}

fn describe(params: Params, capacity: usize) -> Result<[(&'static str, String); 4]> {
    Ok([
        ("capacity", keys(capacity)),
        ("size", size_per_key(params.image_len()?, capacity)),
        ("error rate", percent(params.false_positive_rate(capacity))),
        ("table", format!("{} buckets, {}-bit fingerprints", count(params.buckets), params.bits)),
    ])
}

/// The size of the best Bloom filter for these keys at this rate.
pub(super) fn bloom_bytes(keys: usize, rate: f64) -> f64 {
    keys as f64 * -rate.ln() / (LN_2 * LN_2) / 8.0
}

/// A plan for fewer kicks holds only if the program sets that limit.
pub(super) fn write_kick_limit(out: &mut impl Write, limit: u16) -> io::Result<()> {
    if limit == MAX_KICKS {
        return Ok(());
    }
    write_rows(out, &[("and call", format!("set_kick_limit({limit})"))])
}

/// `1.81 KiB (1,852 bytes, 14.82 bits per key)`
pub(super) fn size_per_key(bytes: usize, capacity: usize) -> String {
    let bits = bytes as f64 * 8.0 / capacity as f64;
    format!("{} ({} bytes, {bits:.2} bits per key)", size(bytes), count(bytes))
}
