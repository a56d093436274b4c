//! Finds the name or the address that a key stands for.

use core::cell::Cell;
use core::net::IpAddr;

use super::kind::Query;
use super::{Hashing, Key};
use crate::sealed::Sealed;

/// Passes `ask` what the key is to a filter of domains or of addresses. `None` for a key that is
/// neither text nor an address, such as a tuple or a hash, though `ask` may have seen a part of it.
#[inline(always)]
pub fn with_query<R>(key: &impl Key, ask: impl FnOnce(Query<'_>) -> R) -> Option<R> {
    let asking = Asking { ask: Cell::new(Some(ask)), answer: Cell::new(None) };
    key.hash_by(&asking);
    asking.answer.into_inner()
}

/// A key shows its bytes only to a [`Hashing`], so this poses as one. Its hashes mean nothing.
struct Asking<F, R> {
    ask: Cell<Option<F>>,
    answer: Cell<Option<R>>,
}

impl<F: FnOnce(Query<'_>) -> R, R> Asking<F, R> {
    /// A key that shows more than one query is left with no answer.
    #[inline(always)]
    fn show(&self, query: Option<Query<'_>>) -> u64 {
        self.answer.set(self.ask.take().zip(query).map(|(ask, query)| ask(query)));
        0
    }
}

impl<F, R> Sealed for &Asking<F, R> {}

impl<F: FnOnce(Query<'_>) -> R, R> Hashing for &Asking<F, R> {
    #[inline(always)]
    fn text(self, text: &[u8]) -> u64 {
        self.show(Some(Query::Text(text)))
    }

    #[inline(always)]
    fn binary(self, _: &[u8]) -> u64 {
        self.show(None)
    }

    #[inline(always)]
    fn spells(self) -> bool {
        true
    }

    #[inline(always)]
    fn address(self, address: IpAddr) -> Option<u64> {
        Some(self.show(Some(Query::Address(address))))
    }
}
