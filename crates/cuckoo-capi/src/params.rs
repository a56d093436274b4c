//! A filter's parameters and statistics, as C sees them.

use cuckoo_core::{HEADER_LEN, HasherId, KeyMode, Params, SLOTS};

use crate::{CUCKOO_INVALID, Code};

/// The size of an image's header. The table follows it.
pub const CUCKOO_HEADER_SIZE: usize = 64;
const _: () = assert!(CUCKOO_HEADER_SIZE == HEADER_LEN);

/// XXH3-64, the default hasher and the fastest. It uses 8 bytes of the seed.
pub const CUCKOO_XXH3: u8 = 0;
/// Murmur3, the hasher for small flash. It uses 4 bytes of the seed.
pub const CUCKOO_MURMUR3: u8 = 1;
/// SipHash-1-3, the hasher for keys that an adversary picks. The seed must be random and secret.
pub const CUCKOO_SIPHASH: u8 = 2;

/// Every byte of a key counts. This is the default key mode.
pub const CUCKOO_KEYS_RAW: u8 = 0;
/// Every byte counts, and the `cuckoo` program reads such keys in hex.
pub const CUCKOO_KEYS_HEX: u8 = 1;
/// `CUCKOO_KEYS_TRIMMED` as 0.1.0 reads it, where an integer or an address is trimmed as bytes.
pub const CUCKOO_KEYS_TRIMMED_V1: u8 = 2;
/// `CUCKOO_KEYS_IGNORE_CASE` as 0.1.0 reads it, where those bytes are trimmed and folded.
pub const CUCKOO_KEYS_IGNORE_CASE_V1: u8 = 3;
/// `CUCKOO_KEYS_RAW_IGNORE_CASE` as 0.1.0 reads it, where those bytes are folded.
pub const CUCKOO_KEYS_RAW_IGNORE_CASE_V1: u8 = 4;
/// Text, where ASCII white space around a key does not count. In this and the next three modes, the
/// key of a `_u64` or `_ip` call stands for its usual spelling.
pub const CUCKOO_KEYS_TRIMMED: u8 = 5;
/// Text that is trimmed, and where `A` to `Z` count as `a` to `z`.
pub const CUCKOO_KEYS_IGNORE_CASE: u8 = 6;
/// Text where `A` to `Z` count as `a` to `z`, and nothing is trimmed.
pub const CUCKOO_KEYS_RAW_IGNORE_CASE: u8 = 7;
/// Text of which every byte counts. The `cuckoo` program trims its own lines first.
pub const CUCKOO_KEYS_VERBATIM: u8 = 8;
/// Domain names, as from `cuckoo build --domains`. See `cuckoo_contains_domain`.
pub const CUCKOO_KEYS_DOMAINS: u8 = 9;
/// IP addresses and ranges, as from `cuckoo build --ips`. See `cuckoo_contains_ip`.
pub const CUCKOO_KEYS_ADDRESSES: u8 = 10;
/// Like `CUCKOO_KEYS_HEX`, for digests of one length. Only `cuckoo build` makes such a filter.
pub const CUCKOO_KEYS_DIGESTS: u8 = 11;

/// What to make a filter with. Only `buckets` and `bits` have no default of zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct CuckooParams {
    /// The number of four-slot buckets, which must be even. `cuckoo plan` chooses one.
    pub buckets: usize,
    /// The width of a fingerprint, from 8 to 32.
    pub bits: u8,
    /// Not zero for semi-sorted buckets, which need the buffer of `bits - 1` and are slower.
    pub compact: u8,
    /// `CUCKOO_XXH3`, `CUCKOO_MURMUR3` or `CUCKOO_SIPHASH`.
    pub hasher: u8,
    /// One of the `CUCKOO_KEYS_` modes.
    pub key_mode: u8,
    /// The hasher's seed, lowest byte first.
    pub seed: [u8; 16],
}

/// The state of a filter. It has no floating point, so that kernels can use it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct CuckooStats {
    /// The number of keys, counting each copy.
    pub len: usize,
    /// How many distinct keys are sure to fit at the filter's kick limit, and never less than `len`.
    pub capacity: usize,
    /// The size of the filter's image.
    pub image_size: usize,
    /// How many of a billion absent keys would get MAYBE now, rounded up. This allows for the
    /// limit of the hasher, and for all the probes of a domain or an address.
    pub false_positives_per_billion: u32,
    /// The filter's parameters. The seed may be a secret, so it is left as zeros.
    pub params: CuckooParams,
    /// The number of slots, not all of which can be filled.
    pub slots: usize,
}

/// In the order of `CUCKOO_XXH3`, `CUCKOO_MURMUR3` and `CUCKOO_SIPHASH`.
const HASHERS: [HasherId; 3] = [HasherId::Xxh3, HasherId::Murmur3, HasherId::SipHash];

impl CuckooParams {
    pub(crate) fn parse(&self) -> Result<Params, Code> {
        Ok(Params {
            compact: self.compact != 0,
            hasher: *HASHERS.get(usize::from(self.hasher)).ok_or(Code(CUCKOO_INVALID))?,
            key_mode: KeyMode::from_code(self.key_mode).ok_or(Code(CUCKOO_INVALID))?,
            seed: u128::from_le_bytes(self.seed),
            ..Params::new(self.buckets, self.bits.into())
        })
    }
}

impl CuckooStats {
    pub(crate) fn new(params: Params, len: usize, capacity: usize) -> Result<Self, Code> {
        let per_billion = params.false_positive_rate(len) * 1e9;
        // Rounded up by hand, because `ceil` is not in `core`.
        let whole = per_billion as u32;
        Ok(Self {
            len,
            capacity,
            slots: params.buckets * SLOTS,
            image_size: params.image_len()?,
            false_positives_per_billion: whole + u32::from(f64::from(whole) < per_billion),
            params: CuckooParams {
                buckets: params.buckets,
                bits: params.bits as u8,
                compact: params.compact.into(),
                hasher: HASHERS.iter().take_while(|&&other| other != params.hasher).count() as u8,
                key_mode: params.key_mode as u8,
                seed: [0; 16],
            },
        })
    }
}
