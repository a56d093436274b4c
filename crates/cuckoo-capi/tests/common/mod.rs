//! The C calls behind safe methods, over buffers that the tests own.

#![allow(dead_code, reason = "each test file uses a part")]

use std::ffi::{c_int, c_void};
use std::ptr;

use cuckoo_capi::*;
use cuckoo_core::Params;

pub fn params(buckets: usize, bits: u8) -> CuckooParams {
    CuckooParams { buckets, bits, ..Default::default() }
}

pub fn buffer_size(params: &CuckooParams) -> usize {
    let plain = Params::new(params.buckets, params.bits.into());
    Params { compact: params.compact != 0, ..plain }.image_len().unwrap()
}

/// A sink whose context is a `Vec<u8>`.
pub unsafe extern "C" fn append(context: *mut c_void, chunk: *const c_void, size: usize) -> c_int {
    let chunk = unsafe { std::slice::from_raw_parts(chunk.cast(), size) };
    unsafe { &mut *context.cast::<Vec<u8>>() }.extend(chunk);
    0
}

/// A filter whose buffer starts at an odd address, and ends where its allocation does.
#[derive(Debug)]
pub struct Filter {
    pub handle: CuckooFilter,
    memory: Vec<u8>,
}

impl Filter {
    pub fn new(params: CuckooParams) -> Self {
        Self::init(params, buffer_size(&params)).unwrap()
    }

    pub fn init(params: CuckooParams, size: usize) -> Result<Self, c_int> {
        Self::over(&vec![0xaa; size], |handle, buffer| unsafe {
            cuckoo_init(handle, buffer, size, &params)
        })
    }

    pub fn open(image: &[u8]) -> Result<Self, c_int> {
        Self::over(image, |handle, buffer| unsafe { cuckoo_open(handle, buffer, image.len()) })
    }

    fn over(
        bytes: &[u8],
        open: impl FnOnce(*mut CuckooFilter, *mut c_void) -> c_int,
    ) -> Result<Self, c_int> {
        let (mut handle, mut memory) = (CuckooFilter::default(), [&[0], bytes].concat());
        match open(&mut handle, memory.as_mut_ptr().wrapping_add(1).cast()) {
            CUCKOO_OK => Ok(Self { handle, memory }),
            code => Err(code),
        }
    }

    pub fn insert(&mut self, key: impl AsRef<[u8]>) -> c_int {
        let CuckooKey { data, size } = self::key(&key);
        unsafe { cuckoo_insert(&mut self.handle, data, size) }
    }

    pub fn contains(&self, key: impl AsRef<[u8]>) -> c_int {
        let CuckooKey { data, size } = self::key(&key);
        unsafe { cuckoo_contains(&self.handle, data, size) }
    }

    pub fn remove(&mut self, key: impl AsRef<[u8]>) -> c_int {
        let CuckooKey { data, size } = self::key(&key);
        unsafe { cuckoo_remove(&mut self.handle, data, size) }
    }

    pub fn restore(&mut self, image: &[u8]) -> c_int {
        unsafe { cuckoo_restore(&mut self.handle, image.as_ptr().cast(), image.len()) }
    }

    pub fn stats(&self) -> CuckooStats {
        let mut stats = CuckooStats::default();
        assert_eq!(unsafe { cuckoo_get_stats(&self.handle, &mut stats) }, CUCKOO_OK);
        stats
    }

    pub fn image(&self) -> Vec<u8> {
        let mut image = Vec::new();
        let context = ptr::from_mut(&mut image).cast();
        assert_eq!(unsafe { cuckoo_write_image(&self.handle, Some(append), context) }, CUCKOO_OK);
        image
    }

    pub fn buffer(&self) -> &[u8] {
        &self.memory[1..]
    }

    /// Inserts `key(0)`, `key(1)` and so on up to the first FULL, and says how many went in.
    pub fn fill<K: AsRef<[u8]>>(&mut self, key: impl Fn(u32) -> K) -> u32 {
        (0..).find(|&n| self.insert(key(n)) != CUCKOO_OK).unwrap()
    }
}

pub fn key(bytes: &impl AsRef<[u8]>) -> CuckooKey {
    CuckooKey { data: bytes.as_ref().as_ptr().cast(), size: bytes.as_ref().len() }
}

/// The context of [`read`] and [`write`].
#[derive(Debug, Default)]
pub struct Partitions {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    /// How long `new` may get.
    pub room: usize,
}

impl Partitions {
    pub fn new(old: &[u8]) -> Self {
        Self { old: old.to_vec(), new: Vec::new(), room: usize::MAX }
    }

    pub fn context(&mut self) -> *mut c_void {
        ptr::from_mut(self).cast()
    }
}

/// A reader that fails past the end of the old partition.
pub unsafe extern "C" fn read(
    context: *mut c_void,
    offset: usize,
    into: *mut c_void,
    size: usize,
) -> c_int {
    let partitions = unsafe { &*context.cast::<Partitions>() };
    let Some(bytes) = partitions.old.get(offset..offset + size) else { return 1 };
    unsafe { into.copy_from(bytes.as_ptr().cast(), size) };
    0
}

/// A writer that fails out of order, or when the new partition is full.
pub unsafe extern "C" fn write(
    context: *mut c_void,
    offset: usize,
    bytes: *const c_void,
    size: usize,
) -> c_int {
    let Partitions { new, room, .. } = unsafe { &mut *context.cast() };
    if offset != new.len() || offset + size > *room {
        return 1;
    }
    unsafe { append(ptr::from_mut(new).cast(), bytes, size) }
}
