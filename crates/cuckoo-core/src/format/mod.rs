//! Stored filters: a header and a table, the same bytes in a file, in flash and in memory.

mod crc;
mod header;
pub mod paged;
pub mod patch;
#[cfg(feature = "serde")]
mod serde;
mod transfer;

pub use header::{FORMAT_VERSION, HEADER_LEN, Header};

use crate::bucket::EMPTY;
use crate::dispatch::with_vector_engine;
use crate::engine::Engine;
use crate::layout::Codec;
use crate::memory::or_empty;
use crate::scheme::Rules;
use crate::word::copy_prefix;
use crate::{
    AnyLayout, AnyScheme, Error, Field, Filter, Layout, Params, SLOTS, Scheme, Storage, StorageMut,
};

/// A filter that answers from a borrowed image, in place and at any alignment.
///
/// ```
/// use cuckoo_core::{FilterMut, FilterRef, Params};
///
/// let mut buffer = [0; 1024];
/// let mut filter = FilterMut::create(&mut buffer, Params::new(100, 13))?;
/// filter.insert("tulip")?;
/// let image = filter.seal();
///
/// let stored = FilterRef::open(image)?;
/// assert!(stored.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub type FilterRef<'a, L = AnyLayout, S = AnyScheme> = Filter<Image<&'a [u8]>, L, S>;

/// Like [`FilterRef`], and it can change the image. [`seal`](Filter::seal) it afterwards.
pub type FilterMut<'a, L = AnyLayout, S = AnyScheme> = Filter<Image<&'a mut [u8]>, L, S>;

/// The [`Storage`] of a filter that lives in an image, held by the buffer `B`.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "only reachable through `Filter`, which has one")]
pub struct Image<B> {
    buffer: B,
    /// The buffer may go on after the table, as a flash partition does.
    end: usize,
    buckets: u32,
}

impl<B: AsRef<[u8]>> Storage for Image<B> {
    type Memory = [u8];

    #[inline(always)]
    fn memory(&self) -> &[u8] {
        or_empty(self.buffer.as_ref().get(HEADER_LEN..self.end))
    }

    #[inline(always)]
    fn reach(&self, lead: usize) -> &[u8] {
        or_empty(self.buffer.as_ref().get(HEADER_LEN - lead..))
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.buckets
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> StorageMut for Image<B> {
    #[inline(always)]
    fn memory_mut(&mut self) -> &mut [u8] {
        or_empty(self.buffer.as_mut().get_mut(HEADER_LEN..self.end))
    }

    #[inline(always)]
    fn reach_mut(&mut self, lead: usize) -> &mut [u8] {
        or_empty(self.buffer.as_mut().get_mut(HEADER_LEN - lead..))
    }
}

impl<B: AsRef<[u8]>> Filter<Image<B>, AnyLayout, AnyScheme> {
    /// Checks the image at the start of `buffer`, all of it, and uses it in place.
    ///
    /// # Errors
    ///
    /// If the image is truncated, damaged or newer, or has a custom hasher.
    pub fn open(buffer: B) -> Result<Self, Error> {
        Self::open_as(buffer)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Filter<Image<B>, AnyLayout, AnyScheme> {
    /// Makes an empty filter in the first [`Params::image_len`] bytes of `buffer`.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid, or the buffer is too small.
    pub fn create(buffer: B, params: Params) -> Result<Self, Error> {
        Self::create_as(buffer, params)
    }
}

impl<B: AsRef<[u8]>, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// [`open`](Self::open) for a named layout and scheme, as in
    /// `FilterRef::<Fp16, Murmur3>::open_as(image)`. This links the code for no other.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_as(buffer: B) -> Result<Self, Error> {
        let header = Header::parse(buffer.as_ref())?;
        let mut filter = Self::over(buffer, &header.params)?;
        filter.adopt_table(&header)?;
        Ok(filter)
    }

    /// A filter over a table that the caller has yet to clear or check.
    pub(crate) fn over(buffer: B, params: &Params) -> Result<Self, Error> {
        let (needed, found) = (params.image_len()?, buffer.as_ref().len());
        let (layout, rules) = (L::from_params(params)?, S::rules(params)?);
        if found < needed {
            return Err(Error::Truncated { needed, found });
        }
        let storage = Image { buffer, end: needed, buckets: params.buckets as u32 };
        Ok(Self {
            key_mode: params.key_mode,
            detail: params.detail,
            ..Self::empty(storage, layout, rules, params.seed)
        })
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> Filter<Image<B>, L, S> {
    /// [`create`](Self::create) for a named layout and scheme.
    ///
    /// # Errors
    ///
    /// Also if the parameters do not match `L` and `S`.
    pub fn create_as(buffer: B, params: Params) -> Result<Self, Error> {
        let mut filter = Self::over(buffer, &params)?;
        filter.clear();
        filter.seal();
        Ok(filter)
    }

    /// Brings the header up to date, and returns the image. Until then a changed image does not
    /// match its checksum, and so does not open.
    pub fn seal(&mut self) -> &[u8] {
        let (header, end) = (self.header().to_bytes(), self.storage.end);
        let image = or_empty(self.storage.buffer.as_mut().get_mut(..end));
        copy_prefix(image, &header);
        image
    }
}

impl<T: Storage<Memory = [u8]>, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Checks a table from outside against its header, and takes on its length. A checksum shows
    /// only that the bytes arrived, and the engine also relies on what they say.
    fn adopt_table(&mut self, header: &Header) -> Result<(), Error> {
        if crc::crc32(self.table()) != header.table_crc {
            return Err(Error::DamagedTable);
        }
        let filter = &*self;
        let len = with_vector_engine!(filter.reach, |engine| count_keys(engine))?;
        if len != header.len {
            return Err(Error::Invalid(Field::Len));
        }
        self.len = len;
        Ok(())
    }
}

#[inline(always)]
fn count_keys<C: Codec>(engine: Engine<&[u8], C, impl Rules>) -> Result<usize, Error> {
    let (codec, mut keys) = (engine.codec, 0);
    for index in 0..engine.buckets {
        let stored = engine.stored(index);
        let bucket = codec.decode(stored);
        // A compact bucket has one encoding, and not all bits are one.
        if C::COMPACT && codec.encode(bucket) != codec.own_bits(stored) {
            return Err(Error::Invalid(Field::Table));
        }
        keys += SLOTS - bucket.count(EMPTY);
    }
    Ok(keys)
}
