//! Who owns a filter's table.

use crate::memory::Memory;

/// Holds the table of a [`Filter`](crate::Filter): [`Inline`](crate::Inline) or
/// [`Image`](crate::Image). This trait is sealed.
pub trait Storage {
    #[doc(hidden)]
    type Memory: Memory + ?Sized;

    #[doc(hidden)]
    fn memory(&self) -> &Self::Memory;

    #[doc(hidden)]
    fn buckets(&self) -> u32;
}

/// [`Storage`] that can be changed.
pub trait StorageMut: Storage {
    #[doc(hidden)]
    fn memory_mut(&mut self) -> &mut Self::Memory;
}
