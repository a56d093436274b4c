//! What the library needs where there is no operating system.

/// No input leads here, but a static library must have one.
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(not(target_has_atomic = "8"))]
mod without_compare_and_swap {
    unsafe extern "C" {
        /// You supply this, if you write to a `cuckoo_shared` on a core without compare-and-swap,
        /// such as the Cortex-M0. It keeps all other writers from running: by masking interrupts,
        /// and on a chip with two cores by a spinlock too. It returns what `cuckoo_leave_critical`
        /// needs to undo that.
        fn cuckoo_enter_critical() -> u32;

        /// You supply this with `cuckoo_enter_critical`. It follows a few instructions later.
        fn cuckoo_leave_critical(state: u32);
    }

    struct Hooks;
    critical_section::set_impl!(Hooks);

    // SAFETY: the only critical section in the library is the claim of a shared filter's writer,
    // and the header requires the hooks to exclude every other writer.
    unsafe impl critical_section::Impl for Hooks {
        unsafe fn acquire() -> u32 {
            // SAFETY: the header declares it with this signature.
            unsafe { cuckoo_enter_critical() }
        }

        unsafe fn release(state: u32) {
            // SAFETY: as above, and `state` comes from the matching `acquire`.
            unsafe { cuckoo_leave_critical(state) }
        }
    }
}
