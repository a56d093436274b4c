//! A filter in a buffer of C's.

use cuckoo_core::paged::Restorer;
use cuckoo_core::{BufferFilter, Error, Params};

use crate::features::{Layout, Scheme};
use crate::raw::Buffer;

/// A Rust loop asks once what kind of filter it has, but C asks in every call. So the *usual* kind,
/// 16 bits with XXH3, has code of its own. Firmware and kernels have no room for that.
#[repr(u8)]
pub enum Borrowed {
    #[cfg(not(target_os = "none"))]
    Usual(BufferFilter<Buffer, cuckoo_core::Fp16, cuckoo_core::Xxh3>),
    Other(BufferFilter<Buffer, Layout, Scheme>),
}

impl Borrowed {
    pub fn create(buffer: Buffer, params: Params) -> Result<Self, Error> {
        #[cfg(not(target_os = "none"))]
        if is_usual(params) {
            return BufferFilter::create_as(buffer, params).map(Self::Usual);
        }
        BufferFilter::create_as(buffer, params).map(Self::Other)
    }

    pub fn open(buffer: Buffer) -> Result<Self, Error> {
        #[cfg(not(target_os = "none"))]
        if is_usual(cuckoo_core::Header::parse(buffer.as_ref())?.params) {
            return BufferFilter::open_as(buffer).map(Self::Usual);
        }
        BufferFilter::open_as(buffer).map(Self::Other)
    }

    pub fn open_trusted(buffer: Buffer) -> Result<Self, Error> {
        #[cfg(not(target_os = "none"))]
        if is_usual(cuckoo_core::Header::parse(buffer.as_ref())?.params) {
            return BufferFilter::open_trusted_as(buffer).map(Self::Usual);
        }
        BufferFilter::open_trusted_as(buffer).map(Self::Other)
    }

    pub fn restore_chunks(&mut self) -> Restoring<'_> {
        match self {
            #[cfg(not(target_os = "none"))]
            Self::Usual(filter) => Restoring::Usual(filter.restore_chunks()),
            Self::Other(filter) => Restoring::Other(filter.restore_chunks()),
        }
    }
}

/// The restorer of either kind of [`Borrowed`].
pub enum Restoring<'a> {
    #[cfg(not(target_os = "none"))]
    Usual(Restorer<'a, cuckoo_core::Fp16, cuckoo_core::Xxh3>),
    Other(Restorer<'a, Layout, Scheme>),
}

/// Whether [`Borrowed::Usual`] can hold such a filter. It lacks the code for domains and addresses.
#[cfg(not(target_os = "none"))]
fn is_usual(params: Params) -> bool {
    let Params { buckets, key_mode, detail, seed, .. } = params;
    let is_domains_or_addresses =
        matches!(key_mode, cuckoo_core::KeyMode::Domains | cuckoo_core::KeyMode::Addresses);
    crate::features::HAS_USUAL
        && !is_domains_or_addresses
        && params == Params { key_mode, detail, seed, ..Params::new(buckets, 16) }
}

/// Evaluates `$body` with the core's filter, or given `Restoring:` first with its restorer.
macro_rules! with_borrowed {
    ($type:ident: $borrowed:expr, |$filter:ident| $body:expr) => {
        match $borrowed {
            #[cfg(not(target_os = "none"))]
            $crate::borrowed::$type::Usual($filter) => $body,
            $crate::borrowed::$type::Other($filter) => $body,
        }
    };
    ($borrowed:expr, |$filter:ident| $body:expr) => {
        with_borrowed!(Borrowed: $borrowed, |$filter| $body)
    };
}
pub(crate) use with_borrowed;

/// Like [`with_borrowed`], for a call on one key. The usual filter with raw keys then gets through
/// without a further call, and so without saving the registers that the others need.
macro_rules! with_usual_first {
    ($borrowed:expr, |$filter:ident| $body:expr) => {
        match $borrowed {
            #[cfg(not(target_os = "none"))]
            $crate::borrowed::Borrowed::Usual($filter)
                if $filter.params().key_mode == cuckoo_core::KeyMode::Raw =>
            {
                $body
            }
            other => $crate::borrowed::out_of_line(move || with_borrowed!(other, |$filter| $body)),
        }
    };
}
pub(crate) use with_usual_first;

/// Keeps `body` in a function of its own, where there is a usual filter to keep it away from.
#[cfg_attr(not(target_os = "none"), inline(never))]
pub fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
    body()
}
