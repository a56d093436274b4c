//! Sorts digests by their leading bits, which takes linear time because hashes spread evenly.

use super::digest::Digest;
use super::reserve;
use crate::Error;

/// A run of at most this many digests is sorted within a core's own cache.
const CACHED: usize = 8192;

/// Sorts digests that share their top `skipped` bits, and drops their repeats. `scratch` is only
/// kept for its allocation.
pub fn sort(
    digests: &mut Vec<Digest>,
    skipped: u32,
    scratch: &mut Vec<Digest>,
) -> Result<(), Error> {
    reserve(scratch, digests.len().saturating_sub(scratch.len()))?;
    scratch.resize(digests.len(), Digest::default());
    let bits = bits_for(digests.len() / (CACHED / 2));
    let (mut runs, mut counts) = (vec![0; 1 << bits], Vec::new());
    distribute(digests, scratch, &mut runs, |digest| digest.digit(skipped, bits));
    let mut start = 0;
    for end in runs {
        sort_run(&scratch[start..end], &mut digests[start..end], skipped + bits, &mut counts);
        start = end;
    }
    digests.dedup();
    Ok(())
}

/// Copies `from` to `to` in the order of their digits, and leaves where each digit ends in `ends`,
/// which starts as zeros. Returns how many have the most common digit.
#[inline(always)]
pub fn distribute(
    from: &[Digest],
    to: &mut [Digest],
    ends: &mut [usize],
    digit: impl Fn(Digest) -> usize,
) -> usize {
    for &digest in from {
        ends[digit(digest)] += 1;
    }
    let (mut start, mut most) = (0, 0);
    for count in ends.iter_mut() {
        most = most.max(*count);
        start += std::mem::replace(count, start);
    }
    for &digest in from {
        let next = &mut ends[digit(digest)];
        to[*next] = digest;
        *next += 1;
    }
    most
}

/// Sorts digests that share their top `skipped` bits into `to`.
fn sort_run(from: &[Digest], to: &mut [Digest], skipped: u32, counts: &mut Vec<usize>) {
    let bits = bits_for(from.len().min(CACHED) * 2);
    counts.clear();
    counts.resize(1 << bits, 0);
    // Repeated or crafted keys crowd one digit, where insertion would take quadratic time.
    if distribute(from, to, counts, |digest| digest.digit(skipped, bits)) > 32 {
        return to.sort_unstable();
    }
    for mut i in 1..to.len() {
        let digest = to[i];
        while i > 0 && digest.value() < to[i - 1].value() {
            to[i] = to[i - 1];
            i -= 1;
            to[i] = digest;
        }
    }
}

/// The width of a digit with at least this many values.
fn bits_for(values: usize) -> u32 {
    values.max(2).next_power_of_two().ilog2()
}
