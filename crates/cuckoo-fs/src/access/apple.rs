//! The access lists of macOS.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{io, ptr};

pub fn copy_acl(model: &Path, file: &File) -> io::Result<()> {
    let model = File::open(model)?;
    let (from, to) = (model.as_raw_fd(), file.as_raw_fd());
    // SAFETY: both descriptors are open for the length of the call, and the state may be null.
    if unsafe { libc::fcopyfile(from, to, ptr::null_mut(), libc::COPYFILE_ACL) } == 0 {
        return Ok(());
    }
    match io::Error::last_os_error() {
        error if error.raw_os_error() == Some(libc::ENOTSUP) => Ok(()),
        error => Err(error),
    }
}
