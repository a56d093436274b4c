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
        let mut others = self.v4.take_plain(batch.values);
        others.retain(|&line| {
            let single = IpRange::parse(batch.values[line]).ok().filter(|range| range.is_single());
            match single.map(IpRange::first) {
                Some(IpAddr::V4(address)) => self.v4.push(address, line),
                Some(IpAddr::V6(address)) => self.v6.push(address, line),
                None => {}
            }
            single.is_none()
        });
        self.v4.ask(filter, found)?;
        self.v6.ask(filter, found)?;
        Ok(others)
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
