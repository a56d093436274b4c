//! The atomics that the shared filter is made of: the real ones, or loom's models.

#[cfg(not(loom))]
pub use core::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicUsize, fence};
#[cfg(loom)]
pub use loom::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicUsize, fence};

use core::sync::atomic::Ordering::{Acquire, Relaxed};

/// Sets `flag`, and says whether it was clear.
#[cfg(target_has_atomic = "8")]
pub fn claim(flag: &AtomicBool) -> bool {
    flag.compare_exchange(false, true, Acquire, Relaxed).is_ok()
}

/// Sets `flag`, and says whether it was clear. Cortex-M0 has atomic loads and stores only.
#[cfg(not(target_has_atomic = "8"))]
pub fn claim(flag: &AtomicBool) -> bool {
    critical_section::with(|_| {
        let was_set = flag.load(Acquire);
        flag.store(true, Relaxed);
        !was_set
    })
}

/// Marks a lookup that starts again. That is a new lookup, so loom need not explore it twice.
#[inline(always)]
pub fn retrying() {
    #[cfg(loom)]
    loom::skip_branch();
    crate::compat::cold_path();
}

/// Defines a function that is `const`, except under loom, whose atomics are made at run time.
macro_rules! const_unless_loom {
    ($(#[$doc:meta])* $visibility:vis fn $($rest:tt)+) => {
        $(#[$doc])*
        #[cfg(not(loom))]
        $visibility const fn $($rest)+

        $(#[$doc])*
        #[cfg(loom)]
        $visibility fn $($rest)+
    };
}
pub(super) use const_unless_loom;

/// An array of values that are not `Copy`, in a [`const_unless_loom`] function.
macro_rules! repeat {
    ($value:expr; $len:expr) => {{
        #[cfg(loom)]
        let values = core::array::from_fn(|_| $value);
        #[cfg(not(loom))]
        let values = [const { $value }; $len];
        values
    }};
}
pub(super) use repeat;
