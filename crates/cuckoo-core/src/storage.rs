//! Who owns a filter's table.

use crate::memory::Memory;

/// Holds the table of a [`Filter`](crate::Filter): [`Inline`](crate::Inline) or
/// [`Image`](crate::Image). This trait is sealed.
pub trait Storage {
    #[doc(hidden)]
    type Memory: Memory + ?Sized;

    #[doc(hidden)]
    fn memory(&self) -> &Self::Memory;

    /// The table as the engine gets it: with `lead` bytes before it, and perhaps some after.
    #[doc(hidden)]
    #[inline(always)]
    fn reach(&self, _lead: usize) -> &Self::Memory {
        self.memory()
    }

    #[doc(hidden)]
    fn buckets(&self) -> u32;
}

/// [`Storage`] that can be changed.
pub trait StorageMut: Storage {
    #[doc(hidden)]
    fn memory_mut(&mut self) -> &mut Self::Memory;

    #[doc(hidden)]
    #[inline(always)]
    fn reach_mut(&mut self, _lead: usize) -> &mut Self::Memory {
        self.memory_mut()
    }
}
