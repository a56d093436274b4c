//! Filters that get their own buffer.

use crate::memory::Memory;
use crate::{Error, Filter, Image, Layout, Params, Scheme, StorageMut};

/// A buffer that a filter can get for itself. This crate has none; `cuckoo-std` uses the heap.
pub trait Allocate: AsRef<[u8]> + AsMut<[u8]> + Sized {
    /// A buffer of `len` zero bytes, if there is room.
    fn zeroed(len: usize) -> Option<Self>;
}

impl<B: Allocate, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// An empty filter in a new buffer.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn allocate(params: Params) -> Result<Self, Error> {
        let len = params.image_len()?;
        Self::over(B::zeroed(len).ok_or(Error::OutOfMemory(len))?, &params)
    }

    /// A copy of the filter.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut storage = Self::allocate(self.params())?.storage;
        storage.memory_mut().import(self.table());
        Ok(Self { storage, ..*self })
    }
}
