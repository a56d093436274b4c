//! Turns C's pointers into references, after every check that can be made.

mod callback;

pub use callback::*;

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::AtomicU32;

use cuckoo_core::{Key, Params};

use crate::{CUCKOO_MISALIGNED, CUCKOO_NULL, CUCKOO_TOO_LARGE, CUCKOO_TOO_SHORT, Code};

/// Checks a pointer to `len` items. With none, any pointer will do.
#[inline(always)]
pub fn check<T>(pointer: *const T, len: usize) -> Result<NonNull<T>, Code> {
    let code = match NonNull::new(pointer.cast_mut()) {
        _ if len == 0 => return Ok(NonNull::dangling()),
        None => CUCKOO_NULL,
        Some(pointer) if !pointer.is_aligned() => CUCKOO_MISALIGNED,
        Some(_) if len > isize::MAX as usize / size_of::<T>() => CUCKOO_TOO_LARGE,
        Some(pointer) => return Ok(pointer),
    };
    Err(Code::misuse(code))
}

/// # Safety
///
/// `pointer` is null, or valid for `len` items that nothing changes during `'a`.
#[inline(always)]
pub unsafe fn items<'a, T>(pointer: *const T, len: usize) -> Result<&'a [T], Code> {
    // SAFETY: the pointer is checked, and the caller answers for what it points at.
    Ok(unsafe { slice::from_raw_parts(check(pointer, len)?.as_ptr(), len) })
}

/// # Safety
///
/// As for [`items`].
#[inline(always)]
pub unsafe fn bytes<'a>(pointer: *const c_void, len: usize) -> Result<&'a [u8], Code> {
    // SAFETY: the contract is the same.
    unsafe { items(pointer.cast(), len) }
}

/// Room for `len` results, or for none if `pointer` is null.
///
/// # Safety
///
/// `pointer` is null, or valid for `len` items that nothing else uses during `'a`.
pub unsafe fn output<'a, T>(pointer: *mut T, len: usize) -> Result<&'a mut [MaybeUninit<T>], Code> {
    let len = if pointer.is_null() { 0 } else { len };
    // SAFETY: the pointer is checked, and the caller answers for what it points at.
    Ok(unsafe { slice::from_raw_parts_mut(check(pointer, len)?.as_ptr().cast(), len) })
}

/// Zeroes `len` words and returns them as atomics.
///
/// # Safety
///
/// `pointer` is null, or valid for `len` words that nothing else uses while the result is in use.
pub unsafe fn zeroed_words(
    pointer: *mut c_void,
    len: usize,
) -> Result<&'static mut [AtomicU32], Code> {
    let words = check(pointer.cast::<AtomicU32>(), len)?;
    // SAFETY: the pointer is checked, and the caller hands over what it points at.
    unsafe {
        words.write_bytes(0, len);
        Ok(slice::from_raw_parts_mut(words.as_ptr(), len))
    }
}

/// The memory that C has lent to a filter.
pub struct Buffer(NonNull<[u8]>);

impl Buffer {
    /// # Safety
    ///
    /// `pointer` is null, or valid for `len` bytes that nothing else changes while the result is in
    /// use. If they are read-only, the caller must not let `as_mut` be called.
    pub unsafe fn new(pointer: *const c_void, len: usize) -> Result<Self, Code> {
        Ok(Self(NonNull::slice_from_raw_parts(check(pointer.cast(), len)?, len)))
    }

    /// Room for an empty table with these parameters, zeroed because C's may be uninitialised.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), and the bytes must be writable.
    pub unsafe fn for_table(
        pointer: *mut c_void,
        len: usize,
        params: &Params,
    ) -> Result<Self, Code> {
        let (start, needed) = (check(pointer.cast::<u8>(), len)?, params.image_len()?);
        if len < needed {
            return Err(Code(CUCKOO_TOO_SHORT));
        }
        // SAFETY: the bytes are within the buffer, and the caller says that it is writable.
        unsafe { start.write_bytes(0, needed) };
        Ok(Self(NonNull::slice_from_raw_parts(start, needed)))
    }

    /// A small buffer to work in, which must not be empty. It is zeroed without linking `memset`.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), and the bytes must be writable.
    pub unsafe fn block(pointer: *mut c_void, len: usize) -> Result<Self, Code> {
        if len == 0 {
            return Err(Code(CUCKOO_TOO_SHORT));
        }
        let start = check(pointer.cast::<u8>(), len)?;
        for index in 0..len {
            // SAFETY: the byte is within the buffer, and the caller says that it is writable.
            unsafe { start.add(index).write_volatile(0) };
        }
        Ok(Self(NonNull::slice_from_raw_parts(start, len)))
    }
}

impl AsRef<[u8]> for Buffer {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the contract of `new`.
        unsafe { self.0.as_ref() }
    }
}

impl AsMut<[u8]> for Buffer {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: the contract of `new`.
        unsafe { self.0.as_mut() }
    }
}

/// One key of a batch.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CuckooKey {
    /// The key's bytes.
    pub data: *const c_void,
    /// How many there are.
    pub size: usize,
}

/// A [`CuckooKey`] that has passed [`keys`].
#[repr(transparent)]
pub struct CheckedKey(CuckooKey);

impl Key for CheckedKey {
    const VARIES_IN_LENGTH: bool = true;

    #[inline(always)]
    fn hash_with(&self, hash: impl FnOnce(&[u8]) -> u64) -> u64 {
        // SAFETY: the contract of `keys`, which is the only source of this type.
        hash(unsafe { bytes(self.0.data, self.0.size) }.unwrap_or_default())
    }
}

/// Checks a whole batch, so that a bad key stops it before it changes anything.
///
/// # Safety
///
/// As for [`items`], and as for [`bytes`] with each key.
pub unsafe fn keys<'a>(pointer: *const CuckooKey, len: usize) -> Result<&'a [CheckedKey], Code> {
    // SAFETY: the contract is the same, and the two types have one layout.
    let keys = unsafe { items(pointer.cast::<CheckedKey>(), len) }?;
    keys.iter().try_for_each(|CheckedKey(key)| check(key.data.cast::<u8>(), key.size).map(drop))?;
    Ok(keys)
}
