//! Makes running out of memory an error like any other, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

/// Larger allocations are tables and key sets, whose owners report a failure themselves.
const SMALL: usize = 64 << 20;

/// The system's allocator, which exits with status 2 if a small allocation fails. The files of a
/// filter survive that, as they do a kill.
pub struct Allocator;

// SAFETY: each method passes its arguments to `System` and returns its result, or exits the
// process. None unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        or_exit(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_exit(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && size <= SMALL {
        let _ = io::stderr().write_all(b"cuckoo: out of memory\n");
        std::process::exit(2);
    }
    block
}
