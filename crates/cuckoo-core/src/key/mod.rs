//! What can be a key.

pub mod kind;
mod mode;

pub use mode::KeyMode;

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// A value that a filter can hold. A key is its bytes: a string's UTF-8, an integer's
/// little-endian bytes, an address's octets.
///
/// So `7u32` and `7u64` are different keys. `usize` is no key, and [`core::hash::Hash`] is not
/// used, because both differ between targets and a stored filter must answer alike on all.
///
/// ```
/// use cuckoo_core::{CuckooFilter, Key};
///
/// struct Port { protocol: u8, number: u16 }
///
/// impl Key for Port {
///     fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
///         let [low, high] = self.number.to_le_bytes();
///         hash(&[self.protocol, low, high])
///     }
/// }
///
/// let mut open = CuckooFilter::<64>::new();
/// open.insert(Port { protocol: 6, number: 22 })?;
/// assert!(open.contains([6, 22, 0]));
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
pub trait Key {
    /// A hint for speed: batches group such keys by length before they hash them.
    const VARIES_IN_LENGTH: bool = false;

    /// Passes the key's bytes to `hash`, and returns the result.
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64;
}

/// A key that is already hashed, by [`Filter::hash`](crate::Filter::hash) or by the caller.
///
/// The filter uses the value as it is, so all 64 bits must be well mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Hashed(pub u64);

impl Key for Hashed {
    #[inline(always)]
    fn hash_with(&self, _: impl FnOnce(&[u8]) -> u64) -> u64 {
        self.0
    }
}

impl<K: Key + ?Sized> Key for &K {
    const VARIES_IN_LENGTH: bool = K::VARIES_IN_LENGTH;

    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        K::hash_with(self, hash)
    }
}

#[cfg(feature = "alloc")]
impl<K: Key + ?Sized> Key for alloc::boxed::Box<K> {
    const VARIES_IN_LENGTH: bool = K::VARIES_IN_LENGTH;

    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        K::hash_with(self, hash)
    }
}

impl<const N: usize> Key for [u8; N] {
    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        hash(self)
    }
}

impl Key for IpAddr {
    #[inline]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        match self {
            Self::V4(address) => address.hash_with(hash),
            Self::V6(address) => address.hash_with(hash),
        }
    }
}

macro_rules! keys_by {
    ($bytes:ident, varies = $varies:literal: $($key:ty),+) => {$(
        impl Key for $key {
            const VARIES_IN_LENGTH: bool = $varies;

            #[inline(always)]
            fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                hash(AsRef::<[u8]>::as_ref(&self.$bytes()))
            }
        }
    )+};
}

keys_by!(to_le_bytes, varies = false: u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);
keys_by!(octets, varies = false: Ipv4Addr, Ipv6Addr);
keys_by!(as_bytes, varies = true: str);
keys_by!(iter, varies = true: [u8]);
#[cfg(feature = "alloc")]
keys_by!(as_bytes, varies = true: alloc::string::String);
#[cfg(feature = "alloc")]
keys_by!(as_slice, varies = true: alloc::vec::Vec<u8>);
