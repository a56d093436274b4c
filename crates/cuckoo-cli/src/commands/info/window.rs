//! `cuckoo info` for a window.

use std::io::{self, Read};

use anyhow::Result;
use cuckoo_std::{Params, SLOTS, Span};
use serde_json::json;

use super::Common;
use crate::commands::uniq::{span, state};
use crate::text::{count, counted, keys, percent, write_rows};

/// The version of the format that every window has.
const FORMAT: u16 = 2;

/// Checks the window in `file`, and describes it.
pub fn describe(file: impl Read, as_json: bool, show_seed: bool) -> Result<()> {
    let (window, note) = state::read(file)?;
    let params @ Params { buckets, bits, .. } = window.params();
    let (items, capacity) = (window.count_keys(), window.capacity());
    let common = Common::of(params, window.table(), capacity, show_seed);
    let (load, error_rate) =
        (items as f64 / (buckets * SLOTS) as f64, window.false_positive_rate());
    let key_options = note.map(|note| note.key_options);
    let (last, within) = match window.span() {
        Span::Last(keys) => (Some(keys), None),
        Span::Within(ticks) => (None, Some(ticks)),
    };

    let out = &mut io::stdout().lock();
    if as_json {
        let facts = json!({
            "scheme": "window", "last": last, "within_ticks": within, "capacity": capacity,
            "items": items, "error_rate": error_rate, "load": load, "key_options": key_options,
            "format": FORMAT,
        });
        return Ok(common.write_json(facts, out)?);
    }
    // Only of the command's own windows is it known what a key and a tick are.
    let span = match window.span() {
        span if key_options.is_some() => span::in_words(span),
        Span::Last(last) => format!("the last {}", keys(last as usize)),
        Span::Within(ticks) => counted(ticks as usize, "tick"),
    };
    let held = format!("{} when it was saved", count(items));
    write_rows(out, &[("window", span), ("capacity", keys(capacity)), ("keys", held)])?;
    write_rows(out, &common.size_rows())?;
    let table = [
        ("error rate", format!("at most {}", percent(error_rate))),
        ("load", percent(load)),
        ("buckets", format!("{}, with slots of {bits} bits", count(buckets))),
    ];
    write_rows(out, &table)?;
    write_rows(out, &common.hashing_rows(""))?;
    let key = key_options.map_or("a program's".into(), |text| text.escape_debug().to_string());
    Ok(write_rows(out, &[("key", key), ("format", FORMAT.to_string())])?)
}
