//! All that differs between versions of Rust. The oldest that builds this crate is 1.85, which
//! lacks two hints and AVX-512.

#![allow(clippy::incompatible_msrv, reason = "each newer item is behind a check of the version")]

/// Marks the branch that it is in as unlikely.
#[rustversion::since(1.95)]
#[inline(always)]
pub fn cold_path() {
    core::hint::cold_path();
}

#[rustversion::before(1.95)]
#[cold]
#[inline]
pub fn cold_path() {}

/// An `if` that asks for no branch, because its condition is a coin toss.
#[rustversion::since(1.88)]
#[inline(always)]
pub fn select_unpredictable<T>(condition: bool, if_true: T, if_false: T) -> T {
    core::hint::select_unpredictable(condition, if_true, if_false)
}

#[rustversion::before(1.88)]
#[inline(always)]
pub fn select_unpredictable<T>(condition: bool, if_true: T, if_false: T) -> T {
    if condition { if_true } else { if_false }
}

/// The whole chunks of `N` items.
#[rustversion::since(1.88)]
#[inline(always)]
pub fn chunks<T, const N: usize>(items: &[T]) -> &[[T; N]] {
    items.as_chunks().0
}

#[rustversion::since(1.88)]
#[inline(always)]
pub fn chunks_mut<T, const N: usize>(items: &mut [T]) -> &mut [[T; N]] {
    items.as_chunks_mut().0
}

#[rustversion::before(1.88)]
#[inline(always)]
pub fn chunks<T, const N: usize>(items: &[T]) -> &[[T; N]] {
    // SAFETY: an array is its items in a row, and that many arrays lie within `items`.
    unsafe { core::slice::from_raw_parts(items.as_ptr().cast(), items.len() / N) }
}

#[rustversion::before(1.88)]
#[inline(always)]
pub fn chunks_mut<T, const N: usize>(items: &mut [T]) -> &mut [[T; N]] {
    // SAFETY: as in `chunks`.
    unsafe { core::slice::from_raw_parts_mut(items.as_mut_ptr().cast(), items.len() / N) }
}

/// Runs `body` compiled for AVX-512, or for AVX2 where the compiler has yet to learn that.
///
/// # Safety
///
/// The CPU must have all of these features.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[rustversion::attr(since(1.89), target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw"))]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
pub unsafe fn run_avx512<R>(body: impl FnOnce() -> R) -> R {
    body()
}
