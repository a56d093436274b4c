//! The options that decide a table's fingerprints, which `build` and `plan` share.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cuckoo_std::{Builder, DEFAULT_ERROR_RATE, HasherId, MAX_BITS, MIN_BITS, Params};

use crate::number;

#[derive(Debug, clap::Args)]
pub struct Width {
    /// The highest chance of MAYBE for a key that is not on the list [default: 0.001]
    #[arg(short, long, value_name = "P", value_parser = number::rate, conflicts_with = "bits")]
    pub error_rate: Option<f64>,

    /// The width of a fingerprint, from 8 to 32, in place of an error rate
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(MIN_BITS)..=MAX_BITS.into()))]
    pub bits: Option<u32>,

    /// Save one bit a slot, for slower lookups
    #[arg(long)]
    pub compact: bool,
}

impl Width {
    /// The error rate to meet, unless a width was given in its place.
    pub fn rate(&self) -> Option<f64> {
        self.bits.is_none().then(|| self.error_rate.unwrap_or(DEFAULT_ERROR_RATE))
    }

    /// The parameters of a filter for `capacity` keys, with a random seed.
    pub fn params(&self, capacity: usize, hasher: HasherId) -> Result<Params> {
        // Any rate will do here, as `fit` sets the width.
        let sized = Builder::new(capacity).error_rate(0.5).compact(self.compact).params()?;
        self.fit(Params { hasher, ..sized })
    }

    /// `params` with the width that was given, or that their size, hasher and kind of key need.
    pub fn fit(&self, params: Params) -> Result<Params> {
        match self.rate() {
            Some(rate) => Ok(params.with_error_rate(rate)?),
            None => Ok(Params { bits: self.bits.unwrap_or(params.bits), ..params }),
        }
    }
}

pub fn hasher() -> impl TypedValueParser<Value = HasherId> {
    PossibleValuesParser::new(["xxh3", "murmur3", "siphash"]).map(|name| match name.as_str() {
        "murmur3" => HasherId::Murmur3,
        "siphash" => HasherId::SipHash,
        _ => HasherId::Xxh3,
    })
}
