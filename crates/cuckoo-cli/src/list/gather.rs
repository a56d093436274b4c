//! Turns the lines of a list into the keys that a filter stores.

use std::mem;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use cuckoo_std::kind::Detail;
use cuckoo_std::ledger::Spool;

use super::census::{Census, Strays};
use crate::keys::{Batch, Job, Mark};
use crate::kinds::hex::{self, Notation};
use crate::kinds::{Kind, addresses, domains};

/// Gives the keys of one source to a spool.
pub struct Gather {
    pub keys: Arc<Spool>,
    pub kind: Kind,
    /// That of an empty filter of this kind.
    pub detail: Detail,
    pub is_adblock: bool,
    /// The start of a list that is taken for text, unless its later lines say otherwise.
    pub watched: Option<Census>,
    pub findings: Mutex<Findings>,
}

/// What the lines have shown, beside their keys.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub detail: Detail,
    pub lengths: Lengths,
    pub strays: Strays,
}

/// Whether all keys so far are digests of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lengths {
    #[default]
    NoKeys,
    Digests(u8),
    Mixed,
}

impl Findings {
    pub fn add(&mut self, more: Self) {
        self.detail.iter_mut().zip(more.detail).for_each(|(ours, theirs)| *ours |= theirs);
        self.lengths.add(more.lengths);
        self.strays.add(more.strays);
    }
}

impl Lengths {
    #[inline(always)]
    fn add(&mut self, more: Self) {
        if more != Self::NoKeys && more != *self {
            *self = if *self == Self::NoKeys { more } else { Self::Mixed };
        }
    }
}

/// A thread's findings since it last delivered, and its buffers.
#[derive(Default)]
pub struct Harvest {
    findings: Findings,
    /// The keys of the batch in hand, one after another, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Gather {
    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Appends the keys that store the entries of a line, or none if the line is bad.
    #[inline(always)]
    fn store(
        &self,
        value: &[u8],
        Harvest { findings, bytes, ends }: &mut Harvest,
    ) -> Result<(), Mark> {
        let (start, known) = (bytes.len(), ends.len());
        let mut put = |key: &[u8]| {
            bytes.extend_from_slice(key);
            ends.push(bytes.len());
        };
        let stored = match self.kind {
            Kind::Domains => domains::read(value, self.is_adblock, |name| {
                name.store(&mut findings.detail, &mut put)
            }),
            Kind::Addresses => {
                addresses::read(value).map(|range| range.store(&mut findings.detail, put))
            }
            Kind::Hex { .. } if value.starts_with(b"#") => Err(Mark::Blank),
            Kind::Hex { digest_len } => {
                hex::read(value, digest_len, bytes).map_err(Mark::from).map(|notation| {
                    let len = u8::try_from(bytes.len() - start)
                        .ok()
                        .filter(|_| notation != Notation::Bytes);
                    findings.lengths.add(len.map_or(Lengths::Mixed, Lengths::Digests));
                    ends.push(bytes.len());
                })
            }
            Kind::Text { .. } => {
                put(value);
                Ok(())
            }
        };
        if stored.is_err() {
            bytes.truncate(start);
            ends.truncate(known);
        }
        stored
    }
}

impl Job for Gather {
    type Output = Harvest;

    fn work(&self, batch: &mut Batch, harvest: &mut Harvest) -> Result<()> {
        self.kind.tidy(batch);
        if let Some(census) = &self.watched {
            census.watch(batch, &mut harvest.findings.strays);
        }
        if let Kind::Text { .. } = self.kind {
            // Text needs no copy.
            if batch.values.iter().all(|value| !value.is_empty()) {
                return Ok(self.keys.extend(batch.values)?);
            }
            let keys: Vec<_> = batch.values.iter().filter(|value| !value.is_empty()).collect();
            return Ok(self.keys.extend(&keys)?);
        }
        harvest.findings.add(Findings { detail: self.detail, ..Findings::default() });
        harvest.bytes.clear();
        harvest.ends.clear();
        batch.read_keys(|_, value| self.store(value, harvest));
        let mut start = 0;
        let key = |&end: &usize| &harvest.bytes[mem::replace(&mut start, end)..end];
        Ok(self.keys.extend_stored(&harvest.ends.iter().map(key).collect::<Vec<_>>())?)
    }

    /// Ends the scan once the list has turned out to be no text.
    fn deliver(&self, harvest: &mut Harvest) -> Result<ControlFlow<()>> {
        let mut findings = self.findings();
        findings.add(mem::take(&mut harvest.findings));
        let late = self.watched.as_ref().and_then(|census| census.late_listing(&findings.strays));
        Ok(if late.or(findings.strays.run).is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }
}
