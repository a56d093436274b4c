//! Probes many IPv4 addresses a prefix length at a time, which vectorises.

use core::net::Ipv4Addr;

use super::detail::{self, Detail, ones};
use super::range::{BROAD_V4, v4_key};
use crate::arch::with_widest_vectors;
use crate::{Hashed, HasherId, KeyHasher, Params, Xxh3};

/// The probes of one prefix length, in a filter of addresses.
///
/// An address is covered if its probe is found in any sweep, along with the echoes if that sweep
/// [is broad](Self::is_broad).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep(u8);

impl Sweep {
    /// One for each length in use, rising to 32 for the addresses themselves.
    pub fn all(detail: &Detail) -> impl Iterator<Item = Self> + use<> {
        ones(u64::from(detail::split(detail).0) | 1 << 32).map(Self)
    }

    /// How many leading bits of an address it looks at.
    pub fn prefix_len(self) -> u8 {
        self.0
    }

    /// Whether its entries have echoes.
    pub fn is_broad(self) -> bool {
        self.0 <= BROAD_V4
    }

    /// Fills `probes` with those of `addresses`. `None` if the filter's hasher is a custom one.
    pub fn hash(
        self,
        params: &Params,
        addresses: &[Ipv4Addr],
        probes: &mut [Hashed],
    ) -> Option<()> {
        let (&Params { hasher, seed, .. }, len) = (params, self.0);
        let pairs = addresses.iter().zip(probes);
        if hasher != HasherId::Xxh3 {
            for (&address, probe) in pairs {
                *probe = Hashed(v4_key(address, len, |key| hasher.hash(key, seed))?);
            }
            return Some(());
        }
        with_widest_vectors(
            #[inline(always)]
            |_| {
                for (&address, probe) in pairs {
                    *probe = v4_key(
                        address,
                        len,
                        #[inline(always)]
                        |key| Hashed(Xxh3::hash(key, seed)),
                    );
                }
            },
        );
        Some(())
    }
}
