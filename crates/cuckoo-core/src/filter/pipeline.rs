//! What the batches of filters and of windows share. They hash and locate a chunk of keys at a
//! time, which vectorises, and run one chunk behind, so that the buckets of the next can be fetched
//! meanwhile.

use core::convert::Infallible;
use core::mem;

use crate::arch::{Aligned, with_widest_vectors};
use crate::engine::{CHUNK, Chunk};
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::{Key, Scheme};

/// Whether a batch is a loop of single calls. Two chunks would take more of the stack than
/// firmware or a kernel can spare.
pub const KEY_BY_KEY: bool = cfg!(target_os = "none");

/// Takes keys to their spots, apart from the filter, which may be changing.
pub struct Locator<S: Scheme, G> {
    pub hashing: FilterHashing<S>,
    pub geometry: G,
}

impl<S: Scheme, G: Geometry> Locator<S, G> {
    /// Fills `chunk` from the first of `keys`, and takes those off.
    #[inline(never)]
    pub fn fill(&self, chunk: &mut Chunk, keys: &mut &[impl Key]) {
        let all = *keys;
        chunk.len = all.len().min(CHUNK);
        *keys = &all[chunk.len..];
        if !all.is_empty() {
            with_widest_vectors(
                #[inline(always)]
                |_| {
                    let (hashing, geometry) = (self.hashing, self.geometry);
                    let hashes = Aligned(hashing.hash_many(all));
                    geometry.locate_many(&hashes.0, &mut chunk.spots);
                },
            );
        }
    }

    /// Has `step` work out the results of each chunk, given the next one too. Reports them in
    /// order, and counts those that are `success`.
    #[inline(always)]
    pub fn in_chunks<R: Copy + PartialEq>(
        &self,
        mut keys: &[impl Key],
        mut step: impl FnMut(&Chunk, &Chunk, &mut [R; CHUNK]),
        success: R,
        mut each: impl FnMut(usize, R),
    ) -> usize {
        let (mut tally, mut results) = (Tally::default(), [success; CHUNK]);
        let Ok(()) = pipeline::<Infallible>(
            |chunk| self.fill(chunk, &mut keys),
            |now, next| {
                step(now, next, &mut results);
                tally.report(&results[..now.len()], success, &mut each);
                Ok(())
            },
        );
        tally.successes
    }
}

/// Feeds `step` each chunk that `fill` gives along with the one after it, until one is empty.
#[inline(always)]
pub fn pipeline<E>(
    mut fill: impl FnMut(&mut Chunk),
    mut step: impl FnMut(&Chunk, &Chunk) -> Result<(), E>,
) -> Result<(), E> {
    let [mut now, mut next] = [&mut { Chunk::EMPTY }, &mut { Chunk::EMPTY }];
    fill(next);
    while next.len > 0 {
        mem::swap(&mut now, &mut next);
        fill(next);
        step(now, next)?;
    }
    Ok(())
}

/// Reports what `operation` gives for each key, and counts how often that is `success`.
#[inline(always)]
pub fn key_by_key<K, R: Copy + PartialEq>(
    keys: &[K],
    mut operation: impl FnMut(&K) -> R,
    success: R,
    mut each: impl FnMut(usize, R),
) -> usize {
    let mut tally = Tally::default();
    for key in keys {
        tally.report(&[operation(key)], success, &mut each);
    }
    tally.successes
}

/// How far a batch has got.
#[derive(Default)]
pub struct Tally {
    done: usize,
    pub successes: usize,
}

impl Tally {
    #[inline(always)]
    pub fn report<R: Copy + PartialEq>(
        &mut self,
        results: &[R],
        success: R,
        mut each: impl FnMut(usize, R),
    ) {
        for (i, &result) in results.iter().enumerate() {
            each(self.done + i, result);
        }
        self.done += results.len();
        self.successes += count(results, success);
    }
}

#[inline(always)]
pub fn count<R: Copy + PartialEq>(results: &[R], success: R) -> usize {
    // A chunk's count fits a byte, and bytes add up sixteen at a time.
    results.iter().map(|&result| u8::from(result == success)).sum::<u8>().into()
}
