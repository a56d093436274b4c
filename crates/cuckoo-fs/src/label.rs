//! A few bytes that are kept with a file and not in it, as an extended attribute.

use std::fs::File;
use std::path::Path;

/// Labels the file as it is now. File systems without extended attributes forget the label.
pub fn set_label(file: &File, label: &[u8]) {
    system::set(file, label);
}

/// The file's label, unless it was written since it got that.
pub fn label_of(path: &Path) -> Option<Vec<u8>> {
    system::get(path)
}

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use xattr::FileExt;

    const NAME: &str = "user.cuckoo.label";

    pub fn set(file: &File, label: &[u8]) {
        let _ =
            file.metadata().and_then(|now| file.set_xattr(NAME, &[&stamp(&now), label].concat()));
    }

    pub fn get(path: &Path) -> Option<Vec<u8>> {
        let file = File::open(path).ok()?;
        let value = file.get_xattr(NAME).ok()??;
        Some(value.strip_prefix(&*stamp(&file.metadata().ok()?))?.to_vec())
    }

    /// Attributes outlive the contents when a file is overwritten in place, as `cp` does.
    fn stamp(file: &Metadata) -> Vec<u8> {
        [file.mtime().to_le_bytes(), file.mtime_nsec().to_le_bytes()].concat()
    }
}

#[cfg(not(unix))]
mod system {
    pub fn set(_: &std::fs::File, _: &[u8]) {}

    pub fn get(_: &std::path::Path) -> Option<Vec<u8>> {
        None
    }
}
