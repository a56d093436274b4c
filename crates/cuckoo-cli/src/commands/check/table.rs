//! The lookups that `check` makes, in a filter and its ledger.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cuckoo_std::kind::{self, IpRange};
use cuckoo_std::ledger::{Ledger, Store, StoreError};
use cuckoo_std::{
    FileFilter, Hashed, HasherId, Key, KeyHasher, LoadError, Murmur3, Params, SipHash, Xxh3,
};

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
        Hashed(match self.params.hasher {
            HasherId::Murmur3 => Murmur3::hash(key, self.params.seed),
            HasherId::SipHash => SipHash::hash(key, self.params.seed),
            _ => Xxh3::hash(key, self.params.seed),
        })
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

    /// Calls `found` with the index of each address whose prefix of `len` bits may be an entry.
    pub fn probe_v4(
        &self,
        addresses: &[Ipv4Addr],
        len: u8,
        mut found: impl FnMut(usize),
    ) -> Result<()> {
        // The hasher is chosen outside the loop, which is then a few instructions for each address.
        fn hash<H: KeyHasher>(addresses: &[Ipv4Addr], len: u8, seed: u128) -> Vec<Hashed> {
            let key_of = |&address| {
                IpRange::v4_key(
                    address,
                    len,
                    #[inline(always)]
                    |key| Hashed(H::hash(key, seed)),
                )
            };
            addresses.iter().map(key_of).collect()
        }
        let hash = match self.params.hasher {
            HasherId::Murmur3 => hash::<Murmur3>,
            HasherId::SipHash => hash::<SipHash>,
            _ => hash::<Xxh3>,
        };
        let (mut hits, mut count) = (vec![0; addresses.len()], 0);
        self.contains_many(&hash(addresses, len, self.params.seed), |index, is_hit| {
            hits[count] = index;
            count += usize::from(is_hit);
        })?;
        hits.truncate(count);
        let Params { key_mode, detail, .. } = self.params;
        for index in hits {
            let mut is_whole = Ok(true);
            if IpRange::v4_key(addresses[index], len, |key| {
                kind::may_have_echoes(key_mode, &detail, key)
            }) && let Some(range) = IpRange::new(addresses[index].into(), len)
            {
                range.store(&mut detail.clone(), |key| {
                    if let Ok(true) = is_whole {
                        is_whole = self.holds(key);
                    }
                });
            }
            if is_whole? {
                found(index);
            }
        }
        Ok(())
    }

    fn failure(&self, error: LoadError) -> anyhow::Error {
        StoreError::Filter(self.path.clone(), error).into()
    }
}
