//! `cuckoo info` for a window.

use std::io::{self, Read, Write};

use anyhow::Result;
use cuckoo_std::{HEADER_LEN, HasherId, Params, SLOTS, Span};
use serde_json::json;

use super::{span, state};
use crate::commands::info::name_of;
use crate::text::{count, counted, keys, percent, size, write_rows};

/// The version of the format that every window has.
const FORMAT: u16 = 2;

/// Checks the window in `file`, and describes it.
pub fn describe(file: impl Read, as_json: bool, show_seed: bool) -> Result<()> {
    let (window, note) = state::read(file)?;
    let Params { buckets, bits, hasher, key_mode, seed, .. } = window.params();
    let (items, capacity, bytes) =
        (window.count_keys(), window.capacity(), HEADER_LEN + window.table().len());
    let (load, error_rate) =
        (items as f64 / (buckets * SLOTS) as f64, window.false_positive_rate());
    let bits_per_key = (capacity > 0).then(|| bytes as f64 * 8.0 / capacity as f64);
    let seed = (show_seed || hasher != HasherId::SipHash).then(|| format!("{seed:#x}"));
    let key_options = note.map(|note| note.key_options);
    let (last, within) = match window.span() {
        Span::Last(keys) => (Some(keys), None),
        Span::Within(ticks) => (None, Some(ticks)),
    };

    let out = &mut io::stdout().lock();
    if as_json {
        let facts = json!({
            "scheme": "window", "last": last, "within_ticks": within, "capacity": capacity,
            "items": items, "bytes": bytes, "bits_per_key": bits_per_key, "error_rate": error_rate,
            "load": load, "buckets": buckets, "bits": bits, "hasher": hasher.to_string(),
            "seed": seed, "key_mode": name_of(key_mode), "key_options": key_options,
            "format": FORMAT,
        });
        return Ok(writeln!(out, "{facts:#}")?);
    }
    // Only of the command's own windows is it known what a key and a tick are.
    let span = match window.span() {
        span if key_options.is_some() => span::in_words(span),
        Span::Last(last) => format!("the last {}", keys(last as usize)),
        Span::Within(ticks) => counted(ticks as usize, "tick"),
    };
    let rows = [
        ("window", span),
        ("capacity", keys(capacity)),
        ("keys", format!("{} when it was saved", count(items))),
        ("size", size(bytes).to_string()),
        ("bits per key", bits_per_key.map_or("-".into(), |bits| format!("{bits:.2}"))),
        ("error rate", format!("at most {}", percent(error_rate))),
        ("load", percent(load)),
        ("buckets", format!("{}, with slots of {bits} bits", count(buckets))),
        ("hasher", hasher.to_string()),
        ("seed", seed.unwrap_or("secret (--show-seed prints it)".into())),
        ("key mode", name_of(key_mode).into()),
        ("key", key_options.map_or("a program's".into(), |text| text.escape_debug().to_string())),
        ("format", FORMAT.to_string()),
    ];
    Ok(write_rows(out, &rows)?)
}
