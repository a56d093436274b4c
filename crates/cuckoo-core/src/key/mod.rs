//! From a key to its hash.

mod asking;
mod builtin;
mod hasher;
mod hashing;
pub mod kind;
mod many;
mod mode;
mod seed;
mod spelling;

pub use hasher::{AnyHasher, HashFunction, HasherId, KeyHasher, Murmur3, SipHash, Xxh3};
pub use hashing::{FilterHashing, Hashing};
pub use mode::KeyMode;
pub use seed::Seed;

/// A value that a filter can hold.
///
/// | key | its bytes | in a [mode for text](KeyMode) |
/// | --- | --- | --- |
/// | string, path, `char` | UTF-8 | the same |
/// | `[u8]`, `[u8; N]` | as they are | the same |
/// | integer, `bool` | little-endian, so `7u32` and `7u64` differ | `7`, `true` |
/// | IP address | the octets | `192.0.2.7` |
/// | socket address | the octets and the port, big-endian | `192.0.2.7:80` |
/// | `Uuid`, with that feature | the 16 bytes | with hyphens, in lower case |
/// | tuple | each part counts apart, so `("ab", "c")` and `("a", "bc")` differ | |
///
/// References, boxes, `Cow`, `Rc` and `Arc` stand for the key behind them. `usize` is no key, and
/// [`core::hash::Hash`] is not used, because both differ between targets and a stored filter must
/// answer alike on all.
///
/// [`key!`](crate::key!) makes a struct a key in one line. To choose its bytes yourself:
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

    /// The hash that a filter gives the key. By default its bytes count as text, which the
    /// filter's [`KeyMode`] may trim and fold. A type that wraps a number should pass this call on
    /// to it, as [`key!`](crate::key!) does.
    #[inline(always)]
    fn hash_by(&self, hashing: impl Hashing) -> u64 {
        self.hash_with(
            #[inline(always)]
            |bytes| hashing.text(bytes),
        )
    }
}

/// Makes a struct a [`Key`] by the fields that it names. Several are the key that their tuple is,
/// and one is the key that the field is.
///
/// ```
/// use core::net::IpAddr;
///
/// struct Flow { peer: IpAddr, port: u16, packets: u64 }
/// cuckoo_core::key!(Flow: peer, port);
///
/// let peer = IpAddr::from([192, 0, 2, 7]);
/// let mut flows = cuckoo_core::CuckooFilter::<64>::new();
/// flows.insert(Flow { peer, port: 443, packets: 1 })?;
/// assert!(flows.contains((peer, 443u16)));
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
#[macro_export]
macro_rules! key {
    ($type:ty: $($field:tt),+ $(,)?) => {
        #[allow(unused_parens)]
        impl $crate::Key for $type {
            #[inline]
            fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                $crate::Key::hash_with(&($(&self.$field),+), hash)
            }

            #[inline]
            fn hash_by(&self, hashing: impl $crate::Hashing) -> u64 {
                $crate::Key::hash_by(&($(&self.$field),+), hashing)
            }
        }
    };
}

/// A key that is already hashed, by a filter's [`hash`](crate::CuckooFilter::hash) or by the caller.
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
