//! The filter of fixed size on the heap.

use std::fmt;
use std::ops::{Deref, DerefMut};

use cuckoo_core::{AnyLayout, AnyScheme, Error, Filter, Image, Layout, Params, Scheme};

use crate::{Builder, HeapBytes};

/// A filter on the heap. It dereferences to a [`Filter`], which has the operations.
///
/// By default its layout and scheme are chosen at run time. Naming them, as in
/// `HeapFilter<Fp16, Xxh3>`, makes single calls faster, and admits a hasher of your own.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent, bound = ""))]
pub struct HeapFilter<L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    pub(crate) Filter<Image<HeapBytes>, L, S>,
);

impl HeapFilter {
    /// The smallest filter that holds `capacity` distinct keys at `error_rate`, with a random
    /// seed. [`Builder`] has more options.
    ///
    /// # Errors
    ///
    /// [`Error::ErrorRate`], [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn new(capacity: usize, error_rate: f64) -> Result<Self, Error> {
        Builder::new(capacity).error_rate(error_rate).build()
    }
}

impl<L: Layout, S: Scheme> HeapFilter<L, S> {
    /// An empty filter with exactly these parameters.
    ///
    /// # Errors
    ///
    /// If they are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn from_params(params: Params) -> Result<Self, Error> {
        Filter::allocate(params).map(Self)
    }

    /// A copy of the filter.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], where `clone` would panic.
    pub fn try_clone(&self) -> Result<Self, Error> {
        self.0.try_clone().map(Self)
    }
}

impl<L: Layout, S: Scheme> Deref for HeapFilter<L, S> {
    type Target = Filter<Image<HeapBytes>, L, S>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<L: Layout, S: Scheme> DerefMut for HeapFilter<L, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<L: Layout, S: Scheme> Clone for HeapFilter<L, S> {
    fn clone(&self) -> Self {
        self.try_clone().expect("room for a copy of the filter")
    }
}

impl<L: Layout, S: Scheme> PartialEq for HeapFilter<L, S> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<L: Layout, S: Scheme> Eq for HeapFilter<L, S> {}

impl<L: Layout, S: Scheme> fmt::Debug for HeapFilter<L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
