//! Another Rust library, with a runtime of its own.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_unwinds() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
