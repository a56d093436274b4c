//! Sorts digests by their leading bits, which takes linear time because hashes spread evenly.

use std::mem;
use std::ops::AddAssign;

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
    let mut ends = vec![0usize; 1 << bits];
    distribute(digests, scratch, &mut ends, |digest| digest.digit(skipped, bits));
    let (mut start, mut len, mut counts) = (0, 0, Vec::new());
    for end in ends {
        let run = &scratch[mem::replace(&mut start, end)..end];
        len += sort_run(run, &mut digests[len..][..run.len()], skipped + bits, &mut counts);
    }
    digests.truncate(len);
    Ok(())
}

/// Copies `from` to `to` in the order of their digits, and leaves where each digit ends in `ends`,
/// which starts as zeros. Returns how many have the most common digit.
#[inline(always)]
fn distribute<N: Count>(
    from: &[Digest],
    to: &mut [Digest],
    ends: &mut [N],
    digit: impl Fn(Digest) -> usize,
) -> usize {
    for &digest in from {
        ends[digit(digest)] += 1.into();
    }
    let (mut start, mut most) = (N::from(0), N::from(0));
    for count in ends.iter_mut() {
        most = most.max(*count);
        start += mem::replace(count, start);
    }
    for &digest in from {
        let next = &mut ends[digit(digest)];
        to[(*next).into()] = digest;
        *next += 1.into();
    }
    most.into()
}

/// A number of digests. Narrow ones let the counters of many digits share a cache.
trait Count: Copy + Ord + AddAssign + From<u8> + Into<usize> {}

impl Count for u16 {}
impl Count for usize {}

/// Sorts digests that share their top `skipped` bits into `to`, and counts the distinct ones, which
/// come first.
fn sort_run(from: &[Digest], to: &mut [Digest], skipped: u32, counts: &mut Vec<u16>) -> usize {
    let bits = bits_for(from.len().min(CACHED) * 2);
    counts.clear();
    counts.resize(1 << bits, 0);
    // Repeated or crafted keys crowd one digit, where insertion would take quadratic time.
    if from.len() > 2 * CACHED
        || distribute(from, to, counts, |digest| digest.digit(skipped, bits)) > 32
    {
        to.copy_from_slice(from);
        to.sort_unstable();
        return dedup(to);
    }
    // Few are out of order, and which they are is a coin toss. So they are found without a branch.
    let (mut disordered, mut highest) = (0, 0);
    for (i, digest) in to.iter().enumerate() {
        counts[disordered] = i as u16;
        disordered += usize::from(digest.hash() <= highest);
        highest = highest.max(digest.hash());
    }
    let mut has_repeats = false;
    for mut i in counts[..disordered].iter().map(|&i| usize::from(i)) {
        let digest = to[i];
        while i > 0 && digest.value() <= to[i - 1].value() {
            has_repeats |= digest == to[i - 1];
            to[i] = to[i - 1];
            i -= 1;
        }
        to[i] = digest;
    }
    if has_repeats { dedup(to) } else { to.len() }
}

/// Moves one of each run of equal digests to the front, and counts them.
fn dedup(digests: &mut [Digest]) -> usize {
    let Some(&(mut last)) = digests.first() else { return 0 };
    let mut len = 1;
    for i in 1..digests.len() {
        let digest = digests[i];
        digests[len] = digest;
        len += usize::from(digest != mem::replace(&mut last, digest));
    }
    len
}

/// The width of a digit with at least this many values.
fn bits_for(values: usize) -> u32 {
    values.max(2).next_power_of_two().ilog2()
}
