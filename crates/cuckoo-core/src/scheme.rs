//! The type parameter that says which hashers, placements and kinds of key a filter has code for.

use core::marker::PhantomData;

use crate::geometry::{AnyGeometry, ClassicGeometry, Geometry, Standard};
use crate::key::{AnyHasher, HashFunction};
use crate::kind::Detail;
use crate::{KeyHasher, Murmur3, Placement};

/// How a filter hashes and places its keys. Firmware that names its scheme links the code for no
/// other. This trait is sealed.
///
/// | scheme | stands for |
/// | --- | --- |
/// | any [`KeyHasher`] | that hasher, and the standard placement |
/// | [`Kinds<H>`] | the same, and filters of domains or addresses |
/// | [`Classic`] | the textbook algorithm |
/// | [`AnyScheme`] | whatever the filter's [`Params`](crate::Params) say |
pub trait Scheme: SchemeParts {}

/// A [`Scheme`] known at compile time. This trait is sealed.
pub trait FixedScheme: Scheme + FixedPlacement {}

impl<S: SchemeParts> Scheme for S {}
impl<S: SchemeParts + FixedPlacement> FixedScheme for S {}

pub trait SchemeParts {
    type Hasher: HashFunction;
    type Geometry: Geometry;
    type Detail: StoredDetail;
}

pub trait FixedPlacement {
    const PLACEMENT: Placement = Placement::Standard;
}

impl<H: KeyHasher> SchemeParts for H {
    type Hasher = H;
    type Geometry = Standard;
    type Detail = u8;
}

impl<H: KeyHasher> FixedPlacement for H {}

/// The hasher `H`, with the code for filters of [domains and addresses](crate::kind). With `H`
/// alone such a filter does not open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds<H>(PhantomData<H>);

impl<H: KeyHasher> SchemeParts for Kinds<H> {
    type Hasher = H;
    type Geometry = Standard;
    type Detail = Detail;
}

impl<H: KeyHasher> FixedPlacement for Kinds<H> {}

/// The textbook algorithm: [`Placement::Classic`] with [`Murmur3`]. It takes [`Fp8`](crate::Fp8)
/// and a power of two of buckets, and with seed 0 it is exact to the bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classic;

impl SchemeParts for Classic {
    type Hasher = Murmur3;
    type Geometry = ClassicGeometry;
    type Detail = u8;
}

impl FixedPlacement for Classic {
    const PLACEMENT: Placement = Placement::Classic;
}

/// Any placement, built-in hasher and kind of key, as the filter's [`Params`](crate::Params) say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnyScheme;

impl SchemeParts for AnyScheme {
    type Hasher = AnyHasher;
    type Geometry = AnyGeometry;
    type Detail = Detail;
}

/// As much of a [`Detail`] as a scheme keeps in RAM.
pub trait StoredDetail: Copy {
    const NONE: Self;

    /// Whether that is enough for domains and addresses.
    const HAS_PROBES: bool;

    fn keep(detail: &Detail) -> Self;
    fn get(self) -> Detail;
}

/// The length of a digest.
impl StoredDetail for u8 {
    const NONE: Self = 0;
    const HAS_PROBES: bool = false;

    #[inline]
    fn keep(detail: &Detail) -> Self {
        detail[0]
    }

    #[inline]
    fn get(self) -> Detail {
        [self, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    }
}

impl StoredDetail for Detail {
    const NONE: Self = [0; 12];
    const HAS_PROBES: bool = true;

    #[inline]
    fn keep(detail: &Detail) -> Self {
        *detail
    }

    #[inline]
    fn get(self) -> Detail {
        self
    }
}
