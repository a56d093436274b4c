//! The types that are keys. [`Key`] has the table of what each stands for.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::spelling::{Spell, Spelling};
use super::{FilterHashing, Hashing, Key, SipHash};

/// Keys that are a run of bytes.
macro_rules! bytes {
    ($($(#[$attribute:meta])* $type:ty: |$key:ident| $bytes:expr;)+) => {$(
        $(#[$attribute])*
        impl Key for $type {
            const VARIES_IN_LENGTH: bool = true;

            #[inline(always)]
            fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                let $key = self;
                hash($bytes)
            }
        }
    )+};
}

bytes! {
    [u8]: |key| key;
    str: |key| key.as_bytes();
    char: |key| key.encode_utf8(&mut [0; 4]).as_bytes();
    #[cfg(feature = "alloc")] alloc::string::String: |key| key.as_bytes();
    #[cfg(feature = "alloc")] alloc::vec::Vec<u8>: |key| key;
    #[cfg(feature = "std")] std::ffi::OsStr: |key| key.as_encoded_bytes();
    #[cfg(feature = "std")] std::ffi::OsString: |key| key.as_encoded_bytes();
    #[cfg(feature = "std")] std::path::Path: |key| key.as_os_str().as_encoded_bytes();
    #[cfg(feature = "std")] std::path::PathBuf: |key| key.as_os_str().as_encoded_bytes();
}

// The only array that is a key, so that `[192, 0, 2, 7]` is four bytes and not four `i32`s.
impl<const N: usize> Key for [u8; N] {
    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        hash(self)
    }
}

/// Keys that stand for the key behind them.
macro_rules! pointers {
    ($($(#[$attribute:meta])* $type:ty $(where K: $bound:path)?;)+) => {$(
        $(#[$attribute])*
        impl<K: Key + ?Sized $(+ $bound)?> Key for $type {
            const VARIES_IN_LENGTH: bool = K::VARIES_IN_LENGTH;

            #[inline(always)]
            fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                K::hash_with(self, hash)
            }

            #[inline(always)]
            fn hash_by(&self, hashing: impl Hashing) -> u64 {
                K::hash_by(self, hashing)
            }
        }
    )+};
}

pointers! {
    &K;
    #[cfg(feature = "alloc")] alloc::boxed::Box<K>;
    #[cfg(feature = "alloc")] alloc::rc::Rc<K>;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] alloc::sync::Arc<K>;
    #[cfg(feature = "alloc")] alloc::borrow::Cow<'_, K> where K: alloc::borrow::ToOwned;
}

/// Keys that have bytes and a spelling, of which the key mode picks one.
macro_rules! values {
    ($($(#[$attribute:meta])* $($type:ty),+: |$key:ident, $hash:ident| $body:expr;)+) => {$(
        $(#[$attribute])*
        const _: () = {$(
            impl Key for $type {
                #[inline(always)]
                fn hash_with(&self, $hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                    let $key = *self;
                    $body
                }

                #[inline(always)]
                fn hash_by(&self, hashing: impl Hashing) -> u64 {
                    hash_value(*self, hashing)
                }
            }
        )+};
    )+};
}

values! {
    u8, u16, u32, u64, u128, i8, i16, i32, i64, i128: |key, hash| hash(&key.to_le_bytes());
    bool: |key, hash| hash(&[key.into()]);
    Ipv4Addr, Ipv6Addr: |key, hash| hash(&key.octets());
    IpAddr: |key, hash| match key {
        IpAddr::V4(address) => address.hash_with(hash),
        IpAddr::V6(address) => address.hash_with(hash),
    };
    SocketAddrV4: |key, hash| hash(&with_port::<6>(&key.ip().octets(), key.port()));
    SocketAddrV6: |key, hash| hash(&with_port::<18>(&key.ip().octets(), key.port()));
    SocketAddr: |key, hash| match key {
        SocketAddr::V4(address) => address.hash_with(hash),
        SocketAddr::V6(address) => address.hash_with(hash),
    };
    #[cfg(feature = "uuid")] uuid::Uuid: |key, hash| hash(key.as_bytes());
}

#[inline(always)]
fn hash_value(value: impl Key + Spell, hashing: impl Hashing) -> u64 {
    if !hashing.spells() {
        return value.hash_with(
            #[inline(always)]
            |bytes| hashing.text(bytes),
        );
    }
    hash_spelling(value, hashing)
}

#[inline(never)]
fn hash_spelling(value: impl Spell, hashing: impl Hashing) -> u64 {
    let hash = value.address().and_then(|address| hashing.address(address));
    hash.unwrap_or_else(|| hashing.text(Spelling::of(value).as_bytes()))
}

#[inline(always)]
fn with_port<const N: usize>(octets: &[u8], port: u16) -> [u8; N] {
    core::array::from_fn(|i| octets.get(i).copied().unwrap_or(port.to_be_bytes()[i % 2]))
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Key),+> Key for ($($part,)+) {
            /// A tuple is no one run of bytes, so this passes a hash of its parts. Filters call
            /// [`hash_by`](Key::hash_by).
            fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
                hash(&self.hash_by(&FilterHashing::<SipHash>::raw(0)).to_le_bytes())
            }

            #[inline]
            fn hash_by(&self, hashing: impl Hashing) -> u64 {
                hashing.binary([$(self.$index.hash_by(hashing).to_le_bytes()),+].as_flattened())
            }
        }
    )+};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
