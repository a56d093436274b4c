//! Asks a filter about the values of a batch.
//!
//! Lookups are fastest many at a time. So a first pass lists every probe of every line as if all
//! answered NO, and looks them up together. Only a line with a hit is then asked step by step, and
//! only if one hit does not settle it.

use std::path::Path;

use anyhow::{Result, bail};
use cuckoo_std::kind::Detail;
use cuckoo_std::ledger::{Ledger, Store, StoreError};
use cuckoo_std::{
    Hashed, HasherId, HeapFilter, KeyHasher, KeyMode, Murmur3, Params, SipHash, Xxh3,
};
use sha1::Digest as _;

use crate::keys::{Batch, Mark};
use crate::kinds::Kind;

/// A hash that is taken of each key before it is looked up.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Digest {
    Sha1,
    Sha256,
}

/// A filter, and how to ask it.
pub struct Asker {
    filter: HeapFilter,
    /// If matches are to be confirmed.
    ledger: Option<Ledger>,
    params: Params,
    kind: Kind,
    digest: Option<Digest>,
}

/// A thread's buffers.
#[derive(Default)]
pub struct Scratch {
    found: Vec<bool>,
    probes: Vec<Hashed>,
    /// For each line with a key, its index and where its probes end.
    ends: Vec<(usize, usize)>,
    bytes: Vec<u8>,
}

impl Asker {
    pub fn load(path: &Path, digest: Option<Digest>, is_exact: bool) -> Result<Self> {
        let (filter, ledger) = if is_exact {
            Store::at(path)?.load_exact().map(|(filter, ledger)| (filter, Some(ledger)))?
        } else {
            (HeapFilter::load(path).map_err(|error| StoreError::Filter(path.into(), error))?, None)
        };
        let params = filter.params();
        let kind = Kind::of(&params);
        match (digest, kind) {
            (None, _) | (_, Kind::Hex { digest_len: None }) => {}
            (_, Kind::Text { .. }) if params.key_mode == KeyMode::Raw => {}
            (Some(digest), Kind::Hex { digest_len: Some(len) }) if digest.len() == len => {}
            (Some(digest), Kind::Hex { digest_len: Some(len) }) => bail!(
                "{}: its digests have {} hex digits, and those of this --digest have {}",
                path.display(),
                2 * u32::from(len),
                2 * digest.len()
            ),
            _ => bail!("{}: --digest needs a filter that was built with --hex", path.display()),
        }
        Ok(Self { filter, ledger, params, kind, digest })
    }

    /// The answer for each line that has a key. The others are marked as what they are.
    pub fn ask<'a>(&self, batch: &mut Batch, scratch: &'a mut Scratch) -> Result<&'a [bool]> {
        // The spaces in a password count.
        if self.digest.is_some() {
            batch.tidy(true)
        } else {
            self.kind.tidy(batch)
        }
        scratch.found.clear();
        scratch.found.resize(batch.lines.len(), false);
        match self.params.hasher {
            HasherId::Murmur3 => self.answer::<Murmur3>(batch, scratch)?,
            HasherId::SipHash => self.answer::<SipHash>(batch, scratch)?,
            _ => self.answer::<Xxh3>(batch, scratch)?,
        }
        Ok(&scratch.found)
    }

    fn answer<H: KeyHasher>(&self, batch: &mut Batch, scratch: &mut Scratch) -> Result<()> {
        let is_text = matches!(self.kind, Kind::Text { .. }) && self.digest.is_none();
        if is_text {
            let found = &mut scratch.found[..];
            self.filter.contains_many(batch.values, |index, answer| found[index] = answer);
        } else {
            self.probe::<H>(batch, scratch);
        }
        let has_wide_entries = matches!(self.kind, Kind::Domains | Kind::Addresses)
            && self.params.detail != Detail::default();
        if !has_wide_entries && self.ledger.is_none() {
            return Ok(());
        }
        let mut failure = None;
        let mut holds = |key: &[u8]| {
            (is_text || self.filter.contains(Hashed(H::hash(key, self.params.seed))))
                && self.ledger.as_ref().is_none_or(|ledger| {
                    ledger.holds(key).map_err(|error| failure = Some(error)).unwrap_or(false)
                })
        };
        for (value, found) in batch.values.iter().zip(&mut scratch.found).filter(|it| *it.1) {
            *found = self.is_covered(value, &mut scratch.bytes, &mut holds) == Ok(true);
        }
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Notes the lines for which any probe is a hit.
    fn probe<H: KeyHasher>(&self, batch: &mut Batch, scratch: &mut Scratch) {
        let Scratch { found, probes, ends, bytes } = scratch;
        probes.clear();
        ends.clear();
        batch.read_keys(|index, value| {
            let listed = self.is_covered(
                value,
                bytes,
                #[inline(always)]
                |key| {
                    probes.push(Hashed(H::hash(key, self.params.seed)));
                    false
                },
            );
            ends.push((index, probes.len()));
            listed.map(drop)
        });
        let mut line = 0;
        self.filter.contains_many(probes, |probe, answer| {
            if answer {
                line += ends[line..].iter().take_while(|&&(_, end)| end <= probe).count();
                found[ends[line].0] = true;
            }
        });
    }

    #[inline(always)]
    fn is_covered(
        &self,
        value: &[u8],
        scratch: &mut Vec<u8>,
        mut holds: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Mark> {
        match self.digest {
            None => self.kind.is_covered(value, &self.params.detail, scratch, holds),
            Some(Digest::Sha1) => Ok(holds(&sha1::Sha1::digest(value))),
            Some(Digest::Sha256) => Ok(holds(&sha2::Sha256::digest(value))),
        }
    }
}

impl Digest {
    fn len(self) -> u8 {
        match self {
            Self::Sha1 => 20,
            Self::Sha256 => 32,
        }
    }
}
