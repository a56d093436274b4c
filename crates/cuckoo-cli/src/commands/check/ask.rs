//! Asks a filter about the values of a batch.
//!
//! Lookups are fastest many at a time. So a first pass lists every probe of every line as if all
//! answered NO, and looks them up together. A line is asked again, step by step, only if it has a
//! hit and that does not settle it.

use std::path::Path;

use anyhow::{Result, bail};
use cuckoo_std::kind;
use cuckoo_std::{Hashed, KeyMode, Params};
use sha1::Digest as _;

use super::addresses::Addresses;
use super::loaded::Loaded;
use crate::keys::{Batch, Mark};
use crate::kinds::{Kind, hex};

/// A hash that is taken of each key before it is looked up.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Digest {
    Sha1,
    Sha256,
}

/// A filter, and how to ask it.
pub struct Asker {
    filter: Loaded,
    kind: Kind,
    digest: Option<Digest>,
}

/// A thread's buffers.
#[derive(Default)]
pub struct Scratch {
    found: Vec<bool>,
    probes: Vec<Hashed>,
    origins: Vec<Origin>,
    addresses: Addresses,
    bytes: Vec<u8>,
}

/// The line that a probe is for.
#[derive(Clone, Copy)]
struct Origin {
    index: u32,
    is_settled_by_hit: bool,
}

impl Asker {
    pub fn load(path: &Path, digest: Option<Digest>, is_exact: bool) -> Result<Self> {
        let filter = Loaded::load(path, is_exact)?;
        let (kind, path) = (Kind::of(filter.params()), path.display());
        match (digest.map(Digest::len), kind) {
            (None, _) | (_, Kind::Hex { digest_len: None }) => {}
            _ if filter.params().key_mode == KeyMode::Raw => {}
            (Some(asked), Kind::Hex { digest_len: Some(held) }) if asked == held => {}
            (Some(asked), Kind::Hex { digest_len: Some(held) }) => {
                let (held, asked) = (2 * u32::from(held), 2 * asked);
                bail!("{path}: its digests have {held} hex digits, but --digest gives {asked}")
            }
            _ => bail!("{path}: --digest needs a filter that was built with --hex"),
        }
        Ok(Self { filter, kind, digest })
    }

    /// The answer for each line that has a key. The others are marked as what they are.
    pub fn ask<'a>(&self, batch: &mut Batch, scratch: &'a mut Scratch) -> Result<&'a [bool]> {
        scratch.found.clear();
        scratch.found.resize(batch.lines.len(), false);
        match self.digest {
            // The spaces in a password count.
            Some(_) => batch.tidy(true),
            None => self.kind.tidy(batch),
        }
        let mut unsettled = Vec::new();
        match (self.kind, self.digest) {
            (Kind::Text { .. }, None) => {
                let found = &mut scratch.found[..];
                self.filter.contains_many(batch.values, |index, answer| found[index] = answer)?;
            }
            (Kind::Hex { digest_len }, None) => {
                self.ask_hex(batch, digest_len, scratch, &mut unsettled)?
            }
            (Kind::Addresses, None) => {
                let others = scratch.addresses.ask(&self.filter, batch, &mut scratch.found)?;
                self.ask_probes(batch, others.into_iter(), scratch, &mut unsettled)?
            }
            _ => self.ask_probes(batch, 0..batch.lines.len(), scratch, &mut unsettled)?,
        }
        if self.filter.is_exact() {
            unsettled.extend(
                (0..batch.lines.len()).filter(|&i| scratch.found[i] && batch.marks[i].is_key()),
            );
        }
        unsettled.dedup();
        for index in unsettled {
            scratch.found[index] = self.ask_again(batch.values[index], &mut scratch.bytes)?;
        }
        Ok(&scratch.found)
    }

    /// Decodes all keys before any is hashed, as a hash would wait for bytes just written.
    fn ask_hex(
        &self,
        batch: &mut Batch,
        digest_len: Option<u8>,
        scratch: &mut Scratch,
        unsettled: &mut Vec<usize>,
    ) -> Result<()> {
        let Scratch { found, bytes, .. } = scratch;
        let mut places = vec![0..0; found.len()];
        bytes.clear();
        batch.read_keys(|index, value| {
            let start = bytes.len();
            if hex::read(value, digest_len, bytes)?.may_be_stored_whole(digest_len) {
                unsettled.push(index);
            }
            places[index] = start..bytes.len();
            Ok(())
        });
        let keys: Vec<_> = places.into_iter().map(|place| &bytes[place]).collect();
        self.filter.contains_many(&keys, |index, answer| found[index] = answer)
    }

    /// Looks up all probes of these lines together.
    fn ask_probes(
        &self,
        batch: &mut Batch,
        lines: impl Iterator<Item = usize>,
        scratch: &mut Scratch,
        unsettled: &mut Vec<usize>,
    ) -> Result<()> {
        let Scratch { found, probes, origins, bytes, .. } = scratch;
        let Params { key_mode, detail, .. } = *self.filter.params();
        probes.clear();
        origins.clear();
        batch.read_keys_at(lines, |index, value| {
            let listed = self.is_covered(
                value,
                bytes,
                #[inline(always)]
                |key| {
                    let is_settled_by_hit = !kind::may_have_echoes(key_mode, &detail, key);
                    probes.push(self.filter.hash(key));
                    origins.push(Origin { index: index as u32, is_settled_by_hit });
                    false
                },
            );
            listed.map(drop)
        });
        self.filter.contains_many(probes, |probe, is_hit| {
            let Origin { index, is_settled_by_hit } = origins[probe];
            // Without a branch on the answer, which can be as random as a coin.
            found[index as usize] |= is_hit & is_settled_by_hit;
            if is_hit & !is_settled_by_hit {
                unsettled.push(index as usize);
            }
        })
    }

    fn ask_again(&self, value: &[u8], scratch: &mut Vec<u8>) -> Result<bool> {
        let mut failure = None;
        let holds: &mut dyn FnMut(&[u8]) -> bool = &mut |key| {
            self.filter.holds(key).map_err(|error| failure = Some(error)).unwrap_or(false)
        };
        let is_covered = self.is_covered(value, scratch, holds) == Ok(true);
        failure.map_or(Ok(is_covered), Err)
    }

    #[inline(always)]
    fn is_covered(
        &self,
        value: &[u8],
        scratch: &mut Vec<u8>,
        mut holds: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Mark> {
        match self.digest {
            None => self.kind.is_covered(value, &self.filter.params().detail, scratch, holds),
            Some(Digest::Sha1) => Ok(holds(&sha1::Sha1::digest(value))),
            Some(Digest::Sha256) => Ok(holds(&sha2::Sha256::digest(value))),
        }
    }
}

impl Digest {
    /// In bytes.
    fn len(self) -> u8 {
        match self {
            Self::Sha1 => 20,
            Self::Sha256 => 32,
        }
    }
}
