//! Addresses that are probed together, a prefix length at a time, which vectorises.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Detail;
use super::family::{Family, LONGEST_KEY};
use crate::key::{FilterHashing, Hashing};
use crate::{HasherId, KeyHasher, Scheme, Xxh3};

/// How many keys or probes are worked on together. A `u64` has a bit for each.
pub const GROUP: usize = u64::BITS as usize;

/// The addresses of one family among a group of keys, each in the place of its key.
pub struct Group<A> {
    pub addresses: [A; GROUP],
    /// A bit for each place that has one.
    pub members: u64,
}

/// The addresses among a group of keys.
pub struct Groups {
    pub v4: Group<Ipv4Addr>,
    pub v6: Group<Ipv6Addr>,
}

impl Groups {
    pub const EMPTY: Self = Self { v4: Group::EMPTY, v6: Group::EMPTY };

    #[inline(always)]
    pub fn set(&mut self, place: usize, address: IpAddr) {
        match address.to_canonical() {
            IpAddr::V4(address) => self.v4.set(place, address),
            IpAddr::V6(address) => self.v6.set(place, address),
        }
    }
}

impl<A: Family> Group<A> {
    pub const EMPTY: Self = Self { addresses: [A::ZERO; GROUP], members: 0 };

    #[inline(always)]
    pub fn set(&mut self, place: usize, address: A) {
        self.addresses[place % GROUP] = address;
        self.members |= 1 << (place % GROUP);
    }

    /// The prefix lengths to probe: those of the ranges, and that of the addresses themselves.
    #[inline(always)]
    pub fn lengths(detail: &Detail) -> impl Iterator<Item = u8> {
        A::lengths(detail).chain([A::WIDTH])
    }

    /// Hashes each member's probe of this length. Call it within `with_widest_vectors`.
    #[inline(always)]
    pub fn hash<S: Scheme>(&self, hashing: &FilterHashing<S>, len: u8, hashes: &mut [u64; GROUP]) {
        if hashing.hasher() != HasherId::Xxh3 {
            return self.hash_each(hashing, len, hashes);
        }
        let seed = hashing.seed.get();
        // Each arm knows the length of its keys, so that its loop has no branch.
        if len >= A::WIDTH {
            self.hash_by_xxh3(seed, A::WIDTH, hashes);
        } else if A::has_short_key(len) {
            self.hash_by_xxh3(seed, len, hashes);
        } else {
            self.hash_long_keys(seed, len, hashes);
        }
    }

    /// Writes all keys before it hashes any, as a hash would wait for bytes just written. It is a
    /// call of its own, since vectors have no 128-bit product and would only slow these hashes.
    #[inline(never)]
    fn hash_long_keys(&self, seed: u128, len: u8, hashes: &mut [u64; GROUP]) {
        let mut keys = [[0; LONGEST_KEY]; GROUP];
        for (address, key) in self.addresses.iter().zip(&mut keys) {
            *key = address.key(len, |key| key.try_into().unwrap_or_default());
        }
        for (key, hash) in keys.iter().zip(hashes) {
            *hash = Xxh3::hash(key, seed);
        }
    }

    #[inline(always)]
    fn hash_by_xxh3(&self, seed: u128, len: u8, hashes: &mut [u64; GROUP]) {
        for (address, hash) in self.addresses.iter().zip(hashes) {
            *hash = address.key(
                len,
                #[inline(always)]
                |key| Xxh3::hash(key, seed),
            );
        }
    }

    #[inline(never)]
    fn hash_each<S: Scheme>(&self, hashing: &FilterHashing<S>, len: u8, hashes: &mut [u64; GROUP]) {
        for (address, hash) in self.addresses.iter().zip(hashes) {
            *hash = address.key(
                len,
                #[inline(always)]
                |key| hashing.binary(key),
            );
        }
    }
}
