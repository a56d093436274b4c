//! Works on a range of a file, so that threads can share it.

use std::fs::File;
use std::io;

/// Says that `len` bytes from `offset` on will not be read again. On Linux their room on the disk
/// and in memory is free at once.
pub fn discard(file: &File, offset: u64, len: u64) {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{FallocateFlags as Flags, fallocate};
        let _ = fallocate(file, Flags::PUNCH_HOLE | Flags::KEEP_SIZE, offset, len);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (file, offset, len);
}

/// Fills `buffer` from `offset` on. On Windows this moves the file's cursor.
///
/// # Errors
///
/// If reading fails, or the file ends first.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::FileExt;
    #[cfg(windows)]
    use std::os::windows::fs::FileExt;

    struct At<'a>(&'a File, u64);

    impl io::Read for At<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            #[cfg(unix)]
            let len = self.0.read_at(buffer, self.1)?;
            #[cfg(windows)]
            let len = self.0.seek_read(buffer, self.1)?;
            self.1 += len as u64;
            Ok(len)
        }
    }

    io::Read::read_exact(&mut At(file, offset), buffer)
}
