//! What the threads of a run share.

use cuckoo_std::{Hashed, HeapWindow};

use super::span;
use crate::text::{count, counted, note};

/// The window, and what it has seen in this run.
pub struct Memory {
    pub window: HeapWindow,
    /// When it was last told the time.
    pub ticked: u64,
    /// Lines with a key.
    pub lines: usize,
    pub printed: usize,
    refused: usize,
    /// Whether a write is under way.
    pub is_printing: bool,
    /// Whether the run is being wound up.
    pub is_stopped: bool,
}

impl Memory {
    pub fn new(window: HeapWindow, ticked: Option<u64>) -> Self {
        let ticked = ticked.unwrap_or_else(span::now);
        Self {
            window,
            ticked,
            lines: 0,
            printed: 0,
            refused: 0,
            is_printing: false,
            is_stopped: false,
        }
    }

    /// No time passes when the clock is set back, so nothing is forgotten early.
    pub fn tick(&mut self) {
        let now = span::now();
        self.window.tick(now.saturating_sub(self.ticked));
        self.ticked = now;
    }

    /// Records keys, and tells `each` whether to print the line of each.
    pub fn record(&mut self, keys: &[Hashed], mut each: impl FnMut(usize, bool)) {
        let mut refused = 0;
        self.window.insert_many(keys, |index, result| {
            refused += usize::from(result.is_err());
            each(index, result != Ok(false));
        });
        if self.refused == 0 && refused > 0 {
            note(
                "cuckoo: warning: the window is full, so some lines are printed but not remembered, \
                 and may be printed again. Raise --capacity",
            );
        }
        self.refused += refused;
    }

    pub fn summary(&self) -> String {
        let rate = self.window.false_positive_rate();
        let loss = match rate * self.printed as f64 {
            ..0.01 => "fewer than 0.01".into(),
            loss @ ..10.0 => format!("about {loss:.2}"),
            loss => format!("about {}", count(loss.round() as usize)),
        };
        let (printed, lines) = (count(self.printed), counted(self.lines, "line"));
        let summary =
            format!("printed {printed} of {lines}; false positives may have cost {loss} new lines");
        match self.refused {
            0 => summary,
            refused => format!("{summary}; {} found the window full", counted(refused, "line")),
        }
    }
}
