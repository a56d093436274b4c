//! The parameters of a filter, and which of them go together.

use core::fmt;

use crate::error::same;
use crate::{
    Error, Field, FixedLayout, FixedScheme, HEADER_LEN, HasherId, KeyMode, Placement, kind,
};

/// The narrowest fingerprint.
pub const MIN_BITS: u32 = 8;

/// The widest fingerprint.
pub const MAX_BITS: u32 = 32;

/// The most buckets in a table, which is room for 8.2 billion keys.
pub const MAX_BUCKETS: usize = 1 << 31;

/// Everything that two filters must share to store a key in the same way.
///
/// ```
/// use cuckoo_core::{HasherId, Params, buckets_for};
///
/// let params = Params { hasher: HasherId::Murmur3, ..Params::new(buckets_for(1000), 12) };
/// assert!(params.false_positive_rate(1000) < 0.002);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Params {
    /// The number of four-slot buckets.
    pub buckets: usize,
    /// The width of a fingerprint, from [`MIN_BITS`] to [`MAX_BITS`].
    pub bits: u32,
    /// Whether buckets are compact, which saves one bit in every slot.
    pub compact: bool,
    /// How a hash becomes a fingerprint and two buckets.
    pub placement: Placement,
    /// The hash function.
    pub hasher: HasherId,
    /// Which spellings of a key are the same key.
    pub key_mode: KeyMode,
    /// What lookups need to know about a [`kind`](crate::kind) of key. Zero in the other modes.
    pub detail: kind::Detail,
    /// The hasher's seed. It may be a secret, so `Debug` leaves it out.
    pub seed: u128,
}

impl Params {
    /// Plain buckets, the standard placement, XXH3 with seed 0, and raw keys.
    pub const fn new(buckets: usize, bits: u32) -> Self {
        Self {
            buckets,
            bits,
            compact: false,
            placement: Placement::Standard,
            hasher: HasherId::Xxh3,
            key_mode: KeyMode::Raw,
            detail: [0; 12],
            seed: 0,
        }
    }

    /// The parameters of the textbook algorithm, [`Classic`](crate::Classic).
    pub const fn classic(buckets: usize) -> Self {
        Self { placement: Placement::Classic, hasher: HasherId::Murmur3, ..Self::new(buckets, 8) }
    }

    /// The size in bytes of an image with these parameters: its header and its table.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] or [`Error::TooLarge`] if no filter can have them.
    pub const fn image_len(&self) -> Result<usize, Error> {
        if self.buckets > MAX_BUCKETS {
            return Err(Error::TooLarge);
        }
        if let Some(field) = self.invalid_field() {
            return Err(Error::Invalid(field));
        }
        let nibbles = self.buckets as u64 * (self.bits - self.compact as u32) as u64;
        let len = HEADER_LEN as u64 + nibbles / 2;
        if len > isize::MAX as u64 { Err(Error::TooLarge) } else { Ok(len as usize) }
    }

    /// Succeeds if the two are equal.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] with the first field that differs.
    pub fn ensure_same(&self, other: &Self) -> Result<(), Error> {
        same(Field::Hasher, self.hasher, other.hasher)?;
        same(Field::KeyMode, self.key_mode, other.key_mode)?;
        same(Field::KeyMode, self.detail, other.detail)?;
        same(Field::Seed, self.seed, other.seed)?;
        same(Field::Placement, self.placement, other.placement)?;
        same(Field::Bits, self.bits, other.bits)?;
        same(Field::Layout, self.compact, other.compact)?;
        same(Field::Buckets, self.buckets, other.buckets)
    }

    const fn invalid_field(&self) -> Option<Field> {
        let &Self { buckets, bits, .. } = self;
        if bits < MIN_BITS || bits > MAX_BITS {
            return Some(Field::Bits);
        }
        // A header has one place for the detail and the doublings.
        let is_standard = matches!(self.placement, Placement::Standard);
        if !kind::is_valid(self.key_mode, &self.detail)
            || self.key_mode.has_detail() && !is_standard
        {
            return Some(Field::KeyMode);
        }
        let buckets_suit = match self.placement {
            Placement::Standard => buckets % 2 == 0,
            Placement::Classic if bits != 8 => return Some(Field::Bits),
            Placement::Classic if self.compact => return Some(Field::Layout),
            Placement::Classic if !matches!(self.hasher, HasherId::Murmur3) => {
                return Some(Field::Hasher);
            }
            Placement::Classic => buckets.is_power_of_two(),
            Placement::Growing { doublings, doublings_left } => {
                if bits + doublings as u32 > MAX_BITS || bits < MIN_BITS + doublings_left as u32 {
                    return Some(Field::Placement);
                }
                buckets.trailing_zeros() > doublings as u32
            }
            Placement::Grown { doublings, shed } => {
                if bits + doublings as u32 + shed as u32 > MAX_BITS || shed == 0 {
                    return Some(Field::Placement);
                }
                buckets.trailing_zeros() > doublings as u32
            }
        };
        if buckets > 0 && buckets_suit { None } else { Some(Field::Buckets) }
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Params")
            .field("buckets", &self.buckets)
            .field("bits", &self.bits)
            .field("compact", &self.compact)
            .field("placement", &self.placement)
            .field("hasher", &self.hasher)
            .field("key_mode", &self.key_mode)
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Params {
    fn format(&self, f: defmt::Formatter<'_>) {
        let Self { buckets, bits, compact, placement, hasher, key_mode, .. } = self;
        defmt::write!(f, "Params{}", (buckets, bits, compact, placement, hasher, key_mode));
    }
}

/// Evaluated at compile time, to refuse a filter type that cannot exist.
pub const fn assert_fixed<L: FixedLayout, S: FixedScheme>(buckets: usize) {
    let (bits, compact, placement) = (L::BITS, L::COMPACT, S::PLACEMENT);
    // Murmur3 goes with every placement, and a fixed scheme brings a hasher that suits its own.
    match (Params { bits, compact, placement, ..Params::classic(buckets) }).image_len() {
        Ok(_) => {}
        Err(Error::TooLarge) => panic!("a filter has at most 2^31 buckets"),
        Err(Error::Invalid(Field::Buckets)) => {
            panic!("the bucket count must be even and not zero, or a power of two for `Classic`")
        }
        Err(_) => panic!("`Classic` takes `Fp8` only"),
    }
}
