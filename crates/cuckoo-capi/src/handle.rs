//! The structs that C allocates, and the Rust values that live in them.

use core::mem::MaybeUninit;

use cuckoo_core::BufferWindow;
use cuckoo_core::paged::{ImageChunks, PagedFilter, Verifier};
use cuckoo_core::patch::Patcher;

use crate::borrowed::{Borrowed, Restoring};
use crate::features::{Layout, Scheme};
use crate::raw::{Buffer, check};
use crate::shared::AnyShared;
use crate::{CUCKOO_NOT_OPEN, CUCKOO_READ_ONLY, Code};

/// The handle of a filter whose table is in your buffer. Its contents are private.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct CuckooFilter {
    opaque: [MaybeUninit<u64>; 24],
}

/// The size of a `cuckoo_shared` that keeps its counters on separate cache lines.
#[cfg(target_pointer_width = "64")]
pub const CUCKOO_SHARED_SIZE: usize = 1280;

/// The size of a `cuckoo_shared` that has one counter.
#[cfg(not(target_pointer_width = "64"))]
pub const CUCKOO_SHARED_SIZE: usize = 192;

/// The handle of a filter that threads and interrupt handlers read while it changes. Its contents
/// are private, and it must not be copied.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct CuckooShared {
    opaque: [MaybeUninit<u8>; CUCKOO_SHARED_SIZE],
}

/// The size of a `cuckoo_patcher`.
#[cfg(target_pointer_width = "64")]
pub const CUCKOO_PATCHER_SIZE: usize = 288;

/// The size of a `cuckoo_patcher`.
#[cfg(not(target_pointer_width = "64"))]
pub const CUCKOO_PATCHER_SIZE: usize = 208;

/// The state of a patch that is being applied. Its contents are private.
#[derive(Debug)]
#[repr(C, align(8))]
pub struct CuckooPatcher {
    opaque: [MaybeUninit<u8>; CUCKOO_PATCHER_SIZE],
}

/// The handle of an image that is read through a callback. Its contents are private.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct CuckooPaged {
    opaque: [MaybeUninit<u64>; 24],
}

/// The state of an image that is being checked. Its contents are private.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct CuckooVerifier {
    opaque: [MaybeUninit<u64>; 40],
}

/// The state of an image that is being restored. Its contents are private.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct CuckooImport {
    opaque: [MaybeUninit<u64>; 56],
}

/// The state of an image that is being written. Its contents are private.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct CuckooExport {
    opaque: [MaybeUninit<u64>; 24],
}

/// The handle of a window: a filter in your buffer that forgets old keys. Its contents are private.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct CuckooWindow {
    opaque: [MaybeUninit<u64>; 24],
}

/// A struct of C's, whose bytes are a [`Slot`] for this value.
pub(crate) trait Handle {
    type Value;
}

macro_rules! handles {
    ($($handle:ty => $value:ty),+ $(,)?) => {$(
        impl Handle for $handle {
            type Value = $value;
        }

        /// A handle that is not open.
        impl Default for $handle {
            fn default() -> Self {
                Self { opaque: core::array::from_fn(|_| MaybeUninit::zeroed()) }
            }
        }
    )+};
}

handles! {
    CuckooFilter => Borrowed,
    CuckooShared => AnyShared,
    CuckooPatcher => Patcher<Buffer>,
    CuckooPaged => PagedFilter<Layout, Scheme>,
    CuckooVerifier => Verifier<Layout>,
    CuckooImport => Restoring<'static>,
    CuckooExport => (ImageChunks<'static>, Buffer),
    CuckooWindow => BufferWindow<Buffer, Layout, Scheme>,
}

/// What may be done with an open handle. These values are unlikely to be in one by accident, and
/// differ in one bit, so that one comparison tests for both.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Access {
    Read = 0xc0c0_0f10,
    Write = 0xc0c0_0f11,
}

/// What is in a handle. Zero bytes are a closed one.
#[repr(C)]
struct Slot<T> {
    /// An [`Access`] if there is a value.
    access: u32,
    value: MaybeUninit<T>,
}

#[inline(always)]
fn slot<H: Handle>(handle: *const H) -> Result<*mut Slot<H::Value>, Code> {
    const {
        assert!(size_of::<Slot<H::Value>>() <= size_of::<H>());
        assert!(align_of::<Slot<H::Value>>() <= align_of::<H>());
    }
    // The slot's alignment is less than the handle's on targets where `malloc`'s is.
    Ok(check(handle.cast(), 1)?.as_ptr())
}

/// Puts the result of `make` into a handle. On an error the handle is left closed.
///
/// # Safety
///
/// `handle` is null, or valid and not in use. With `Access::Write`, the value's buffer is writable.
#[inline(always)]
pub(crate) unsafe fn open<H: Handle>(
    handle: *mut H,
    access: Access,
    make: impl FnOnce() -> Result<H::Value, Code>,
) -> Result<(), Code> {
    let slot = slot(handle)?;
    // SAFETY: the pointer is checked, the slot fits the handle, and nothing is read from it.
    unsafe {
        (*slot).access = 0;
        (*slot).value = MaybeUninit::new(make()?);
        (*slot).access = access as u32;
    }
    Ok(())
}

/// # Safety
///
/// `handle` is null, or valid and zeroed or opened, and not borrowed mutably during `'a`.
#[inline(always)]
pub(crate) unsafe fn read<'a, H: Handle>(handle: *const H) -> Result<&'a H::Value, Code> {
    // SAFETY: the pointer is checked, the slot fits the handle, and `access` is initialised.
    let slot = unsafe { &*slot(handle)? };
    if slot.access != Access::Read as u32 && slot.access != Access::Write as u32 {
        return Err(Code::misuse(CUCKOO_NOT_OPEN));
    }
    // SAFETY: `open` sets either access only once there is a value.
    Ok(unsafe { slot.value.assume_init_ref() })
}

/// # Safety
///
/// As for [`read`], and nothing else uses the handle during `'a`.
#[inline(always)]
pub(crate) unsafe fn write<'a, H: Handle>(handle: *mut H) -> Result<&'a mut H::Value, Code> {
    // SAFETY: the pointer is checked, the slot fits the handle, and `access` is initialised.
    let slot = unsafe { &mut *slot(handle)? };
    if slot.access != Access::Write as u32 {
        let is_open = slot.access == Access::Read as u32;
        return Err(Code::misuse(if is_open { CUCKOO_READ_ONLY } else { CUCKOO_NOT_OPEN }));
    }
    // SAFETY: `open` sets this access only once there is a value, over a writable buffer.
    Ok(unsafe { slot.value.assume_init_mut() })
}

/// Takes the value out of a handle, and leaves that closed.
///
/// # Safety
///
/// As for [`write`].
pub(crate) unsafe fn close<H: Handle>(handle: *mut H) -> Result<H::Value, Code> {
    // SAFETY: `write` shows that there is a value, and a closed handle never gives it out again.
    unsafe {
        let value = core::ptr::read(write(handle)?);
        (*slot(handle)?).access = 0;
        Ok(value)
    }
}
