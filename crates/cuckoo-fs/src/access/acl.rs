//! Linux's access lists. They also keep an owner or a group in that the file itself cannot keep.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use xattr::FileExt;

use super::unix::{Kept, plain_mode};

/// It holds a version, and then a tag, the rights and an id for each entry, as in
/// `linux/posix_acl_xattr.h`.
const ATTRIBUTE: &str = "system.posix_acl_access";
const VERSION: u32 = 2;

/// A tag and an id. The kernel wants them in ascending order.
type Who = (u16, u32);

const OWNER: Who = (0x01, u32::MAX);
const NAMED_USER: u16 = 0x02;
const GROUP: Who = (0x04, u32::MAX);
const NAMED_GROUP: u16 = 0x08;
/// The most that any entry but the owner's and the others' grants.
const MASK: Who = (0x10, u32::MAX);
const OTHERS: Who = (0x20, u32::MAX);

const READ: u16 = 4;

/// Gives `file` a list that grants what `model` does. If it can have none, this returns the mode
/// that comes closest.
pub fn copy(model: &Path, old: &Metadata, file: &File, kept: Kept) -> io::Result<Option<u32>> {
    let stored = match xattr::get_deref(model, ATTRIBUTE) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => None,
        stored => stored?,
    };
    let mut list = stored.map_or_else(|| List::of_mode(old.mode()), |bytes| List::parse(&bytes));
    let fallback = plain_mode(list.safe_mode(), kept);
    if !kept.owner {
        list.keep_in_owner(old.uid());
    }
    if !kept.group {
        list.keep_in_group(old.gid());
    }
    // This also replaces the list that the file has inherited from its directory.
    if file.set_xattr(ATTRIBUTE, &list.to_bytes()).is_ok() {
        return Ok(None);
    }
    let _ = file.remove_xattr(ATTRIBUTE);
    Ok(Some(fallback))
}

/// The rights of each entry, as three bits of a mode.
struct List(BTreeMap<Who, u16>);

impl List {
    fn of_mode(mode: u32) -> Self {
        let rights = |shift: u32| (mode >> shift & 0o7) as u16;
        Self([(OWNER, rights(6)), (GROUP, rights(3)), (OTHERS, rights(0))].into())
    }

    fn parse(bytes: &[u8]) -> Self {
        let entry = |&[t0, t1, r0, r1, id @ ..]: &[u8; 8]| {
            ((u16::from_le_bytes([t0, t1]), u32::from_le_bytes(id)), u16::from_le_bytes([r0, r1]))
        };
        Self(bytes.get(4..).unwrap_or_default().as_chunks().0.iter().map(entry).collect())
    }

    fn to_bytes(&self) -> Vec<u8> {
        let entries = self.0.iter().flat_map(|((tag, id), rights)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        VERSION.to_le_bytes().into_iter().chain(entries).collect()
    }

    /// A mode that grants nobody more than the list does, even a user whom it singles out.
    fn safe_mode(&self) -> u32 {
        let named = self.0.iter().filter(|((tag, _), _)| matches!(*tag, NAMED_USER | NAMED_GROUP));
        let least = named.fold(0o7, |least, (_, rights)| least & rights & self.mask());
        let (group, others) = (self.of(GROUP) & self.mask() & least, self.of(OTHERS) & least);
        (self.of(OWNER) << 6 | group << 3 | others).into()
    }

    /// Replacing a file takes only the right to read it, so an owner who has that needs no more.
    fn keep_in_owner(&mut self, owner: u32) {
        if self.of(OTHERS) & self.of(GROUP) & self.mask() & READ == 0 {
            let limit = if self.mask() & READ == 0 { 0o7 } else { self.mask() };
            self.name((NAMED_USER, owner), self.of(OWNER) & limit);
        }
    }

    /// The file's new group gets no more than any of its members may have had.
    fn keep_in_group(&mut self, group: u32) {
        let rights = self.of(GROUP) & self.mask();
        let least = (self.safe_mode() & 0o7) as u16 & rights;
        if rights != self.of(OTHERS) || rights != least {
            let named = (NAMED_GROUP, group);
            self.name(named, rights | self.of(named) & self.mask());
            self.0.insert(GROUP, least);
        }
    }

    /// Adds an entry. The mask makes way for it, without granting more to the rest.
    fn name(&mut self, who: Who, rights: u16) {
        let mask = self.mask();
        for (_, rights) in self.0.range_mut((NAMED_USER, 0)..MASK) {
            *rights &= mask;
        }
        // The kernel ignores a list whose mask is empty.
        self.0.extend([(who, rights), (MASK, mask | rights | READ)]);
    }

    fn mask(&self) -> u16 {
        self.0.get(&MASK).copied().unwrap_or(self.of(GROUP))
    }

    fn of(&self, who: Who) -> u16 {
        self.0.get(&who).copied().unwrap_or(0)
    }
}
