//! A filter that has its header, and asks its caller for buckets.

use core::cell::Cell;
use core::fmt;
use core::ops::Range;

use super::{Lookup, TwoBuckets, bucket_nibbles};
use crate::arch::copy_prefix;
use crate::error::same;
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::table::{Table, in_image};
use crate::{
    AnyLayout, AnyScheme, Error, Field, HEADER_LEN, Header, Key, Layout, Params, Scheme, Spot,
};

/// The most bytes that one bucket touches, and so the longest read of a lookup.
pub const MAX_BUCKET_LEN: usize = 16;

/// A filter whose image cannot be addressed, such as one in SPI flash. It keeps only the header,
/// and reads two buckets for a key, or for each probe in a filter of a [`kind`](crate::kind).
///
/// It trusts what it reads, so check the image once with a [`Verifier`](super::Verifier).
///
/// ```
/// use cuckoo_core::paged::PagedFilter;
/// use cuckoo_core::{FilterMut, HEADER_LEN, Params};
///
/// let mut flash = [0; 1024];
/// let mut filter = FilterMut::create(&mut flash, Params::new(100, 13))?;
/// filter.insert("tulip")?;
/// filter.seal();
///
/// let flowers = PagedFilter::open_trusted(&flash[..HEADER_LEN])?;
/// let read = |offset: usize, into: &mut [u8]| std::io::Read::read_exact(&mut &flash[offset..], into);
/// assert!(flowers.contains("tulip", read)?);
/// assert!(!flowers.contains("daisy", read)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PagedFilter<L: Layout = AnyLayout, S: Scheme = AnyScheme> {
    header: Header,
    hashing: FilterHashing<S>,
    layout: L,
}

impl PagedFilter {
    /// Checks the header at the start of `image`, which need not include the table.
    ///
    /// # Errors
    ///
    /// If the header is truncated, damaged or newer, or has a custom hasher.
    pub fn open_trusted(image: &[u8]) -> Result<Self, Error> {
        Self::open_trusted_as(image)
    }
}

impl<L: Layout, S: Scheme> PagedFilter<L, S> {
    /// [`open_trusted`](Self::open_trusted) for a named layout and scheme. This links the code for
    /// no other.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_trusted_as(image: &[u8]) -> Result<Self, Error> {
        Self::trusting(&Header::parse(image)?)
    }

    pub(super) fn trusting(header @ Header { params, .. }: &Header) -> Result<Self, Error> {
        let layout = L::new(params)?;
        same(Field::Placement, S::Geometry::new(params).placement(), params.placement)?;
        Ok(Self { header: *header, hashing: FilterHashing::new(params)?, layout })
    }

    /// `true` for MAYBE and `false` for NO. `read` fills its buffer from that offset of the image.
    ///
    /// # Errors
    ///
    /// The first error of `read`.
    pub fn contains<E>(
        &self,
        key: impl Key,
        read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
    ) -> Result<bool, E> {
        // Each probe takes the reader and puts it back, or else leaves its error there.
        let reader = Cell::new(Some(Ok(read)));
        let found = self.answer(key, |spot| {
            let (found, left) = match reader.take() {
                Some(Ok(mut read)) => match self.read_and_search(spot, &mut read) {
                    Ok(found) => (found, Some(Ok(read))),
                    Err(error) => (true, Some(Err(error))),
                },
                failed => (true, failed),
            };
            reader.set(left);
            found
        });
        reader.into_inner().transpose().map(|_| found)
    }

    /// Starts a lookup whose reading the caller does, by DMA or with an `await`.
    pub fn lookup<K: Key>(&self, key: K) -> Lookup<'_, K, L, S> {
        Lookup::new(self, key)
    }

    /// The number of keys, counting each copy.
    pub fn len(&self) -> usize {
        self.header.len
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The parameters that decide where keys belong.
    pub fn params(&self) -> Params {
        self.header.params
    }

    /// The answer for a key, given whether the table `holds` each spot that it is asked about.
    pub(super) fn answer(&self, key: impl Key, holds: impl Fn(Spot) -> bool) -> bool {
        let holds = |hash| holds(S::Geometry::new(&self.header.params).locate(hash));
        if self.hashing.has_probes() {
            self.hashing.covers(key, holds)
        } else {
            holds(self.hashing.hash(key))
        }
    }

    /// The bytes of the image that each of a spot's buckets touches.
    pub(super) fn ranges(&self, spot: Spot) -> [Range<usize>; 2] {
        let nibbles = bucket_nibbles(&self.header.params);
        spot.buckets().map(|bucket| {
            // An image has at most `isize::MAX` bytes, so the number of a nibble fits.
            let start = HEADER_LEN + bucket as usize * nibbles / 2;
            start..start + nibbles.div_ceil(2).min(MAX_BUCKET_LEN)
        })
    }

    /// Whether the bytes of a spot's [`ranges`](Self::ranges) hold its fingerprint.
    pub(super) fn search(&self, spot: Spot, bytes: &[[u8; MAX_BUCKET_LEN]; 2]) -> bool {
        let mut image: TwoBuckets = [0; size_of::<TwoBuckets>()];
        spot.buckets().iter().zip(bytes).any(|(bucket, bytes)| {
            // An odd bucket may start in the middle of a byte, as the second of any table does.
            let place = bucket % 2;
            let start = HEADER_LEN + place as usize * bucket_nibbles(&self.header.params) / 2;
            copy_prefix(image.get_mut(start..).unwrap_or_default(), bytes);
            in_image(&image, &self.layout).holds(Spot::only(place, spot.fingerprint))
        })
    }

    fn read_and_search<E>(
        &self,
        spot: Spot,
        mut read: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
    ) -> Result<bool, E> {
        let mut buckets = [[0; MAX_BUCKET_LEN]; 2];
        for (range, bucket) in self.ranges(spot).iter().zip(&mut buckets) {
            read(range.start, bucket.get_mut(..range.len()).unwrap_or_default())?;
        }
        Ok(self.search(spot, &buckets))
    }
}

impl<L: Layout, S: Scheme> Clone for PagedFilter<L, S> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<L: Layout, S: Scheme> fmt::Debug for PagedFilter<L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { params, len, .. } = &self.header;
        f.debug_struct("PagedFilter").field("len", len).field("params", params).finish()
    }
}
