//! From the value in a line to the keys of a filter, for each kind of key.
//!
//! The core knows what a name or a range is. This knows how lists write them.

pub mod addresses;
pub mod domains;
pub mod hex;

use cuckoo_std::kind::{Detail, SUBDOMAINS};
use cuckoo_std::{KeyMode, Params};

use crate::keys::{Batch, Fault, Mark, Place, is_remark};

/// How the values of lines are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text {
        keeps_spaces: bool,
    },
    /// Of any length, or only digests of this many bytes.
    Hex {
        digest_len: Option<u8>,
    },
    Domains,
    Addresses,
}

impl Kind {
    pub fn of(params: &Params) -> Self {
        use KeyMode::*;
        match params.key_mode {
            Raw | RawIgnoreCase | RawIgnoreCaseV1 => Self::Text { keeps_spaces: true },
            Trimmed | IgnoreCase | Verbatim | TrimmedV1 | IgnoreCaseV1 => {
                Self::Text { keeps_spaces: false }
            }
            Hex => Self::Hex { digest_len: None },
            Digests => Self::Hex { digest_len: Some(params.detail[0]) },
            Domains => Self::Domains,
            Addresses => Self::Addresses,
        }
    }

    /// [Tidies](Batch::tidy) a batch, and marks the lines that stand for nothing in this kind.
    #[inline]
    pub fn tidy(self, batch: &mut Batch) {
        batch.tidy(self == Self::Text { keeps_spaces: true });
        if batch.place == Place::Line || matches!(self, Self::Text { .. }) {
            return;
        }
        for ((line, value), mark) in batch.lines.iter().zip(&*batch.values).zip(&mut *batch.marks) {
            // Logs write `-` for an absent value.
            if *value == b"-" {
                *mark = Mark::Empty;
            } else if line.starts_with(b"#") && is_disabled(line, *mark) {
                *mark = Mark::Blank;
            }
        }
    }

    /// Whether an entry covers what `value` stands for. `holds` says whether a key is stored.
    #[inline(always)]
    pub fn is_covered(
        self,
        value: &[u8],
        detail: &Detail,
        scratch: &mut Vec<u8>,
        mut holds: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Mark> {
        match self {
            Self::Text { .. } => Ok(holds(value)),
            Self::Hex { digest_len } => {
                scratch.clear();
                let may_be_whole =
                    hex::read(value, digest_len, scratch)?.may_be_stored_whole(digest_len);
                Ok(holds(scratch)
                    || may_be_whole && {
                        scratch.clear();
                        hex::decode(value, scratch).is_ok() && holds(scratch)
                    })
            }
            Self::Domains => {
                let mut found = false;
                domains::read(value, false, |name| {
                    found = found || name.is_covered(detail, &mut holds)
                })?;
                Ok(found)
            }
            Self::Addresses => Ok(addresses::read(value)?.is_covered(detail, holds)),
        }
    }
}

/// Whether every entry of the filter covers the names under it.
pub fn has_subdomains(params: &Params) -> bool {
    params.key_mode == KeyMode::Domains && params.detail[0] & SUBDOMAINS[0] != 0
}

/// Whether a line that starts with `#` is a comment, and not a record such as `#12,a.example`.
fn is_disabled(line: &[u8], mark: Mark) -> bool {
    let is_hosts_line = || matches!(domains::Line::of(&line[1..]), domains::Line::Hosts(_));
    matches!(mark, Mark::Bad(Fault::MissingField))
        || mark.is_key() && (is_remark(line) || is_hosts_line())
}

/// Whether a line of a list is a comment, in any of the styles that lists have.
pub fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b';' | b'!', ..] | b"//" | [b'/', b'/', b' ', ..])
}

/// The text up to the first blank, and what follows the blanks.
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\t', text).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}
