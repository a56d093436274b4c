//! A lookup that stops for each pair of reads.

use core::cell::Cell;
use core::fmt;
use core::ops::Range;

use super::{MAX_BUCKET_LEN, PagedFilter};
use crate::{Key, Layout, Scheme, Spot};

/// No query has more probes than there are lengths of IPv4 and IPv6 ranges, with their echoes.
const MAX_PROBES: usize = 320;

/// A lookup in a [`PagedFilter`] that leaves the reading to its caller. After a failed read, try
/// again or drop it: without the bytes it gives no answer.
///
/// ```
/// use cuckoo_core::paged::{MAX_BUCKET_LEN, PagedFilter, Step};
/// # let mut flash = [0; 1024];
/// # let mut filter = cuckoo_core::FilterMut::create(&mut flash, cuckoo_core::Params::new(100, 13))?;
/// # filter.insert("tulip")?;
/// # filter.seal();
///
/// let flowers = PagedFilter::open_trusted(&flash)?;
/// let (mut lookup, mut buckets) = (flowers.lookup("tulip"), [[0; MAX_BUCKET_LEN]; 2]);
/// while let Step::Read(ranges) = lookup.step() {
///     for (range, bucket) in ranges.into_iter().zip(&mut buckets) {
///         bucket[..range.len()].copy_from_slice(&flash[range]);
///     }
///     lookup.supply(&buckets);
/// }
/// assert_eq!(lookup.step(), Step::Answer(true));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct Lookup<'a, K, L: Layout, S: Scheme> {
    filter: &'a PagedFilter<L, S>,
    key: K,
    /// How many probes are done, and a bit for each that found its fingerprint.
    probes: usize,
    found: [u8; MAX_PROBES / 8],
    next: Next,
}

/// What a [`Lookup`] has come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Read these two ranges of the image, and [`supply`](Lookup::supply) them.
    Read([Range<usize>; 2]),
    /// `true` for MAYBE and `false` for NO.
    Answer(bool),
}

#[derive(Clone, Copy)]
enum Next {
    Probe(Spot),
    Answer(bool),
}

impl<'a, K: Key, L: Layout, S: Scheme> Lookup<'a, K, L, S> {
    pub(super) fn new(filter: &'a PagedFilter<L, S>, key: K) -> Self {
        let (found, next) = ([0; MAX_PROBES / 8], Next::Answer(true));
        let mut lookup = Self { filter, key, probes: 0, found, next };
        lookup.replay();
        lookup
    }

    /// What to do next. This stays the same until that is supplied.
    pub fn step(&self) -> Step {
        match self.next {
            Next::Probe(spot) => Step::Read(self.filter.ranges(spot)),
            Next::Answer(found) => Step::Answer(found),
        }
    }

    /// Takes the bytes of the two ranges, each at the start of its array.
    pub fn supply(&mut self, buckets: &[[u8; MAX_BUCKET_LEN]; 2]) {
        let Next::Probe(spot) = self.next else { return };
        let is_found = self.filter.search(spot, buckets);
        if let Some(byte) = self.found.get_mut(self.probes / 8) {
            *byte |= u8::from(is_found) << (self.probes % 8);
        }
        self.probes += 1;
        self.replay();
    }

    /// Finds the next step by running the whole lookup again, on the results that are known. So one
    /// piece of code decides on probes, whether or not it can wait for them.
    fn replay(&mut self) {
        let (asked, unknown) = (Cell::new(0), Cell::new(None));
        let answer = self.filter.answer(&self.key, |spot| {
            let probe = asked.replace(asked.get() + 1);
            if probe == self.probes {
                unknown.set(Some(spot));
            }
            // Past the known results, `true` is the shortest way out.
            probe >= self.probes
                || self.found.get(probe / 8).is_none_or(|byte| byte >> (probe % 8) & 1 == 1)
        });
        self.next = unknown.get().map_or(Next::Answer(answer), Next::Probe);
    }
}

impl<K, L: Layout, S: Scheme> fmt::Debug for Lookup<'_, K, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookup").field("probes", &self.probes).finish_non_exhaustive()
    }
}
