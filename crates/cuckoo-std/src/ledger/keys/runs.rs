//! Sets on the disk: ascending runs of digests, in ledgers or in scratch files.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cuckoo_fs::{directory_of, discard, read_exact_at};

use super::combined::combine;
use super::digest::{CELL_BITS, CELLS};
use super::sort::sort;
use super::{Digest, Keep, Sorted, blank};
use crate::ledger::StoreError;

/// Where each cell of a run starts, and last where the run ends.
#[derive(Default)]
pub struct Index {
    starts: Vec<usize>,
    len: usize,
}

impl Index {
    /// Takes note of the next digests of the run.
    pub fn extend(&mut self, digests: &[Digest]) {
        let cells = digests.last().map_or(0, |last| last.cell() + 1);
        for cell in self.starts.len()..cells {
            self.starts.push(self.len + digests.partition_point(|digest| digest.cell() < cell));
        }
        self.len += digests.len();
    }

    fn range(&self, cells: &Range<usize>) -> Range<usize> {
        let start_of = |cell| self.starts.get(cell).copied().unwrap_or(self.len);
        start_of(cells.start)..start_of(cells.end)
    }
}

struct Run {
    /// The file, and what errors call it.
    file: Arc<(File, PathBuf)>,
    offset: u64,
    index: Index,
    is_scratch: bool,
}

impl Run {
    /// Fills `digests` with those from the one numbered `first` on.
    fn read(&self, first: usize, digests: &mut [Digest]) -> Result<(), StoreError> {
        let ((file, name), offset) = (&*self.file, self.offset + bytes(first));
        read_exact_at(file, bytemuck::cast_slice_mut(digests), offset)
            .map_err(|error| StoreError::Ledger(name.clone(), error.into()))
    }

    /// Digests spread evenly, so a hash says about where it is, and one or two reads find it.
    fn holds(&self, digest: Digest) -> Result<bool, StoreError> {
        const WINDOW: usize = 128;
        let mut range = self.index.range(&(digest.cell()..digest.cell() + 1));
        let per_hash = range.len() as f64 / (u64::MAX / CELLS as u64) as f64;
        let mut landmark = (range.start, (digest.cell() as u64) << (u64::BITS - CELL_BITS));
        let mut window = [Digest::default(); WINDOW];
        while !range.is_empty() {
            let window = &mut window[..WINDOW.min(range.len())];
            let distance = digest.hash().wrapping_sub(landmark.1).cast_signed() as f64 * per_hash;
            let guess = landmark.0.saturating_add_signed(distance as isize - WINDOW as isize / 2);
            let start = guess.clamp(range.start, range.end - window.len());
            self.read(start, window)?;
            match window.binary_search(&digest) {
                Err(0) => range.end = start,
                Err(index) if index == window.len() => range.start = start + index,
                found => return Ok(found.is_ok()),
            }
            landmark = (start, window[0].hash());
        }
        Ok(false)
    }
}

/// The union of some runs, which may share digests.
#[derive(Default)]
pub struct Runs(Vec<Run>);

impl Runs {
    /// The one run that starts at `offset` of a file.
    pub fn in_file(file: File, name: &Path, offset: u64, index: Index) -> Self {
        Self(vec![Run { file: Arc::new((file, name.into())), offset, index, is_scratch: false }])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn holds(&self, digest: Digest) -> Result<bool, StoreError> {
        self.0.iter().try_fold(false, |found, run| Ok(found || run.holds(digest)?))
    }
}

impl Sorted for Runs {
    type Error = StoreError;

    fn bound(&self) -> usize {
        self.0.iter().map(|run| run.index.len).sum()
    }

    fn discard_before(&self, cell: usize) {
        for run in self.0.iter().filter(|run| run.is_scratch) {
            discard(&run.file.0, run.offset, bytes(run.index.range(&(0..cell)).end));
        }
    }

    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, StoreError> {
        let ranges: Vec<_> = self.0.iter().map(|run| run.index.range(&cells)).collect();
        let mut digests = blank(ranges.iter().map(Range::len).sum())?;
        let mut end = 0;
        for (run, range) in self.0.iter().zip(&ranges) {
            run.read(range.start, &mut digests[end..][..range.len()])?;
            end += range.len();
        }
        match &ranges[..] {
            [] | [_] => {}
            [first, _] => {
                let (left, right) = digests.split_at(first.len());
                digests = combine(left, right, Keep::EITHER)?;
            }
            // Sorting anew costs the same for any number of runs, and less than a merge of many.
            _ => sort(&mut digests, CELL_BITS - cells.len().ilog2(), &mut Vec::new())?,
        }
        Ok(digests.into())
    }
}

/// A file for runs that has no name, so that it goes with the process however that ends.
pub struct Scratch {
    file: Arc<(File, PathBuf)>,
    runs: Runs,
}

impl Scratch {
    /// In the directory of `output`, which is where the user has room for such things.
    pub fn beside(output: &Path) -> Result<Self, StoreError> {
        let file = tempfile::tempfile_in(directory_of(output)).map_err(spilling(output))?;
        Ok(Self { file: Arc::new((file, output.into())), runs: Runs::default() })
    }

    /// Writes a set as the next run.
    pub fn write<S: Sorted<Error: Into<StoreError>>>(
        &mut self,
        keys: &S,
    ) -> Result<(), StoreError> {
        let ((file, output), mut index) = (&*self.file, Index::default());
        WithStoreErrors(keys).for_each_part(|part| {
            index.extend(part);
            (&*file).write_all(bytemuck::cast_slice(part)).map_err(spilling(output))
        })?;
        self.runs.0.push(Run {
            file: self.file.clone(),
            offset: bytes(self.runs.bound()),
            index,
            is_scratch: true,
        });
        Ok(())
    }

    pub fn into_runs(self) -> Runs {
        self.runs
    }
}

/// Any set, with the error type of those on the disk.
pub struct WithStoreErrors<'a, S>(pub &'a S);

impl<S: Sorted<Error: Into<StoreError>>> Sorted for WithStoreErrors<'_, S> {
    type Error = StoreError;

    fn bound(&self) -> usize {
        self.0.bound()
    }

    fn part(&self, cells: Range<usize>) -> Result<Cow<'_, [Digest]>, StoreError> {
        self.0.part(cells).map_err(Into::into)
    }
}

fn bytes(digests: usize) -> u64 {
    digests as u64 * size_of::<Digest>() as u64
}

fn spilling(output: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |error| StoreError::Spill(output.into(), error)
}
