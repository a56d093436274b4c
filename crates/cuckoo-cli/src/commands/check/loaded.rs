//! The lookups that `check` makes, in a filter and its ledger.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use cuckoo_std::kind::AddressIndex;
use cuckoo_std::ledger::{Ledger, Store, StoreError};
use cuckoo_std::{FileFilter, Hashed, Key, LoadError, Params};

use crate::kinds::Kind;

/// One version of a filter, ready for lookups.
pub struct Loaded {
    filter: FileFilter,
    path: PathBuf,
    /// If matches are to be confirmed.
    ledger: Option<Ledger>,
    params: Params,
    /// Made once enough addresses have been asked about to repay it.
    index: OnceLock<AddressIndex>,
    addresses_asked: AtomicU64,
}

impl Loaded {
    pub fn load(path: &Path, is_exact: bool) -> Result<Self> {
        let (filter, ledger) = if is_exact {
            Store::at(path)?.load_exact().map(|(filter, ledger)| (filter.into(), Some(ledger)))?
        } else {
            let filter = FileFilter::open(path).map_err(|e| StoreError::Filter(path.into(), e))?;
            (filter.loading_when_cheaper(), None)
        };
        let (index, addresses_asked) = Default::default();
        Ok(Self {
            params: filter.params(),
            filter,
            path: path.into(),
            ledger,
            index,
            addresses_asked,
        })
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
        Ok(may_hold && self.ledger.as_ref().map_or(Ok(true), |ledger| ledger.holds_stored(key))?)
    }

    /// As [`contains_many`](Self::contains_many), and faster once there have been many.
    #[inline(always)]
    pub fn contains_addresses(
        &self,
        addresses: &[impl Key + Into<IpAddr> + Copy],
        answer: impl FnMut(usize, bool),
    ) -> Result<()> {
        match self.index_for(addresses.len() as u64) {
            Some(index) => index.contains_many(addresses, answer),
            None => self.contains_many(addresses, answer)?,
        }
        Ok(())
    }

    /// The thread whose addresses make an index worthwhile makes it, while the others go on. If
    /// there is no memory for it, the filter gives the same answers.
    fn index_for(&self, addresses: u64) -> Option<&AddressIndex> {
        if self.index.get().is_none() {
            let (due, filter) = (AddressIndex::pays_after(&self.params)?, self.filter.in_memory()?);
            let asked = self.addresses_asked.fetch_add(addresses, Relaxed);
            if (asked..asked + addresses).contains(&due) {
                let index = filter.try_clone().and_then(AddressIndex::new).ok()?;
                self.index.get_or_init(|| index);
            }
        }
        self.index.get()
    }

    fn failure(&self, error: LoadError) -> anyhow::Error {
        StoreError::Filter(self.path.clone(), error).into()
    }
}
