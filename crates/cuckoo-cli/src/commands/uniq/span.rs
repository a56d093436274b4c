//! The span of a window as people type it, and the clock that it goes by.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cuckoo_std::Span;

use crate::number;
use crate::text::counted;

/// A tick. The longest span is then just under 463 days.
const TICK: Duration = Duration::from_millis(10);

pub fn lines(text: &str) -> Result<u32, String> {
    in_range(number::count(text)? as u128).ok_or("expected a number from 1 to 4G".into())
}

pub fn ticks(text: &str) -> Result<u32, String> {
    let time = humantime::parse_duration(text)
        .map_err(|_| "expected a time with its unit, such as 90s, 15m, 1h or 7d")?;
    in_range(time.as_nanos().div_ceil(TICK.as_nanos()))
        .ok_or("expected a time above 0, and of at most 462 days".into())
}

fn in_range(steps: u128) -> Option<u32> {
    steps.try_into().ok().filter(|steps| (1..=Span::MAX).contains(steps))
}

/// `the last 1,000 lines`, `1h 30m`
pub fn in_words(span: Span) -> String {
    match span {
        Span::Last(lines) => format!("the last {}", counted(lines as usize, "line")),
        Span::Within(ticks) => humantime::format_duration(TICK * ticks).to_string(),
    }
}

/// The ticks since 1970. This clock runs on between runs and while the machine sleeps.
pub fn now() -> u64 {
    let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    (time.as_nanos() / TICK.as_nanos()) as u64
}
