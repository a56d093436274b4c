//! Prints the lines of the input that `check` and `uniq` let through.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use anyhow::{Context, Result};

use crate::exit::is_closed_pipe;
use crate::text::escape;

/// A buffer that has grown beyond this for a long line gives the rest back.
const KEPT_CAPACITY: usize = 1 << 20;

/// Where standard output goes. Only a terminal gets lines escaped.
#[derive(Clone, Copy)]
pub struct Output {
    is_terminal: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self { is_terminal: io::stdout().is_terminal() }
    }

    /// Appends a line and its end to `text`.
    #[inline(always)]
    pub fn push_line(self, line: &[u8], text: &mut Vec<u8>) {
        if self.is_terminal {
            escape(line, text);
        } else {
            text.extend_from_slice(line);
        }
        text.push(b'\n');
    }
}

/// Empties a buffer of lines for its next use.
pub fn clear(text: &mut Vec<u8>) {
    text.clear();
    text.shrink_to(KEPT_CAPACITY);
}

/// Whether to go on after a write. It is no error if nobody reads the output any more.
pub fn flow_after(written: io::Result<()>) -> Result<ControlFlow<()>> {
    match written {
        Err(error) if is_closed_pipe(&error) => Ok(ControlFlow::Break(())),
        written => written.map(ControlFlow::Continue).context("cannot write the output"),
    }
}
