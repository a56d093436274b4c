//! CRC-32, as zlib and Ethernet have it.

#[cfg(not(target_os = "none"))]
pub use crc32fast::Hasher as Crc32;

/// Firmware gets a table of 1 KB in place of one of 16 KB.
#[cfg(target_os = "none")]
pub struct Crc32(crc::Digest<'static, u32>);

#[cfg(target_os = "none")]
impl Crc32 {
    pub fn new() -> Self {
        static ALGORITHM: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
        Self(ALGORITHM.digest())
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finalize(self) -> u32 {
        self.0.finalize()
    }
}

pub fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = Crc32::new();
    crc.update(bytes);
    crc.finalize()
}
