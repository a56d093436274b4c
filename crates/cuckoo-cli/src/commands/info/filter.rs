//! `cuckoo info` for a filter.

use std::io::{self, Write};

use cuckoo_std::ledger::LedgerHeader;
use cuckoo_std::{GrowableFilter, HeapFilter, Params, Placement, SLOTS, kind};
use serde_json::json;

use super::Common;
use crate::kinds::{Kind, has_subdomains};
use crate::text::{count, keys, percent, write_rows};

pub struct Facts {
    common: Common,
    format: u16,
    items: usize,
    load: f64,
    error_rate: f64,
    /// Keys that are sure to fit without growing.
    room: usize,
    /// How many keys a growable filter can come to hold.
    growth_limit: Option<usize>,
    ledger: Option<LedgerHeader>,
    /// The number of buckets with no key, with one, and so on.
    occupancy: [usize; SLOTS + 1],
}

impl Facts {
    pub fn of(filter: HeapFilter, ledger: Option<LedgerHeader>, show_seed: bool) -> Self {
        let mut occupancy = [0; SLOTS + 1];
        for bucket in filter.buckets() {
            occupancy[bucket.iter().filter(|&&fingerprint| fingerprint != 0).count()] += 1;
        }
        Self {
            common: Common::of(filter.params(), filter.table(), filter.len(), show_seed),
            format: filter.header().version(),
            items: filter.len(),
            load: filter.load_factor(),
            error_rate: filter.false_positive_rate(),
            room: filter.capacity().saturating_sub(filter.len()),
            growth_limit: GrowableFilter::try_from(filter).ok().map(|grown| grown.max_capacity()),
            ledger,
            occupancy,
        }
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Params { buckets, bits, .. } = self.common.params;
        let when_full = match (self.growth_limit, self.ledger) {
            (Some(limit), _) => format!("then it grows, up to {}", keys(limit)),
            (None, Some(LedgerHeader { fixed: false, .. })) => "then `add` rebuilds it".into(),
            (None, _) => "and it cannot grow".into(),
        };
        write_rows(out, &[("keys", count(self.items).to_string())])?;
        write_rows(out, &self.common.size_rows())?;
        let table = [
            ("error rate", percent(self.error_rate)),
            ("load", percent(self.load)),
            ("room left", format!("{}, {when_full}", keys(self.room))),
            ("buckets", format!("{}, {}", count(buckets), self.layout())),
            ("fingerprint", format!("{bits} bits")),
            ("scheme", self.scheme().into()),
        ];
        write_rows(out, &table)?;
        write_rows(out, &self.common.hashing_rows(&self.kind_in_words()))?;
        let ledger = if self.ledger.is_some() { "in step" } else { "none" };
        write_rows(out, &[("format", self.format.to_string()), ("ledger", ledger.into())])?;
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

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let facts = json!({
            "items": self.items, "error_rate": self.error_rate, "load": self.load,
            "room": self.room, "growth_limit": self.growth_limit, "layout": self.layout(),
            "scheme": self.scheme(), "probes": self.probes(), "digest_bytes": self.digest_len(),
            "subdomains": has_subdomains(&self.common.params), "format": self.format,
            "ledger": self.ledger.is_some(), "fixed": self.ledger.map(|ledger| ledger.fixed),
            "occupancy": self.occupancy,
        });
        self.common.write_json(facts, out)
    }

    fn probes(&self) -> u32 {
        kind::probes(self.common.params.key_mode, &self.common.params.detail)
    }

    fn digest_len(&self) -> Option<u8> {
        if let Kind::Hex { digest_len } = Kind::of(&self.common.params) { digest_len } else { None }
    }

    /// What there is to say after the name of the key mode.
    fn kind_in_words(&self) -> String {
        let subdomains =
            if has_subdomains(&self.common.params) { " with their subdomains" } else { "" };
        match (self.digest_len(), self.probes()) {
            (Some(len), _) => format!(" of {len} bytes"),
            (None, 1) => subdomains.into(),
            (None, probes) => format!("{subdomains}, up to {probes} probes a query"),
        }
    }

    fn layout(&self) -> &'static str {
        if self.common.params.compact { "compact" } else { "plain" }
    }

    fn scheme(&self) -> &'static str {
        match self.common.params.placement {
            Placement::Standard => "standard",
            Placement::Classic => "classic",
            Placement::Growing { .. } | Placement::Grown { .. } => "growing",
        }
    }
}
