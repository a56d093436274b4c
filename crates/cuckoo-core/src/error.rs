//! What can go wrong.

use core::fmt;

/// Why an insert was refused. The filter is byte-identical to what it was before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Full {
    /// No room turned up within the kick limit. A larger table would take the key.
    #[error("the filter is full")]
    Crowded,
    /// Both of the key's buckets hold nothing but its copies. A larger table would not help.
    #[error("the filter already holds as many copies of this key as it can")]
    TooManyCopies,
}

/// Why a filter could not be created, opened, restored or merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start with the magic number.
    #[error("not a cuckoo filter")]
    NotAnImage,
    /// The image is a window's, which only a window can open.
    #[error("this is a sliding window, and not a plain filter")]
    Window,
    /// The image is a plain filter's, which a window cannot open.
    #[error("this is a plain filter, and not a sliding window")]
    NotAWindow,
    /// The image is cut short, or the buffer is too small for it.
    #[error("truncated: the filter takes {needed} bytes, but there are only {found}")]
    Truncated {
        /// The length of the whole image, or of the header if that is incomplete.
        needed: usize,
        /// The length given.
        found: usize,
    },
    /// A later release wrote the image, in this version of the format.
    #[error("format version {0} is newer than this release can read")]
    NewerVersion(u16),
    /// The header does not match its checksum.
    #[error("damaged: the header does not match its checksum")]
    DamagedHeader,
    /// The table does not match its checksum.
    #[error("damaged: the table does not match its checksum")]
    DamagedTable,
    /// No filter can have this value.
    #[error("invalid {0}")]
    Invalid(Field),
    /// The value is valid, but differs from that of the filter or type that it has to fit.
    #[error("the {0} differs")]
    Mismatch(Field),
    /// The table would have more than [`MAX_BUCKETS`](crate::MAX_BUCKETS) buckets, or outgrow the
    /// address space.
    #[error("too large: a table has at most 2^31 buckets, and must fit the address space")]
    TooLarge,
    /// No fingerprint width meets the error rate that was asked for.
    #[error("the error rate must be below 1, and at least 2e-9, or 2e-8 for a window")]
    ErrorRate,
    /// Keys collide in the hasher's output more often than the error rate allows.
    #[error("the hasher cannot meet this error rate for so many keys: use xxh3 or siphash")]
    HasherTooWeak,
    /// An allocation of this many bytes failed.
    #[error("out of memory: could not allocate {0} bytes")]
    OutOfMemory(usize),
    /// The filter cannot be doubled any further.
    #[error("the filter has reached its growth limit")]
    GrowthLimit,
    /// Copies of keys fill this key's buckets, in a growable filter that is mostly empty. Growing
    /// would not help.
    #[error(
        "repeated or unmixed keys crowd a few buckets, so growing would not help: add repeated \
         keys with `insert_if_absent`, and pass only well-mixed values as `Hashed`"
    )]
    Clustered,
    /// A key did not fit.
    #[error(transparent)]
    Full(#[from] Full),
}

/// The part of a filter that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Field {
    /// The number of buckets.
    Buckets,
    /// The width of a fingerprint.
    Bits,
    /// Plain or compact buckets.
    Layout,
    /// The [`Placement`](crate::Placement).
    Placement,
    /// The hash function.
    Hasher,
    /// The [`KeyMode`](crate::KeyMode).
    KeyMode,
    /// The seed.
    Seed,
    /// The number of keys.
    Len,
    /// The format version, or a header byte that must be zero.
    Header,
    /// The encoding of a bucket.
    Table,
    /// A window's [`Span`](crate::Span), or how far it has got.
    Span,
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Buckets => "bucket count",
            Self::Bits => "fingerprint width",
            Self::Layout => "bucket layout",
            Self::Placement => "placement scheme",
            Self::Hasher => "hasher",
            Self::KeyMode => "key mode",
            Self::Seed => "seed",
            Self::Len => "key count",
            Self::Header => "header field",
            Self::Table => "bucket encoding",
            Self::Span => "span of the window",
        })
    }
}

/// Fails with [`Error::Mismatch`] unless the two values of `field` are equal.
pub fn same<T: PartialEq>(field: Field, ours: T, theirs: T) -> Result<(), Error> {
    if ours == theirs { Ok(()) } else { Err(Error::Mismatch(field)) }
}
