//! Makes running out of memory an error like any other, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use crate::exit::is_committing;

/// Larger allocations are tables and key sets, whose owners report a failure themselves.
const SMALL: usize = 64 << 20;

/// For the paths and messages that come once a file may have been replaced. No byte is used twice.
static RESERVE: [AtomicU8; 1 << 20] = [const { AtomicU8::new(0) }; _];
static RESERVE_USED: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, which exits with status 2 if a small allocation fails. That status says
/// that nothing has changed, so a command that has started to commit finishes on a reserve.
#[derive(Debug)]
pub struct Allocator;

// SAFETY: each method returns a block of `System`, or a zeroed part of the reserve that has the
// size and alignment asked for and is given out once, or ends the process. Only blocks of `System`
// go back to it. None unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let block = unsafe { System.alloc(layout) };
        if block.is_null() { last_resort(layout.size(), layout.align()) } else { block }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let block = unsafe { System.alloc_zeroed(layout) };
        if block.is_null() { last_resort(layout.size(), layout.align()) } else { block }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_reserved(old) {
            // SAFETY: the caller keeps the same contract, and `old` came from `System`.
            let block = unsafe { System.realloc(old, layout, size) };
            if !block.is_null() {
                return block;
            }
        }
        let block = last_resort(size, layout.align());
        if !block.is_null() {
            // SAFETY: both blocks have that many bytes, and `old` is still ours to free.
            unsafe {
                block.copy_from_nonoverlapping(old, layout.size().min(size));
                self.dealloc(old, layout);
            }
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !is_reserved(block) {
            // SAFETY: the caller keeps the same contract, and `block` came from `System`.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

#[cold]
fn last_resort(size: usize, align: usize) -> *mut u8 {
    if size > SMALL {
        return ptr::null_mut();
    }
    if is_committing() {
        let start = RESERVE_USED.fetch_add(size + align, Relaxed);
        if let Some(bytes) = RESERVE.get(start..).and_then(|rest| rest.get(..size + align)) {
            let bytes = bytes.as_ptr().cast::<u8>().cast_mut();
            return bytes.wrapping_add(bytes.addr().wrapping_neg() % align);
        }
    }
    exit_at_once("cuckoo: out of memory\n")
}

fn is_reserved(block: *mut u8) -> bool {
    RESERVE.as_ptr_range().contains(&block.cast_const().cast())
}

/// Takes no lock and runs no handler, as the allocation that failed may be within either.
#[cfg(unix)]
fn exit_at_once(message: &str) -> ! {
    // SAFETY: `write` reads only the bytes of `message`.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(2)
    }
}

#[cfg(windows)]
fn exit_at_once(message: &str) -> ! {
    // Every program links the C runtime, which has these.
    unsafe extern "C" {
        fn _write(descriptor: i32, bytes: *const u8, len: u32) -> i32;
        fn _exit(status: i32) -> !;
    }
    // SAFETY: `_write` reads only the bytes of `message`.
    unsafe {
        _write(2, message.as_ptr(), message.len() as u32);
        _exit(2)
    }
}
