//! Turns C's pointers into references, after every check that can be made.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::AtomicU32;

use cuckoo_core::Key;

use crate::{
    CUCKOO_MISALIGNED, CUCKOO_NULL, CUCKOO_READ_FAILED, CUCKOO_SINK_FAILED, CUCKOO_TOO_LARGE,
    CUCKOO_TOO_SHORT, Code,
};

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

    /// The first `len` bytes, zeroed, because C's may be uninitialised.
    ///
    /// # Safety
    ///
    /// The bytes must be writable.
    pub unsafe fn zeroed(self, len: usize) -> Option<Self> {
        let start = self.0.cast::<u8>();
        (len <= self.0.len()).then(|| {
            // SAFETY: the bytes are within the buffer, and the caller says that it is writable.
            unsafe { start.write_bytes(0, len) };
            Self(NonNull::slice_from_raw_parts(start, len))
        })
    }

    /// A small buffer to work in, which must not be empty. It is zeroed without linking `memset`.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), and the bytes must be writable.
    pub unsafe fn block(pointer: *mut c_void, len: usize) -> Result<Self, Code> {
        let start = check(pointer.cast::<u8>(), len)?;
        for index in 0..len {
            // SAFETY: the byte is within the buffer, and the caller says that it is writable.
            unsafe { start.add(index).write_volatile(0) };
        }
        let block = Self(NonNull::slice_from_raw_parts(start, len));
        if len > 0 { Ok(block) } else { Err(Code(CUCKOO_TOO_SHORT)) }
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

/// Takes the next `size` bytes of an image, and returns 0, or anything else to stop. It must
/// return, and must not change the filter.
pub type CuckooSink =
    Option<unsafe extern "C" fn(context: *mut c_void, chunk: *const c_void, size: usize) -> c_int>;

/// # Safety
///
/// `sink` is null, or can be called with `context` and any chunk while the result is in use.
pub unsafe fn sink(
    sink: CuckooSink,
    context: *mut c_void,
) -> Result<impl Fn(&[u8]) -> Result<(), Code>, Code> {
    let sink = sink.ok_or(Code(CUCKOO_NULL))?;
    // SAFETY: the chunk is valid during the call, and the caller answers for the rest.
    Ok(move |chunk: &[u8]| match unsafe { sink(context, chunk.as_ptr().cast(), chunk.len()) } {
        0 => Ok(()),
        _ => Err(Code(CUCKOO_SINK_FAILED)),
    })
}

/// Fills `into` with the `size` bytes at `offset` from the start of an image, and returns 0, or
/// anything else if it cannot.
pub type CuckooReader = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: usize,
        into: *mut c_void,
        size: usize,
    ) -> c_int,
>;

/// # Safety
///
/// As for [`sink`].
pub unsafe fn reader(
    reader: CuckooReader,
    context: *mut c_void,
) -> Result<impl Fn(usize, &mut [u8]) -> Result<(), Code>, Code> {
    let reader = reader.ok_or(Code(CUCKOO_NULL))?;
    Ok(move |offset, into: &mut [u8]| {
        // SAFETY: `into` is writable during the call, and the caller answers for the rest.
        let status = unsafe { reader(context, offset, into.as_mut_ptr().cast(), into.len()) };
        if status == 0 { Ok(()) } else { Err(Code(CUCKOO_READ_FAILED)) }
    })
}

/// Stores `size` bytes at `offset` from the start of an image, and returns 0, or anything else if
/// it cannot.
pub type CuckooWriter = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: usize,
        bytes: *const c_void,
        size: usize,
    ) -> c_int,
>;

/// # Safety
///
/// As for [`sink`].
pub unsafe fn writer(
    writer: CuckooWriter,
    context: *mut c_void,
) -> Result<impl Fn(usize, &[u8]) -> Result<(), Code>, Code> {
    let writer = writer.ok_or(Code(CUCKOO_NULL))?;
    Ok(move |offset, bytes: &[u8]| {
        // SAFETY: the bytes are valid during the call, and the caller answers for the rest.
        let status = unsafe { writer(context, offset, bytes.as_ptr().cast(), bytes.len()) };
        if status == 0 { Ok(()) } else { Err(Code(CUCKOO_SINK_FAILED)) }
    })
}
