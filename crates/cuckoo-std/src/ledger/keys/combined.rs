//! Unions, intersections and differences, which are worked out as they are read.

use std::borrow::Cow;
use std::ops::Range;

use super::{Digest, Sorted, blank};
use crate::Error;

/// Which keys of two sets are in their combination.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Keep {
    left_only: bool,
    shared: bool,
    right_only: bool,
}

impl Keep {
    pub const EITHER: Self = Self { left_only: true, shared: true, right_only: true };
    pub const SHARED: Self = Self { left_only: false, shared: true, right_only: false };
    pub const LEFT_ONLY: Self = Self { left_only: true, shared: false, right_only: false };
    pub const RIGHT_ONLY: Self = Self { left_only: false, shared: false, right_only: true };
    pub const RIGHT: Self = Self { left_only: false, shared: true, right_only: true };
}

pub struct Combined<'a, L, R> {
    pub left: &'a L,
    pub right: &'a R,
    pub keep: Keep,
}

impl<L: Sorted, R: Sorted<Error = L::Error>> Sorted for Combined<'_, L, R> {
    type Error = L::Error;

    fn bound(&self) -> usize {
        self.left.bound() + self.right.bound()
    }

    fn discard_before(&self, cell: usize) {
        self.left.discard_before(cell);
        self.right.discard_before(cell);
    }

    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, L::Error> {
        let right = self.right.part(cells.clone())?;
        if self.keep == Keep::RIGHT || right.is_empty() && !self.keep.left_only {
            return Ok(right);
        }
        let left = self.left.part(cells)?;
        Ok(if right.is_empty() { left } else { combine(&left, &right, self.keep)?.into() })
    }
}

/// Merges two ascending runs.
pub fn combine(left: &[Digest], right: &[Digest], keep: Keep) -> Result<Vec<Digest>, Error> {
    /// Where one side has this many in a row, they are taken together.
    const STRIDE: usize = 16;

    let most = match keep {
        Keep::SHARED => left.len().min(right.len()),
        Keep::LEFT_ONLY => left.len(),
        Keep::RIGHT_ONLY => right.len(),
        _ => left.len() + right.len(),
    };
    let mut out = Output { digests: blank(most + 1)?, len: 0 };
    let (mut i, mut j) = (0, 0);
    while let (Some(&l), Some(&r)) = (left.get(i), right.get(j)) {
        if let Some(run) = left.get(i..i + STRIDE).filter(|run| run[STRIDE - 1] < r) {
            out.extend(run, keep.left_only);
            i += STRIDE;
        } else if let Some(run) = right.get(j..j + STRIDE).filter(|run| run[STRIDE - 1] < l) {
            out.extend(run, keep.right_only);
            j += STRIDE;
        } else {
            // Without branches, as which of the two comes next is a coin toss.
            for _ in 0..STRIDE.min(left.len() - i).min(right.len() - j) {
                let (l, r) = (&left[i], &right[j]);
                let (is_left, is_right) = (l.value() < r.value(), r.value() < l.value());
                out.digests[out.len] = *std::hint::select_unpredictable(is_left, l, r);
                let is_shared = is_left == is_right;
                out.len += usize::from(
                    is_left & keep.left_only | is_right & keep.right_only | is_shared & keep.shared,
                );
                (i, j) = (i + usize::from(!is_right), j + usize::from(!is_left));
            }
        }
    }
    out.extend(&left[i..], keep.left_only);
    out.extend(&right[j..], keep.right_only);
    out.digests.truncate(out.len);
    Ok(out.digests)
}

/// The digests so far, in a buffer with one to spare for a write that is not kept.
struct Output {
    digests: Vec<Digest>,
    len: usize,
}

impl Output {
    fn extend(&mut self, run: &[Digest], is_kept: bool) {
        if is_kept {
            self.digests[self.len..][..run.len()].copy_from_slice(run);
            self.len += run.len();
        }
    }
}
