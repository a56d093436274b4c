//! Moves the fingerprints of a growing table into another, without their keys and without kicks.
//!
//! Buckets are taken in runs, so that each side is compiled for its own form of table and not for
//! every pair of forms.

use core::ops::Range;

use crate::SLOTS;
use crate::compat::select_unpredictable;
use crate::geometry::{EMPTY, Fingerprint, Growing};
use crate::table::{Job, JobMut, Table, TableMut};

/// Buckets in a run.
pub const RUN: usize = 64;

/// The fingerprints of a run, by slot and then by bucket, so that the work on them vectorises.
pub type Run = [[Fingerprint; RUN]; SLOTS];

pub const EMPTY_RUN: Run = [[EMPTY; RUN]; SLOTS];

/// What becomes of the fingerprints.
#[derive(Clone, Copy)]
pub enum Recast {
    /// Each bucket is dealt to the two that replace it, so all fit.
    Double(Growing),
    /// Each fingerprint keeps only these bits.
    Narrow(Fingerprint),
}

impl Recast {
    /// How many buckets replace each one.
    pub fn factor(self) -> usize {
        if matches!(self, Self::Double(_)) { 2 } else { 1 }
    }
}

/// Reads an even number of `old` buckets, and leaves those that replace them in empty `runs`.
pub struct ReadRun<'a> {
    pub recast: Recast,
    pub old: Range<u32>,
    pub runs: &'a mut [Run; 2],
}

impl Job for ReadRun<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, table: impl Table) {
        let (Self { recast, old, runs: [lower, upper] }, mut run) = (self, EMPTY_RUN);
        for (i, bucket) in (0..RUN / 2).zip(old.clone().step_by(2)) {
            for (n, resident) in table.residents([bucket, bucket + 1]).into_iter().enumerate() {
                run[n % SLOTS][2 * i + n / SLOTS] = resident;
            }
        }
        match recast {
            Recast::Narrow(mask) => *lower = run.map(|residents| residents.map(|it| it & mask)),
            Recast::Double(growing) => {
                for residents in &run {
                    for (i, &resident) in residents.iter().enumerate() {
                        let (kept, is_upper) = growing.split(old.start + i as u32, resident);
                        push_if(lower, i, kept, !is_upper & (kept != EMPTY));
                        push_if(upper, i, kept, is_upper & (kept != EMPTY));
                    }
                }
            }
        }
    }
}

/// Fills the empty buckets that replace the `old` ones, and counts their keys.
pub struct WriteRun<'a> {
    pub old: Range<u32>,
    /// One for each bucket that replaces an old one.
    pub runs: &'a [Run],
}

impl JobMut for WriteRun<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, mut table: impl TableMut) -> usize {
        // Neighbours' windows overlap, and a load that overlaps the last store must wait for it.
        for (which, [a, b, c, d]) in (0..).zip(self.runs) {
            for (i, bucket) in (0..RUN).zip(self.old.clone()) {
                let bucket = self.runs.len() as u32 * bucket + which;
                table.swap_all(bucket, [EMPTY; SLOTS], [a[i], b[i], c[i], d[i]]);
            }
        }
        // Counted anew: a forged image can have fingerprints of which nothing is left.
        let slots = self.runs.as_flattened().as_flattened();
        slots.iter().map(|&slot| u32::from(slot != EMPTY)).sum::<u32>() as usize
    }
}

/// Puts a fingerprint at the front of bucket `i`, without a branch.
#[inline(always)]
fn push_if(run: &mut Run, i: usize, fingerprint: Fingerprint, condition: bool) {
    let mut pushed = fingerprint;
    for slots in run {
        let resident = slots[i];
        slots[i] = select_unpredictable(condition, pushed, resident);
        pushed = resident;
    }
}
