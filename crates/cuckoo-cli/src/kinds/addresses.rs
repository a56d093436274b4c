//! The lines of address lists.

use cuckoo_std::kind::{IpRange, SpellingError};

use super::is_comment;
use crate::keys::Mark;

/// The address or range in `text`, which may have a comment after it.
#[inline(always)]
pub fn read(text: &[u8]) -> Result<IpRange, Mark> {
    IpRange::parse(text).or_else(|error| before_comment(text, error))
}

fn before_comment(text: &[u8], error: SpellingError) -> Result<IpRange, Mark> {
    // This spares most text the search.
    if text.first().is_some_and(|first| first.is_ascii_alphabetic() && !first.is_ascii_hexdigit()) {
        return Err(error.into());
    }
    match (0..text.len()).find(|&at| is_comment(&text[at..])) {
        Some(0) => Err(Mark::Blank),
        Some(at) => Ok(IpRange::parse(&text[..at])?),
        None => Err(error.into()),
    }
}
