//! Allocations for tables: they can fail, and large ones get huge pages.

use bytemuck::Zeroable;
use cuckoo_core::Allocate;

/// The buffer of a [`HeapFilter`](crate::HeapFilter).
#[derive(Debug)]
pub struct HeapBytes(pub(crate) Box<[u8]>);

impl Allocate for HeapBytes {
    fn zeroed(len: usize) -> Option<Self> {
        zeroed(len).map(Self)
    }
}

impl AsRef<[u8]> for HeapBytes {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsMut<[u8]> for HeapBytes {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Option<Box<[T]>> {
    let mut items = bytemuck::try_zeroed_slice_box(len).ok()?;
    ask_for_huge_pages(&mut items);
    Some(items)
}

/// Lookups land all over a table, so with small pages a large one misses the TLB on each.
#[cfg(target_os = "linux")]
pub(crate) fn ask_for_huge_pages<T>(items: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(items).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range is whole pages within `items`, which is borrowed exclusively, and this
        // advice changes neither their contents nor their access. A refusal only costs speed.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ask_for_huge_pages<T>(_: &mut [T]) {}
