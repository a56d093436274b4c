//! The access lists of Windows. A new file has that of its directory.

use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::{io, ptr};

use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION as LIST, GetFileSecurityW, SetFileSecurityW,
};

pub fn create_new(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

pub fn share(_: &File) {}

pub fn copy(model: &Path, _: &File, name: Option<&Path>) -> io::Result<()> {
    let (model, name) = (wide(model)?, wide(name.ok_or(io::ErrorKind::NotFound)?)?);
    let mut len = 0;
    // SAFETY: the path ends in a zero, and with a length of 0 the call only reports the length.
    unsafe { GetFileSecurityW(model.as_ptr(), LIST, ptr::null_mut(), 0, &mut len) };
    if len == 0 {
        // FAT has no lists.
        return Ok(());
    }
    let mut buffer = vec![0u64; (len as usize).div_ceil(8)];
    let list = buffer.as_mut_ptr().cast();
    // SAFETY: both paths end in a zero, and `list` is aligned and has `len` bytes. The second call
    // reads it only if the first has filled it.
    let is_copied = unsafe {
        GetFileSecurityW(model.as_ptr(), LIST, list, len, &mut len) != 0
            && SetFileSecurityW(name.as_ptr(), LIST, list) != 0
    };
    match (!is_copied).then(io::Error::last_os_error) {
        // A share may let us write files and not their lists.
        Some(error) if error.kind() != io::ErrorKind::PermissionDenied => Err(error),
        _ => Ok(()),
    }
}

/// In the form that has no limit on its length.
fn wide(path: &Path) -> io::Result<Vec<u16>> {
    Ok(path.canonicalize()?.as_os_str().encode_wide().chain([0]).collect())
}
