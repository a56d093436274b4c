//! What it costs to apply a patch.

use core::mem::MaybeUninit;

use cuckoo_core::patch::{Diff, Outcome, PatchError};
use cuckoo_core::{FilterMut, Fp16, HEADER_LEN, HasherId, Murmur3, Params};
use probes::{Flash, Patcher, patch_feed, patch_finish, patch_new};
use semihosting::println;

use crate::cost::measure;
use crate::hashed;

const BUCKETS: usize = 512;
const IMAGE_LEN: usize = HEADER_LEN + BUCKETS * 8;

/// It has no room for a third image, so it compares each write with the second.
pub struct Images<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
}

impl Flash for Images<'_> {
    fn read(&self, offset: usize, into: &mut [u8]) -> Result<(), PatchError> {
        into.copy_from_slice(&self.old[offset..][..into.len()]);
        Ok(())
    }

    fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), PatchError> {
        assert!(self.new[offset..].starts_with(bytes));
        Ok(())
    }
}

#[inline(never)]
pub fn report() {
    let (old, new, patch) = (&mut [0; IMAGE_LEN], &mut [0; IMAGE_LEN], &mut [0; 400]);
    let patch = replace_some_keys(old, new, patch);

    let mut place = MaybeUninit::uninit();
    let (patcher, start) = measure(|place, ()| patch_new(place), &mut place, ());
    let (fed, feed) = measure(patch_feed, &mut *patcher, &(patch, &Images { old, new }));
    assert_eq!((fed, patch_finish(patcher)), (Ok(()), Ok(Outcome::Applied)));
    println!("patch_instructions {}", feed.instructions);
    println!("patch_ram {}", size_of::<Patcher>() + start.max(feed).stack);
}

/// Makes two images that differ in 1% of their keys, and the patch between them.
#[inline(never)]
fn replace_some_keys<'a>(old: &mut [u8], new: &mut [u8], patch: &'a mut [u8]) -> &'a [u8] {
    let params = Params { hasher: HasherId::Murmur3, ..Params::new(BUCKETS, 16) };
    let mut filter = FilterMut::<Fp16, Murmur3>::create_as(new, params).unwrap();
    (0..1800).for_each(|key| filter.insert(hashed(key)).unwrap());
    old.copy_from_slice(filter.seal());
    for key in 0..18 {
        assert!(filter.remove(hashed(key)));
        filter.insert(hashed(1800 + key)).unwrap();
    }
    let (diff, mut rest) = (Diff::new(old, filter.seal()).unwrap(), &mut *patch);
    diff.write(|chunk| semihosting::io::Write::write_all(&mut rest, chunk)).unwrap();
    &patch[..diff.patch_len()]
}
