//! The probes of a query, one call at a time.

use super::{Detail, Query, query};
use crate::KeyMode;

/// Does what [`covers`](super::covers) does, for a caller that has to wait for each probe.
///
/// It keeps only the results so far, and plays them back to find the next probe.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    mode: KeyMode,
    detail: Detail,
    asked: usize,
    /// A bit for each probe. No query has more than those of every IPv4 and IPv6 length together.
    found: [u8; 40],
}

/// What a [`Lookup`] has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Look this hash up, and [`record`](Lookup::record) the result.
    Probe(u64),
    /// Whether an entry may cover the query.
    Answer(bool),
}

impl Lookup {
    /// Starts a query of a filter of domains or of addresses.
    pub const fn new(mode: KeyMode, detail: Detail) -> Self {
        Self { mode, detail, asked: 0, found: [0; 40] }
    }

    /// The next step. Give it the same query each time.
    pub fn next(&self, query: Query<'_>, hash: impl Fn(&[u8]) -> u64) -> Next {
        let (mut index, mut probe) = (0, None);
        let answer = query::is_covered(self.mode, &self.detail, query, &mut |key| {
            if index == self.asked {
                probe = Some(hash(key));
            }
            // Past the recorded results, `true` is the shortest way out.
            let found = index >= self.asked
                || self.found.get(index / 8).is_none_or(|byte| byte >> (index % 8) & 1 == 1);
            index += 1;
            found
        });
        probe.map_or(Next::Answer(answer), Next::Probe)
    }

    /// Takes the result of the probe that [`next`](Self::next) named.
    pub fn record(&mut self, found: bool) {
        if let Some(byte) = self.found.get_mut(self.asked / 8) {
            *byte |= u8::from(found) << (self.asked % 8);
        }
        self.asked += 1;
    }
}
