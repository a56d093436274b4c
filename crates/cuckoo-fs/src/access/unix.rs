//! Owners, groups and modes.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

/// The attributes in which NFS 4 and SELinux keep their rules.
const RULES: [&str; 2] = ["system.nfs4_acl", "security.selinux"];

pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
}

pub fn share(file: &File) {
    set_mode(file, 0o666);
}

pub fn copy(model: &Path, file: &File, _name: Option<&Path>) -> io::Result<()> {
    let old = fs::metadata(model)?;
    // Members of a group can give it a file, and only root can give a file to a user. The owner
    // comes last, because it may take the owner to set the rest.
    let keeps_group = fchown(file, None, Some(old.gid())).is_ok();
    let is_ours = file.metadata()?.uid() == old.uid();
    grant(model, &old, file, Kept { owner: true, group: keeps_group })?;
    if !is_ours && fchown(file, Some(old.uid()), None).is_err() {
        grant(model, &old, file, Kept { owner: false, group: keeps_group })?;
    }
    Ok(())
}

/// Which of the old file's owners the new one has.
#[derive(Clone, Copy)]
pub struct Kept {
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub owner: bool,
    pub group: bool,
}

fn grant(model: &Path, old: &Metadata, file: &File, kept: Kept) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let mode = super::acl::copy(model, old, file, kept)?;
    #[cfg(not(target_os = "linux"))]
    let mode = Some(plain_mode(old.mode(), kept));
    if let Some(mode) = mode {
        set_mode(file, mode);
    }
    #[cfg(target_vendor = "apple")]
    super::apple::copy_acl(model, file)?;
    // NFS's rules speak of "the group", and so only hold for the same one.
    for name in RULES.into_iter().filter(|_| kept.group) {
        if let Ok(Some(rules)) = xattr::get_deref(model, name) {
            let _ = file.set_xattr(name, &rules);
        }
    }
    Ok(())
}

/// Under another group, users move between "group" and "others", so both get what both had.
pub fn plain_mode(mode: u32, kept: Kept) -> u32 {
    let common = mode >> 3 & mode & 0o7;
    if kept.group { mode & 0o777 } else { mode & 0o700 | common << 3 | common }
}

/// FAT and SMB have one mode for a whole mount, and may refuse any other.
fn set_mode(file: &File, mode: u32) {
    let _ = file.set_permissions(Permissions::from_mode(mode));
}
