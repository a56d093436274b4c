//! The quick way for the lines that are one IP address each, as most of a log's are.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use anyhow::Result;
use cuckoo_std::Key;
use cuckoo_std::kind::IpRange;

use super::loaded::Loaded;
use crate::keys::Batch;

/// A thread's buffers. Each family has its own, as lookups are fastest among their like.
#[derive(Default)]
pub struct Addresses {
    v4: Listed<Ipv4Addr>,
    v6: Listed<Ipv6Addr>,
}

/// Addresses, and the line of each.
struct Listed<A> {
    addresses: Vec<A>,
    lines: Vec<usize>,
}

impl Addresses {
    /// Answers for the lines of a tidy batch that are single addresses, and returns the others.
    pub fn ask(
        &mut self,
        filter: &Loaded,
        batch: &Batch,
        found: &mut [bool],
    ) -> Result<Vec<usize>> {
        let may_be_v4 =
            |value: &&[u8]| value.first_chunk::<4>().is_some_and(|it| it.contains(&b'.'));
        let others = if batch.values.iter().any(may_be_v4) {
            let lines = self.v4.take_plain(batch.values);
            let values: Vec<_> = lines.iter().map(|&line| batch.values[line]).collect();
            self.take_singles(&values, |i| lines[i])
        } else {
            self.take_singles(batch.values, |line| line)
        };
        self.v4.ask(filter, found)?;
        self.v6.ask(filter, found)?;
        Ok(others)
    }

    /// Adds the values that are one address in any spelling, and returns the lines of the others.
    fn take_singles(&mut self, values: &[&[u8]], line_of: impl Fn(usize) -> usize) -> Vec<usize> {
        let mut others = Vec::new();
        IpRange::parse_many(
            values,
            #[inline(always)]
            |i, range| match range.ok().filter(|range| range.is_single()).map(IpRange::first) {
                Some(IpAddr::V4(address)) => self.v4.push(address, line_of(i)),
                Some(IpAddr::V6(address)) => self.v6.push(address, line_of(i)),
                None => others.push(line_of(i)),
            },
        );
        others
    }
}

impl Listed<Ipv4Addr> {
    /// Starts with the values that are an IPv4 address and no more, and returns the other lines.
    fn take_plain(&mut self, values: &[&[u8]]) -> Vec<usize> {
        // Writing by index is quicker than pushing, which stores the length each time.
        self.addresses.resize(values.len(), Ipv4Addr::UNSPECIFIED);
        self.lines.resize(values.len(), 0);
        let (addresses, lines) = (&mut self.addresses[..], &mut self.lines[..]);
        let (mut len, mut others) = (0, Vec::new());
        IpRange::plain_v4_many(
            values,
            #[inline(always)]
            |line, address| match address {
                Some(address) => {
                    (addresses[len], lines[len]) = (address, line);
                    len += 1;
                }
                None => others.push(line),
            },
        );
        self.addresses.truncate(len);
        self.lines.truncate(len);
        others
    }
}

impl<A: Key + Into<IpAddr> + Copy> Listed<A> {
    #[inline(always)]
    fn push(&mut self, address: A, line: usize) {
        self.addresses.push(address);
        self.lines.push(line);
    }

    /// Answers for the addresses, and forgets them.
    fn ask(&mut self, filter: &Loaded, found: &mut [bool]) -> Result<()> {
        let lines = &self.lines[..];
        let asked =
            filter.contains_addresses(&self.addresses, |i, answer| found[lines[i]] = answer);
        self.addresses.clear();
        self.lines.clear();
        asked
    }
}

impl<A> Default for Listed<A> {
    fn default() -> Self {
        Self { addresses: Vec::new(), lines: Vec::new() }
    }
}
