//! Prefetching, and the choice of instruction set. All of this crate's `unsafe` is here.
//!
//! Targets without vector registers, which include kernels, get neither.

pub use arch::{prefetch, vectorized};

#[cfg(any(test, fuzzing))]
static PORTABLE: core::sync::atomic::AtomicBool = core::sync::atomic::AtomicBool::new(false);

/// Turns the vector code off or on, so that it can be compared with the portable code.
#[cfg(any(test, fuzzing))]
pub fn force_portable(portable: bool) {
    PORTABLE.store(portable, core::sync::atomic::Ordering::Relaxed);
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod arch {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    cpufeatures::new!(has_avx2, "avx2", "bmi1", "bmi2", "popcnt");
    cpufeatures::new!(has_avx512, "avx512f", "avx512dq", "avx512vl", "avx512bw");

    /// Starts to load the cache line at `address`.
    #[inline(always)]
    pub fn prefetch<T>(address: *const T) {
        // SAFETY: SSE is enabled for this target, and a prefetch never faults, at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    /// Runs `body` compiled for the best instruction set of this CPU. That takes effect as far as
    /// it is inlined, so mark the closure and all that it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorized<R>(body: impl FnOnce() -> R) -> R {
        #[cfg(any(test, fuzzing))]
        if super::PORTABLE.load(core::sync::atomic::Ordering::Relaxed) {
            return body();
        }
        if !has_avx2::get() {
            body()
        } else if has_avx512::get() {
            // SAFETY: the two checks above found every feature that the function enables.
            unsafe { with_avx512(body) }
        } else {
            // SAFETY: the first check above found every feature that the function enables.
            unsafe { with_avx2(body) }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512dq,avx512vl,avx512bw")]
    fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
mod arch {
    /// Starts to load the cache line at `address`, where that is possible.
    #[inline(always)]
    pub fn prefetch<T>(_address: *const T) {
        #[cfg(target_arch = "aarch64")]
        // SAFETY: PRFM is a hint in the base instruction set. It never faults, and changes no
        // register, flag or memory.
        unsafe {
            core::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) _address,
                options(nostack, readonly, preserves_flags),
            );
        }
    }

    /// Runs `body`. Whatever vector unit the target has is enabled at compile time.
    #[inline(always)]
    pub fn vectorized<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}
