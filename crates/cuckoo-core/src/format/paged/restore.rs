//! Fills a filter from an image that comes in chunks.

use core::fmt;

use super::Verifier;
use crate::arch::copy_prefix;
use crate::filter::{Filter, Storage};
use crate::format::transfer::hashing_to_adopt;
use crate::key::FilterHashing;
use crate::{
    BufferFilter, CuckooFilter, Error, FixedLayout, FixedScheme, HEADER_LEN, Layout, Params, Scheme,
};

/// Does what [`restore`](CuckooFilter::restore) does, without the whole image in memory.
///
/// The chunks go straight into the table. So once the header has been accepted the old keys are
/// gone, and unless [`finish`](Self::finish) succeeds the filter is left empty. To keep them, pass
/// the image through a [`Verifier`] first.
///
/// ```
/// # use cuckoo_core::CuckooFilter;
/// # let mut image = Vec::new();
/// # let stored = CuckooFilter::<64>::from_keys(["tulip"])?;
/// # stored.write_image(|chunk| std::io::Write::write_all(&mut image, chunk))?;
/// let mut filter = CuckooFilter::<64>::new();
/// let mut restorer = filter.restore_chunks();
/// for chunk in image.chunks(100) {
///     restorer.update(chunk)?;
/// }
/// restorer.finish()?;
/// assert!(filter.contains("tulip"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Restorer<'a, L: Layout, S: Scheme> {
    verifier: Verifier<L>,
    params: Params,
    hashing: &'a mut FilterHashing<S>,
    len: &'a mut usize,
    table: Unfinished<'a>,
}

/// A table that is cleared if it is left half written.
struct Unfinished<'a> {
    bytes: &'a mut [u8],
    is_touched: bool,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        if self.is_touched {
            self.bytes.fill(0);
        }
    }
}

impl<'a, L: Layout, S: Scheme> Restorer<'a, L, S> {
    fn new(filter: &'a mut Filter<impl Storage + AsMut<[u8]>, S>) -> Self {
        let params = filter.params();
        let Filter { hashing, len, storage, .. } = filter;
        let table = Unfinished { bytes: storage.as_mut(), is_touched: false };
        Self { verifier: Verifier::default(), params, hashing, len, table }
    }

    /// Takes the next bytes. Those after the end of the image are ignored.
    ///
    /// # Errors
    ///
    /// If the header does not open, or does not suit the filter. The filter is then unchanged, and
    /// every later call fails too.
    pub fn update(&mut self, chunk: &[u8]) -> Result<(), Error> {
        let offset = self.verifier.offset();
        self.verifier.update(chunk)?;
        let Some(header) = self.verifier.header() else { return Ok(()) };
        if !self.table.is_touched {
            hashing_to_adopt::<S>(&self.params, &header.params)?;
            (self.table.is_touched, *self.len) = (true, 0);
        }
        let from = chunk.get(HEADER_LEN.saturating_sub(offset)..);
        let to = self.table.bytes.get_mut(offset.saturating_sub(HEADER_LEN)..);
        copy_prefix(to.unwrap_or_default(), from.unwrap_or_default());
        Ok(())
    }

    /// How many more bytes it needs, as for a [`Verifier`].
    pub fn missing(&self) -> usize {
        self.verifier.missing()
    }

    /// Gives the filter the keys, the seed and the key mode of the image.
    ///
    /// # Errors
    ///
    /// If the image is truncated, damaged or invalid, or does not suit the filter.
    pub fn finish(mut self) -> Result<(), Error> {
        // An image that does not suit is refused for that, even if it is also cut short.
        if let Some(header) = self.verifier.header() {
            hashing_to_adopt::<S>(&self.params, &header.params)?;
        }
        let header = self.verifier.finish()?;
        *self.hashing = hashing_to_adopt(&self.params, &header.params)?;
        (self.table.is_touched, *self.len) = (false, header.len);
        Ok(())
    }
}

impl<L: Layout, S: Scheme> fmt::Debug for Restorer<'_, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Restorer").field("missing", &self.missing()).finish_non_exhaustive()
    }
}

macro_rules! restore_chunks {
    () => {
        /// [`restore`](Self::restore) from chunks, with a pause or an `await` between any two.
        pub fn restore_chunks(&mut self) -> Restorer<'_, L, S> {
            Restorer::new(&mut self.0)
        }
    };
}

impl<const BUCKETS: usize, L: FixedLayout, S: FixedScheme> CuckooFilter<BUCKETS, L, S> {
    restore_chunks!();
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> BufferFilter<B, L, S> {
    restore_chunks!();
}

#[cfg(feature = "alloc")]
impl<L: Layout, S: Scheme> crate::HeapFilter<L, S> {
    restore_chunks!();
}
