//! The release, for the preprocessor and for a program that loads the shared library.

/// The first number of the release that this header is from.
pub const CUCKOO_VERSION_MAJOR: u32 = 0;
/// Its second number.
pub const CUCKOO_VERSION_MINOR: u32 = 2;
/// Its third number.
pub const CUCKOO_VERSION_PATCH: u32 = 0;
/// All three as one number to compare: 1.2.3 is 10203.
pub const CUCKOO_VERSION: u32 =
    CUCKOO_VERSION_MAJOR * 10000 + CUCKOO_VERSION_MINOR * 100 + CUCKOO_VERSION_PATCH;

/// Returns the `CUCKOO_VERSION` of the library that is running.
#[unsafe(no_mangle)]
pub extern "C" fn cuckoo_version() -> u32 {
    CUCKOO_VERSION
}

#[test]
fn the_version_is_cargos() {
    extern crate std;
    let version = cuckoo_version();
    let dotted = std::format!("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
    assert_eq!(dotted, env!("CARGO_PKG_VERSION"));
}
