//! Spends memory to answer for addresses faster than a filter alone can.

use alloc::boxed::Box;
use core::fmt;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::family::Family;
use super::group::{GROUP, Group, Groups};
use super::sieve::Sieve;
use crate::arch::{Aligned, set_bits, with_widest_vectors};
use crate::error::same;
use crate::filter::memory::zeroed;
use crate::key::Hashing;
use crate::{Error, Field, HeapFilter, KeyMode, Params, SLOTS};

/// A filter of addresses, made ready for a long run of lookups.
///
/// A public list has ranges of two dozen lengths, and each length is a probe. The index works out
/// the answers for the broad IPv4 ranges once, and rules out most other probes before they reach
/// the table. Its answers are exactly the filter's. It takes 16 bytes for each bucket, and up to
/// 200 KiB more.
///
/// ```
/// use cuckoo_core::kind::AddressIndex;
/// use cuckoo_core::{HeapFilter, KeyMode, Params};
///
/// let params = Params { key_mode: KeyMode::Addresses, ..Params::new(8, 16) };
/// let mut blocked = HeapFilter::from_params(params)?;
/// blocked.insert("192.0.2.7")?;
///
/// let (visitors, mut is_blocked) = ([[192, 0, 2, 7], [192, 0, 2, 8]], [false; 2]);
/// AddressIndex::new(blocked)?.contains_many(&visitors, |i, answer| is_blocked[i] = answer);
/// assert_eq!(is_blocked, [true, false]);
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct AddressIndex {
    filter: HeapFilter,
    sieve: Sieve,
    /// A bit for each IPv4 prefix of [`BROAD_V4`] bits: whether a broad range covers it.
    broad: Box<[u32]>,
}

const BROAD_V4: u8 = Ipv4Addr::BROAD;
const BROAD_WORDS: usize = (1 << BROAD_V4) / 32;

impl AddressIndex {
    /// Reads the whole table of `filter`, and keeps it.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless the filter is of addresses, and [`Error::OutOfMemory`].
    pub fn new(filter: HeapFilter) -> Result<Self, Error> {
        same(Field::KeyMode, KeyMode::Addresses, filter.params().key_mode)?;
        let mut index = Self { sieve: Sieve::of(&filter)?, filter, broad: Box::default() };
        index.broad = index.covered_by_broad()?;
        Ok(index)
    }

    /// About how many lookups repay the making of an index. `None` if the filter is not of
    /// addresses, or has too few lengths of range to gain by one.
    pub fn pays_after(params: &Params) -> Option<u64> {
        let detail = &params.detail;
        let lengths = Ipv4Addr::lengths(detail).count().max(Ipv6Addr::lengths(detail).count());
        // Counted in probes, of which a lookup saves about one for each length.
        let cost = (params.buckets as u64).saturating_mul(2 * SLOTS as u64).max(1 << BROAD_V4);
        (params.key_mode == KeyMode::Addresses && lengths > 1).then(|| cost / lengths as u64)
    }

    /// Passes the index and the answer of each address to `each`, in order. It is fastest where
    /// all are of one family.
    #[inline]
    pub fn contains_many(
        &self,
        addresses: &[impl Into<IpAddr> + Copy],
        mut each: impl FnMut(usize, bool),
    ) {
        let mut groups = Groups::EMPTY;
        for (addresses, start) in addresses.chunks(GROUP).zip((0..).step_by(GROUP)) {
            (groups.v4.members, groups.v6.members) = (0, 0);
            addresses.iter().enumerate().for_each(|(i, &address)| groups.set(i, address.into()));
            let found = self.contains_groups(&groups);
            (0..addresses.len()).for_each(|i| each(start + i, found >> i & 1 == 1));
        }
    }

    /// The filter, for all other questions.
    pub fn filter(&self) -> &HeapFilter {
        &self.filter
    }

    /// Sets a bit for each address that is covered.
    fn contains_groups(&self, Groups { v4, v6 }: &Groups) -> u64 {
        let detail = self.filter.0.hashing.detail();
        with_widest_vectors(
            #[inline(always)]
            |_| {
                let mut found = 0;
                if v4.members != 0 {
                    found = self.in_broad_ranges(v4);
                    for len in Group::<Ipv4Addr>::lengths(&detail).filter(|&len| len > BROAD_V4) {
                        found |= self.in_entries(v4, len, v4.members & !found);
                    }
                }
                if v6.members != 0 {
                    for len in Group::<Ipv6Addr>::lengths(&detail) {
                        found |= self.in_entries(v6, len, v6.members & !found);
                    }
                }
                found
            },
        )
    }

    #[inline(always)]
    fn in_broad_ranges(&self, group: &Group<Ipv4Addr>) -> u64 {
        let (Some(broad), mut found) = (self.broad.first_chunk::<BROAD_WORDS>(), 0) else {
            return group.members;
        };
        for (i, address) in group.addresses.iter().enumerate() {
            let prefix = address.to_bits() >> (Ipv4Addr::WIDTH - BROAD_V4);
            found |= u64::from(broad[prefix as usize / 32] >> (prefix % 32) & 1) << i;
        }
        found & group.members
    }

    /// Those of the `asked` addresses that an entry of this length covers.
    #[inline(always)]
    fn in_entries<A: Family>(&self, group: &Group<A>, len: u8, asked: u64) -> u64 {
        let Aligned(hashes) = &mut Aligned([0; GROUP]);
        group.hash(&self.filter.0.hashing, len, hashes);
        let passed = self.sieve.sift(hashes) & asked;
        if passed == 0 { 0 } else { self.confirm(group, len, passed) }
    }

    /// Asks the table about the addresses whose probes have `passed` the sieve.
    #[inline(never)]
    fn confirm<A: Family>(&self, group: &Group<A>, len: u8, passed: u64) -> u64 {
        let filter = &self.filter.0;
        let is_covered = |i: usize| {
            group.addresses[i % GROUP].all_keys(
                len,
                #[inline(always)]
                |key| filter.holds(filter.hashing.binary(key)),
            )
        };
        set_bits(passed).fold(0, |found, i| found | u64::from(is_covered(i)) << i)
    }

    /// Asks about every broad IPv4 range that there could be.
    fn covered_by_broad(&self) -> Result<Box<[u32]>, Error> {
        let (mut covered, detail) = (zeroed::<u32>(BROAD_WORDS)?, self.filter.0.hashing.detail());
        for len in Ipv4Addr::lengths(&detail).filter(|&len| len <= BROAD_V4) {
            let (ranges, prefixes_each) = (1usize << len, 1 << (BROAD_V4 - len));
            for start in (0..ranges).step_by(GROUP) {
                let mut firsts = Group::EMPTY;
                for range in start..ranges.min(start + GROUP) {
                    let prefix = (range * prefixes_each) as u32;
                    firsts.set(range, Ipv4Addr::from(prefix << (Ipv4Addr::WIDTH - BROAD_V4)));
                }
                let found = with_widest_vectors(
                    #[inline(always)]
                    |_| self.in_entries(&firsts, len, firsts.members),
                );
                for range in set_bits(found).map(|i| start + i) {
                    for prefix in range * prefixes_each..(range + 1) * prefixes_each {
                        covered[prefix / 32] |= 1 << (prefix % 32);
                    }
                }
            }
        }
        Ok(covered)
    }
}

impl fmt::Debug for AddressIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AddressIndex").field(&self.filter).finish()
    }
}
