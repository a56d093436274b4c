//! A shared filter whose width and hasher are chosen at run time.

use core::sync::atomic::{AtomicU16, AtomicU32};

use cuckoo_core::{
    FixedScheme, Fp8, Fp16, Fp32, HEADER_LEN, HasherId, KeyMode, MAX_KICKS, Murmur3, Params,
    Shared, SipHash, Xxh3,
};

use crate::features::{has_bits, has_hasher};
use crate::{
    CUCKOO_INVALID, CUCKOO_MURMUR3, CUCKOO_SIPHASH, CUCKOO_TOO_SHORT, CUCKOO_WRONG_HASHER,
    CUCKOO_WRONG_LAYOUT, CUCKOO_XXH3, Code,
};

type Words = &'static [AtomicU32];

pub struct AnyShared {
    pub filter: ByHasher,
    /// The core keeps this in its writer, which here lasts for one call.
    pub kick_limit: AtomicU16,
}

pub enum ByHasher {
    Xxh3(ByWidth<Xxh3>),
    Murmur3(ByWidth<Murmur3>),
    SipHash(ByWidth<SipHash>),
}

pub enum ByWidth<S> {
    Fp8(Shared<Words, Fp8, S>),
    Fp16(Shared<Words, Fp16, S>),
    Fp32(Shared<Words, Fp32, S>),
}

impl AnyShared {
    /// An empty filter for a buffer of `size` bytes, from which it takes a number of `words`.
    pub fn create(
        params: &Params,
        size: usize,
        words: impl FnOnce(usize) -> Result<Words, Code>,
    ) -> Result<Self, Code> {
        let needed = params.image_len()?;
        if params.key_mode != KeyMode::Raw {
            return Err(Code(CUCKOO_INVALID));
        }
        if size < needed {
            return Err(Code(CUCKOO_TOO_SHORT));
        }
        let words = || words((needed - HEADER_LEN) / size_of::<u32>());
        let filter = match params.hasher {
            HasherId::Xxh3 if has_hasher(CUCKOO_XXH3) => {
                ByHasher::Xxh3(ByWidth::create(params, words)?)
            }
            HasherId::Murmur3 if has_hasher(CUCKOO_MURMUR3) => {
                ByHasher::Murmur3(ByWidth::create(params, words)?)
            }
            HasherId::SipHash if has_hasher(CUCKOO_SIPHASH) => {
                ByHasher::SipHash(ByWidth::create(params, words)?)
            }
            _ => return Err(Code(CUCKOO_WRONG_HASHER)),
        };
        Ok(Self { filter, kick_limit: AtomicU16::new(MAX_KICKS) })
    }
}

impl<S: FixedScheme> ByWidth<S> {
    fn create(params: &Params, words: impl FnOnce() -> Result<Words, Code>) -> Result<Self, Code> {
        Ok(match (params.bits, params.compact) {
            (8, false) if has_bits(8) => Self::Fp8(Shared::create(words()?, params.seed)?),
            (16, false) if has_bits(16) => Self::Fp16(Shared::create(words()?, params.seed)?),
            (32, false) if has_bits(32) => Self::Fp32(Shared::create(words()?, params.seed)?),
            _ => return Err(Code(CUCKOO_WRONG_LAYOUT)),
        })
    }
}

/// Evaluates `$body` with the core's filter, in a function that returns a `Result`. The guards
/// leave out the code for kinds that `create` never makes.
macro_rules! with_shared {
    ($shared:expr, |$filter:ident| $body:expr) => {{
        use $crate::{features::has_hasher, shared::ByHasher::*};
        match &$shared.filter {
            Xxh3(any) if const { has_hasher($crate::CUCKOO_XXH3) } => {
                with_shared!(@width any, |$filter| $body)
            }
            Murmur3(any) if const { has_hasher($crate::CUCKOO_MURMUR3) } => {
                with_shared!(@width any, |$filter| $body)
            }
            SipHash(any) if const { has_hasher($crate::CUCKOO_SIPHASH) } => {
                with_shared!(@width any, |$filter| $body)
            }
            _ => return Err($crate::Code($crate::CUCKOO_NOT_OPEN)),
        }
    }};
    (@width $any:ident, |$filter:ident| $body:expr) => {{
        use $crate::{features::has_bits, shared::ByWidth::*};
        match $any {
            Fp8($filter) if const { has_bits(8) } => $body,
            Fp16($filter) if const { has_bits(16) } => $body,
            Fp32($filter) if const { has_bits(32) } => $body,
            _ => return Err($crate::Code($crate::CUCKOO_NOT_OPEN)),
        }
    }};
}
pub(crate) use with_shared;

/// Like [`with_shared`], with the filter's writer.
macro_rules! with_writer {
    ($shared:expr, |$writer:pat_param| $body:expr) => {
        with_shared!($shared, |filter| {
            let $writer = filter.try_writer().ok_or($crate::Code($crate::CUCKOO_BUSY))?;
            $body
        })
    };
}
pub(crate) use with_writer;
