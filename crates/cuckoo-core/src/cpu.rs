//! Prefetches, vector compares, and the choice of instruction set. Builds for
//! microcontrollers and x86 kernels get none of them. All of this crate's `unsafe` is here.

pub use arch::*;

#[cfg(any(test, fuzzing))]
static PORTABLE: core::sync::atomic::AtomicBool = core::sync::atomic::AtomicBool::new(false);

/// Turns the vector code off or on, so that it can be compared with the portable code.
#[cfg(any(test, fuzzing))]
pub fn force_portable(portable: bool) {
    PORTABLE.store(portable, core::sync::atomic::Ordering::Relaxed);
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod arch {
    use core::arch::x86_64::*;

    cpufeatures::new!(has_avx2, "avx2", "bmi1", "bmi2", "popcnt");
    cpufeatures::new!(has_avx512, "avx512f", "avx512dq", "avx512vl", "avx512bw");

    pub const CAN_PREFETCH: bool = true;

    /// Starts to load the cache line at `address`.
    #[inline(always)]
    pub fn prefetch<T>(address: *const T) {
        // SAFETY: SSE is enabled for this target, and a prefetch never faults, at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    /// Compares the four lanes of each word with `value`, if they are 8 or 16 bits wide. Each equal
    /// lane sets two bits: all of `first`'s and then `second`'s, or interleaved.
    #[inline(always)]
    pub fn equal_lanes(
        first: u64,
        second: u64,
        bits: u32,
        value: u32,
        interleave: bool,
    ) -> Option<u32> {
        #[cfg(any(test, fuzzing))]
        if super::PORTABLE.load(core::sync::atomic::Ordering::Relaxed) {
            return None;
        }
        // SAFETY: these need only SSE2, which is enabled for this target, and touch no memory.
        unsafe {
            let widen = |word: u64| match bits {
                8 => Some(_mm_unpacklo_epi8(_mm_cvtsi32_si128(word as i32), _mm_setzero_si128())),
                16 => Some(_mm_cvtsi64_si128(word as i64)),
                _ => None,
            };
            let (a, b) = (widen(first)?, widen(second)?);
            let lanes =
                if interleave { _mm_unpacklo_epi16(a, b) } else { _mm_unpacklo_epi64(a, b) };
            Some(_mm_movemask_epi8(_mm_cmpeq_epi16(lanes, _mm_set1_epi16(value as i16))) as u32)
        }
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
    pub const CAN_PREFETCH: bool = cfg!(target_arch = "aarch64");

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

    /// There is no vector compare here.
    #[cfg(any(target_pointer_width = "64", target_family = "wasm"))]
    #[inline(always)]
    pub fn equal_lanes(_: u64, _: u64, _: u32, _: u32, _: bool) -> Option<u32> {
        None
    }

    /// Runs `body`. Whatever vector unit the target has is enabled at compile time.
    #[inline(always)]
    pub fn vectorized<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}
