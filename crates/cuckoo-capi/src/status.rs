//! What a call returns.

use core::ffi::{CStr, c_int};

use cuckoo_core::kind::SpellingError;
use cuckoo_core::patch::PatchError;
use cuckoo_core::{Error, Field, Full};

/// The call succeeded.
pub const CUCKOO_OK: c_int = 0;
/// The key is certainly not in the filter.
pub const CUCKOO_NO: c_int = 0;
/// The key is in the filter, or is a false positive.
pub const CUCKOO_MAYBE: c_int = 1;
/// The image is the one that the patch makes, so nothing was written.
pub const CUCKOO_ALREADY_APPLIED: c_int = 1;

/// No room turned up within the kick limit. The filter is byte-identical to what it was.
pub const CUCKOO_FULL: c_int = -1;
/// The key's two buckets hold nothing but its copies. The filter is unchanged.
pub const CUCKOO_TOO_MANY_COPIES: c_int = -2;
/// A pointer is null.
pub const CUCKOO_NULL: c_int = -3;
/// A pointer lacks the alignment of its type, or a shared filter's buffer that of `uint32_t`.
pub const CUCKOO_MISALIGNED: c_int = -4;
/// The buffer is too small, or the image or the patch is cut short.
pub const CUCKOO_TOO_SHORT: c_int = -5;
/// The handle is all zero bytes, its `init` or `open` has failed, or its work has ended.
pub const CUCKOO_NOT_OPEN: c_int = -6;
/// The filter was opened read-only.
pub const CUCKOO_READ_ONLY: c_int = -7;
/// Another call is writing to the shared filter.
pub const CUCKOO_BUSY: c_int = -8;
/// No filter can have these parameters, or this table.
pub const CUCKOO_INVALID: c_int = -9;
/// There are more than 2^31 buckets, or a size is beyond the address space.
pub const CUCKOO_TOO_LARGE: c_int = -10;
/// The bytes are not an image.
pub const CUCKOO_NOT_AN_IMAGE: c_int = -11;
/// A later release wrote the image or the patch.
pub const CUCKOO_NEWER_VERSION: c_int = -12;
/// The image does not match its checksum.
pub const CUCKOO_DAMAGED: c_int = -13;
/// This filter, or this build of the library, has another hasher or placement scheme.
pub const CUCKOO_WRONG_HASHER: c_int = -14;
/// This filter, or this build of the library, has another fingerprint width or bucket layout.
pub const CUCKOO_WRONG_LAYOUT: c_int = -15;
/// The image has another number of buckets than the filter, or another span than the window.
pub const CUCKOO_WRONG_SIZE: c_int = -16;
/// A `cuckoo_sink` or a `cuckoo_writer` returned an error.
pub const CUCKOO_SINK_FAILED: c_int = -17;
/// A `cuckoo_reader` returned an error.
pub const CUCKOO_READ_FAILED: c_int = -18;
/// The bytes are not a patch.
pub const CUCKOO_NOT_A_PATCH: c_int = -19;
/// The patch does not match its checksums.
pub const CUCKOO_DAMAGED_PATCH: c_int = -20;
/// The patch was made from another image.
pub const CUCKOO_WRONG_BASE: c_int = -21;
/// The key is not an address of 4 or 16 octets, or not a domain name.
pub const CUCKOO_BAD_KEY: c_int = -22;
/// The domain name is not ASCII. Convert it to punycode first.
pub const CUCKOO_UNICODE_NAME: c_int = -23;
/// The filter holds a kind of key that this call, or this build of the library, is not for.
pub const CUCKOO_WRONG_KEYS: c_int = -24;
/// The image is a window's and the call is for a plain filter, or the reverse.
pub const CUCKOO_WRONG_TYPE: c_int = -25;

/// One of the negative codes above.
pub(crate) struct Code(pub c_int);

impl Code {
    /// For a mistake of the caller's, whose branch the compiler then keeps off the usual path.
    #[cold]
    #[inline]
    pub(crate) fn misuse(code: c_int) -> Self {
        Self(code)
    }
}

impl From<Full> for Code {
    #[inline]
    fn from(full: Full) -> Self {
        Self(match full {
            Full::Crowded => CUCKOO_FULL,
            Full::TooManyCopies => CUCKOO_TOO_MANY_COPIES,
        })
    }
}

impl From<Error> for Code {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::NotAnImage => CUCKOO_NOT_AN_IMAGE,
            Error::Truncated { .. } => CUCKOO_TOO_SHORT,
            Error::NewerVersion(_) => CUCKOO_NEWER_VERSION,
            Error::DamagedHeader | Error::DamagedTable => CUCKOO_DAMAGED,
            Error::Mismatch(Field::Hasher | Field::Placement) => CUCKOO_WRONG_HASHER,
            Error::Mismatch(Field::Bits | Field::Layout) => CUCKOO_WRONG_LAYOUT,
            Error::Mismatch(Field::Buckets | Field::Span) => CUCKOO_WRONG_SIZE,
            Error::Mismatch(Field::KeyMode) => CUCKOO_WRONG_KEYS,
            Error::Window | Error::NotAWindow => CUCKOO_WRONG_TYPE,
            Error::TooLarge => CUCKOO_TOO_LARGE,
            _ => CUCKOO_INVALID,
        })
    }
}

impl From<PatchError> for Code {
    fn from(error: PatchError) -> Self {
        Self(match error {
            PatchError::NotAPatch => CUCKOO_NOT_A_PATCH,
            PatchError::NewerVersion => CUCKOO_NEWER_VERSION,
            PatchError::Truncated => CUCKOO_TOO_SHORT,
            PatchError::Damaged => CUCKOO_DAMAGED_PATCH,
            PatchError::WrongBase => CUCKOO_WRONG_BASE,
            PatchError::DamagedBase => CUCKOO_DAMAGED,
            PatchError::Abandoned => CUCKOO_NOT_OPEN,
            _ => CUCKOO_INVALID,
        })
    }
}

impl From<SpellingError> for Code {
    fn from(error: SpellingError) -> Self {
        Self(if error == SpellingError::Unicode { CUCKOO_UNICODE_NAME } else { CUCKOO_BAD_KEY })
    }
}

/// A result, as the integer that C gets for it.
pub(crate) trait Status: Copy {
    fn status(self) -> c_int;
}

impl Status for () {
    #[inline]
    fn status(self) -> c_int {
        CUCKOO_OK
    }
}

impl Status for bool {
    #[inline]
    fn status(self) -> c_int {
        self.into()
    }
}

impl Status for c_int {
    #[inline]
    fn status(self) -> c_int {
        self
    }
}

/// A result with any of the core's errors.
impl<T: Status, E: Into<Code> + Copy> Status for Result<T, E> {
    #[inline]
    fn status(self) -> c_int {
        self.map_or_else(|error| error.into().0, T::status)
    }
}

/// Runs the body of a call that returns an `int`.
#[inline(always)]
pub(crate) fn status<T: Status>(body: impl FnOnce() -> Result<T, Code>) -> c_int {
    body().map_or_else(|Code(code)| code, T::status)
}

/// Runs the body of a call that returns a size or a count.
#[inline(always)]
pub(crate) fn amount(body: impl FnOnce() -> Result<usize, Code>) -> isize {
    body().map_or_else(|Code(code)| code as isize, |amount| amount as isize)
}

/// The text of `cuckoo_strerror`.
pub(crate) fn describe(status: c_int) -> &'static CStr {
    match status {
        0.. => c"no error",
        CUCKOO_FULL => c"the filter is full",
        CUCKOO_TOO_MANY_COPIES => c"the filter already holds as many copies of this key as it can",
        CUCKOO_NULL => c"null pointer",
        CUCKOO_MISALIGNED => c"misaligned pointer",
        CUCKOO_TOO_SHORT => c"the buffer is too small, or the image or patch is truncated",
        CUCKOO_NOT_OPEN => c"the handle is not open",
        CUCKOO_READ_ONLY => c"the filter is read-only",
        CUCKOO_BUSY => c"another call is writing to the filter",
        CUCKOO_INVALID => c"invalid parameters or table",
        CUCKOO_TOO_LARGE => c"too large",
        CUCKOO_NOT_AN_IMAGE => c"not a cuckoo filter",
        CUCKOO_NEWER_VERSION => c"the image or patch is newer than this release can read",
        CUCKOO_DAMAGED => c"the image does not match its checksum",
        CUCKOO_WRONG_HASHER => c"the hasher or the placement scheme differs",
        CUCKOO_WRONG_LAYOUT => c"the fingerprint width or the bucket layout differs",
        CUCKOO_WRONG_SIZE => c"the bucket count or the span differs",
        CUCKOO_SINK_FAILED => c"the image could not be written",
        CUCKOO_READ_FAILED => c"the image could not be read",
        CUCKOO_NOT_A_PATCH => c"not a patch",
        CUCKOO_DAMAGED_PATCH => c"the patch does not match its checksum",
        CUCKOO_WRONG_BASE => c"the patch is for another image",
        CUCKOO_BAD_KEY => c"not an IP address, or not a domain name",
        CUCKOO_UNICODE_NAME => c"a domain name in Unicode, where punycode is needed",
        CUCKOO_WRONG_KEYS => c"the filter holds another kind of key",
        CUCKOO_WRONG_TYPE => c"a window where a plain filter is needed, or the reverse",
        _ => c"unknown error",
    }
}
