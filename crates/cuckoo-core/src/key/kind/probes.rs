//! Answers a group of queries, with their probes looked up side by side.
//!
//! Every probe of a query is listed as if all answered NO. A hit settles the query, unless it may
//! be on a broad entry. The few queries with such a hit are left to be asked again, step by step.

use super::family::Family;
use super::group::{GROUP, Group, Groups};
use super::may_have_echoes;
use super::query::{Query, is_covered};
use crate::arch::{set_bits, with_widest_vectors};
use crate::key::asking::with_query;
use crate::key::{FilterHashing, Hashing};
use crate::{Key, KeyMode, Scheme};

/// A bit for each key of a group.
#[derive(Clone, Copy, Default)]
pub struct Answers {
    pub found: u64,
    /// These must be asked again, whatever `found` says.
    pub unsettled: u64,
}

/// The probes of one group of keys.
pub struct Probes<'a, S: Scheme> {
    hashing: &'a FilterHashing<S>,
    /// Sets a bit for each hash that the table may hold.
    look_up: &'a dyn Fn(&[u64; GROUP]) -> u64,
    /// The probes that wait to be looked up, and what a hit on each would add to the answers.
    hashes: [u64; GROUP],
    effects: [Answers; GROUP],
    waiting: usize,
    /// The keys that are single addresses, whose probes need no list.
    addresses: Groups,
    answers: Answers,
}

impl Answers {
    #[inline(always)]
    fn of_hits(keys: u64, may_be_broad: bool) -> Self {
        Self { found: keys, unsettled: if may_be_broad { keys } else { 0 } }
    }

    #[inline(always)]
    fn add(&mut self, more: Self) {
        self.found |= more.found;
        self.unsettled |= more.unsettled;
    }
}

impl<'a, S: Scheme> Probes<'a, S> {
    /// Asks a filter of domains or of addresses about the first [`GROUP`] of `keys`.
    pub fn ask(
        hashing: &'a FilterHashing<S>,
        keys: &[impl Key],
        look_up: &'a dyn Fn(&[u64; GROUP]) -> u64,
    ) -> Answers {
        let mut probes = Self {
            hashing,
            look_up,
            hashes: [0; GROUP],
            effects: [Answers::default(); GROUP],
            waiting: 0,
            addresses: Groups::EMPTY,
            answers: Answers::default(),
        };
        for (i, key) in keys.iter().enumerate().take(GROUP) {
            if with_query(key, |query| probes.list(i, query)).is_none() {
                probes.answers.unsettled |= 1 << i;
            }
        }
        probes.finish()
    }

    fn finish(&mut self) -> Answers {
        self.look_up_waiting();
        self.answers.add(self.ask_group(&self.addresses.v4));
        self.answers.add(self.ask_group(&self.addresses.v6));
        self.answers
    }

    /// Lists the probes of key number `i`.
    #[inline(never)]
    fn list(&mut self, i: usize, query: Query<'_>) {
        let (hashing, bit) = (self.hashing, 1 << (i % GROUP));
        let (mode, detail) = (hashing.mode, hashing.detail());
        if let Some(address) = (mode == KeyMode::Addresses).then(|| query.address()).flatten() {
            return self.addresses.set(i, address);
        }
        let needs_no_probe = is_covered(mode, &detail, query, &mut |key| {
            self.hashes[self.waiting % GROUP] = hashing.binary(key);
            self.effects[self.waiting % GROUP] =
                Answers::of_hits(bit, may_have_echoes(mode, &detail, key));
            self.waiting += 1;
            if self.waiting == GROUP {
                self.look_up_waiting();
            }
            false
        });
        if needs_no_probe {
            self.answers.found |= bit;
        }
    }

    #[inline(never)]
    fn look_up_waiting(&mut self) {
        if self.waiting > 0 {
            let hits = (self.look_up)(&self.hashes) & u64::MAX >> (GROUP - self.waiting);
            set_bits(hits).for_each(|probe| self.answers.add(self.effects[probe % GROUP]));
            self.waiting = 0;
        }
    }

    fn ask_group<A: Family>(&self, group: &Group<A>) -> Answers {
        let (mut answers, detail) = (Answers::default(), self.hashing.detail());
        let mut hashes = [0; GROUP];
        for len in Group::<A>::lengths(&detail).take_while(|_| group.members != 0) {
            with_widest_vectors(
                #[inline(always)]
                |_| group.hash(self.hashing, len, &mut hashes),
            );
            answers.add(Answers::of_hits((self.look_up)(&hashes) & group.members, len <= A::BROAD));
        }
        answers
    }
}
