//! Allocations for tables: they can fail, and large ones get huge pages.

use alloc::boxed::Box;

use bytemuck::Zeroable;

use crate::Error;

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Box<[T]>, Error> {
    let out_of_memory = |()| Error::OutOfMemory(len.saturating_mul(size_of::<T>()));
    let mut items = bytemuck::try_zeroed_slice_box(len).map_err(out_of_memory)?;
    ask_for_huge_pages(&mut items);
    Ok(items)
}

/// Lookups land all over a table, so with small pages a large one misses the TLB on each.
#[cfg(all(feature = "std", target_os = "linux"))]
pub fn ask_for_huge_pages<T>(items: &mut [T]) {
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

#[cfg(not(all(feature = "std", target_os = "linux")))]
pub fn ask_for_huge_pages<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failed_allocation_is_an_error() {
        let len = usize::MAX;
        assert_eq!(super::zeroed::<u8>(len), Err(crate::Error::OutOfMemory(len)));
    }
}
