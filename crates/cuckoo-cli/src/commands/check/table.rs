//! The lookups that `check` makes, in a filter and its ledger.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cuckoo_std::kind::{IpRange, Sweep};
use cuckoo_std::ledger::{Ledger, Store, StoreError};
use cuckoo_std::{FileFilter, Hashed, Key, LoadError, Params};

use crate::kinds::Kind;

pub struct Table {
    filter: FileFilter,
    path: PathBuf,
    /// If matches are to be confirmed.
    ledger: Option<Ledger>,
    params: Params,
}

impl Table {
    pub fn load(path: &Path, is_exact: bool) -> Result<Self> {
        let (filter, ledger) = if is_exact {
            Store::at(path)?.load_exact().map(|(filter, ledger)| (filter.into(), Some(ledger)))?
        } else {
            let filter = FileFilter::open(path).map_err(|e| StoreError::Filter(path.into(), e))?;
            (filter.loading_when_cheaper(), None)
        };
        Ok(Self { params: filter.params(), filter, path: path.into(), ledger })
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn is_exact(&self) -> bool {
        self.ledger.is_some()
    }

    /// The hash of a key that is already in the form that the filter stores.
    #[inline(always)]
    pub fn hash(&self, key: &[u8]) -> Hashed {
        // A filter with a custom hasher does not load.
        Hashed(self.params.hasher.hash(key, self.params.seed).unwrap_or_default())
    }

    /// Passes on the index of each key, and whether the filter may have it.
    #[inline(always)]
    pub fn contains_many(&self, keys: &[impl Key], answer: impl FnMut(usize, bool)) -> Result<()> {
        self.filter.contains_many(keys, answer).map(drop).map_err(|error| self.failure(error))
    }

    /// Whether the filter has a key, and so does any ledger. Only text has yet to be brought into
    /// the stored form.
    pub fn holds(&self, key: &[u8]) -> Result<bool> {
        let may_hold = match Kind::of(&self.params) {
            Kind::Text { .. } => self.filter.contains(key),
            _ => self.filter.contains(self.hash(key)),
        }
        .map_err(|error| self.failure(error))?;
        Ok(may_hold && self.ledger.as_ref().map_or(Ok(true), |ledger| ledger.holds(key))?)
    }

    /// Calls `found` with the index of each address that an entry of this sweep may cover.
    pub fn sweep(
        &self,
        sweep: Sweep,
        addresses: &[Ipv4Addr],
        mut found: impl FnMut(usize),
    ) -> Result<()> {
        let (mut probes, mut hits) = (vec![Hashed::default(); addresses.len()], Vec::new());
        sweep.hash(&self.params, addresses, &mut probes).context("the hasher is a custom one")?;
        self.contains_many(&probes, |index, is_hit| {
            if is_hit {
                hits.push(index);
            }
        })?;
        for index in hits {
            let range = IpRange::new(addresses[index].into(), sweep.prefix_len());
            if range.filter(|_| sweep.is_broad()).map_or(Ok(true), |range| self.holds_all(range))? {
                found(index);
            }
        }
        Ok(())
    }

    fn failure(&self, error: LoadError) -> anyhow::Error {
        StoreError::Filter(self.path.clone(), error).into()
    }

    /// Whether it holds every key of an entry.
    fn holds_all(&self, range: IpRange) -> Result<bool> {
        let mut has_all = Ok(true);
        range.store(&mut Default::default(), |key| {
            if let Ok(true) = has_all {
                has_all = self.holds(key);
            }
        });
        has_all
    }
}
