//! `cuckoo plan --window`

use std::io::{self, Write};

use anyhow::{Context, Result};
use cuckoo_std::{
    Builder, HEADER_LEN, HasherId, MAX_BITS, MAX_BUCKETS, MIN_BITS, Params, Span,
    window_buckets_for_kicks, window_keys_for_kicks,
};

use crate::commands::plan::{bloom_bytes, size_per_key, write_kick_limit};
use crate::commands::shape::Width;
use crate::text::{count, keys, percent, write_rows};

/// The bits of a slot that are its age.
const AGE_BITS: u32 = 3;

/// The slots that an inline window can have.
const INLINE_BITS: [u32; 3] = [12, 16, 32];

/// The options of `plan`, of which two decide the window.
pub struct WindowPlan<'a> {
    pub capacity: Option<usize>,
    pub memory: Option<usize>,
    pub width: &'a Width,
    pub hasher: Option<HasherId>,
    pub kick_limit: u16,
}

/// A window of the last `keys`.
#[derive(Clone, Copy)]
struct Window {
    keys: usize,
    params: Params,
}

impl WindowPlan<'_> {
    pub fn print(&self) -> Result<()> {
        let hasher = self.hasher.unwrap_or_default();
        // This gives the library's own error for a number or a rate that no window can have.
        let keys = self.capacity.unwrap_or(1);
        self.builder(keys, hasher)
            .window_params(Span::Last(keys.try_into().unwrap_or(u32::MAX)))?;
        let window = (self.choose(hasher, MIN_BITS + AGE_BITS..=MAX_BITS))
            .context("no such window fits in that much memory")?;

        let out = &mut io::stdout().lock();
        let bloom = bloom_bytes(window.keys, window.rate() / 2.0);
        let blooms = format!(
            "{} for two that rotate",
            size_per_key((2.0 * bloom).ceil() as usize, window.keys)
        );
        write_rows(out, &window.describe()?)?;
        write_rows(out, &[("Bloom filters", blooms)])?;

        let inline = |hasher| self.choose(hasher, INLINE_BITS.into_iter());
        if let Some(window) = inline(self.hasher.unwrap_or(HasherId::Murmur3)).or(inline(hasher)) {
            writeln!(out, "\nFor firmware, where a static window has one of a few widths:")?;
            write_rows(out, &window.describe()?)?;
            write_rows(out, &window.declarations())?;
            write_kick_limit(out, self.kick_limit)?;
        }
        Ok(())
    }

    /// The best window among ascending `widths` of a slot, if any meets the options.
    fn choose(&self, hasher: HasherId, widths: impl Iterator<Item = u32>) -> Option<Window> {
        let mut choices = widths.filter_map(|bits| self.sized(bits, hasher));
        if self.capacity.is_some() && self.memory.is_some() {
            return choices.filter(|it| it.params.image_len().ok() <= self.memory).last();
        }
        choices.find(|window| {
            let params =
                self.builder(window.keys, hasher).window_params(Span::Last(window.keys as u32));
            params.is_ok_and(|least| window.params.bits >= self.width.bits.unwrap_or(least.bits))
        })
    }

    fn sized(&self, bits: u32, hasher: HasherId) -> Option<Window> {
        let keys = self.capacity.or_else(|| {
            let pairs = self.memory?.checked_sub(HEADER_LEN)? / bits as usize;
            let keys = window_keys_for_kicks((2 * pairs).min(MAX_BUCKETS), self.kick_limit);
            Some(keys.min(Span::MAX as usize)).filter(|&keys| keys > 0)
        })?;
        let buckets = window_buckets_for_kicks(keys, self.kick_limit);
        Some(Window { keys, params: Params { hasher, ..Params::new(buckets, bits) } })
    }

    fn builder(&self, keys: usize, hasher: HasherId) -> Builder {
        let builder = Builder::new(keys).hasher(hasher).kick_limit(self.kick_limit);
        self.width.rate().map_or(builder, |rate| builder.error_rate(rate))
    }
}

impl Window {
    /// Keys outstay the window by up to a sixth of it, and match until they go.
    fn rate(&self) -> f64 {
        let fingerprints = Params { bits: self.params.bits - AGE_BITS, ..self.params };
        fingerprints.false_positive_rate(self.keys + self.keys.div_ceil(6))
    }

    fn describe(&self) -> Result<[(&'static str, String); 4]> {
        let Params { buckets, bits, .. } = self.params;
        Ok([
            ("window", format!("the last {}", keys(self.keys))),
            ("size", size_per_key(self.params.image_len()?, self.keys)),
            ("error rate", percent(self.rate())),
            ("table", format!("{} buckets, {bits}-bit slots", count(buckets))),
        ])
    }

    fn declarations(&self) -> [(&'static str, String); 2] {
        let Self { keys, params: Params { buckets, bits, hasher, .. } } = self;
        [
            ("Rust", format!("WindowFilter<{buckets}, Last<{keys}>, Fp{bits}, {hasher:?}>")),
            ("C", format!("uint8_t buffer[CUCKOO_BUFFER_SIZE({buckets}, {bits})];")),
        ]
    }
}
