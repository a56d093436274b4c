//! An image behind the flash traits of `embedded-storage` and `embedded-storage-async`.

use super::{MAX_BUCKET_LEN, PagedFilter, Step, Verifier};
use crate::{Error, HEADER_LEN, Key, Layout, Scheme};

/// Why an image in flash could not be opened or asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum FlashError<E> {
    /// The driver's error.
    #[error("cannot read the flash: {0:?}")]
    Read(E),
    /// The image is not a whole filter of the expected kind, or goes past the end of the flash.
    #[error(transparent)]
    Image(#[from] Error),
}

/// For a flash that reads only whole words. Drivers that use DMA also want it aligned.
#[repr(align(8))]
struct Words([u8; 64]);

/// The address of `len` bytes at `offset` of an image, if a flash of this `capacity` has them.
fn address_of(start: u32, offset: usize, len: usize, capacity: usize) -> Result<u32, Error> {
    let room = capacity.min(u32::MAX as usize).saturating_sub(start as usize);
    match offset.saturating_add(len) {
        needed if needed > room => Err(Error::Truncated { needed, found: room }),
        _ => Ok(start + offset as u32),
    }
}

/// The blocking and the async adapter differ only in `async` and `.await`.
macro_rules! flash_image {
    ($(#[$doc:meta])* $name:ident, $storage:ident $(, $async:tt, $await:tt)?) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<F> {
            flash: F,
            start: u32,
        }

        impl<F: $storage::nor_flash::ReadNorFlash> $name<F> {
            /// The image that starts at this address of `flash`, which may be a `&mut` of one.
            pub const fn new(flash: F, start: u32) -> Self {
                const { assert!(F::READ_SIZE <= 64, "the flash must read 64 bytes or fewer") };
                Self { flash, start }
            }

            /// Checks all of the image, reading as much at a time as `buffer` holds.
            ///
            /// # Errors
            ///
            /// If a read fails, or the image would not open as `L` and `S` in memory.
            pub $($async)? fn open<L: Layout, S: Scheme, const N: usize>(
                &mut self,
                buffer: &mut [u8; N],
            ) -> Result<PagedFilter<L, S>, FlashError<F::Error>> {
                const { assert!(N > 0, "the buffer must not be empty") };
                let (mut verifier, mut offset) = (Verifier::<L>::default(), 0);
                while verifier.missing() > 0 {
                    let chunk = &mut buffer[..verifier.missing().min(N)];
                    self.read(offset, chunk)$(.$await)??;
                    verifier.update(chunk)?;
                    offset += chunk.len();
                }
                Ok(PagedFilter::trusting(&verifier.finish()?)?)
            }

            /// Reads and checks only the header, for an image that has been verified before.
            ///
            /// # Errors
            ///
            /// If a read fails, or as for [`PagedFilter::open_trusted_as`].
            pub $($async)? fn open_trusted<L: Layout, S: Scheme>(
                &mut self,
            ) -> Result<PagedFilter<L, S>, FlashError<F::Error>> {
                let mut header = [0; HEADER_LEN];
                self.read(0, &mut header)$(.$await)??;
                Ok(PagedFilter::open_trusted_as(&header)?)
            }

            /// `true` for MAYBE and `false` for NO, from the `filter` that was opened here.
            ///
            /// # Errors
            ///
            /// If a read fails.
            pub $($async)? fn contains<L: Layout, S: Scheme>(
                &mut self,
                filter: &PagedFilter<L, S>,
                key: impl Key,
            ) -> Result<bool, FlashError<F::Error>> {
                let (mut lookup, mut buckets) = (filter.lookup(key), [[0; MAX_BUCKET_LEN]; 2]);
                loop {
                    let ranges = match lookup.step() {
                        Step::Read(ranges) => ranges,
                        Step::Answer(found) => return Ok(found),
                    };
                    for (range, bucket) in ranges.iter().zip(&mut buckets) {
                        let bucket = &mut bucket[..range.len().min(MAX_BUCKET_LEN)];
                        self.read(range.start, bucket)$(.$await)??;
                    }
                    lookup.supply(&buckets);
                }
            }

            /// Fills `into` from `offset` of the image, whatever alignment the flash asks of its
            /// reads. This is the read that a [`Patcher`](crate::patch::Patcher) needs.
            ///
            /// # Errors
            ///
            /// If the flash fails, or ends before that.
            pub $($async)? fn read(
                &mut self,
                offset: usize,
                into: &mut [u8],
            ) -> Result<(), FlashError<F::Error>> {
                let mut address = address_of(self.start, offset, into.len(), self.flash.capacity())?;
                if F::READ_SIZE <= 1 {
                    return self.flash.read(address, into)$(.$await)?.map_err(FlashError::Read);
                }
                let (Words(words), mut rest) = (&mut Words([0; 64]), into);
                while !rest.is_empty() {
                    let skip = address as usize % F::READ_SIZE;
                    let len = rest.len().min(words.len() / F::READ_SIZE * F::READ_SIZE - skip);
                    let whole = (skip + len).next_multiple_of(F::READ_SIZE).min(words.len());
                    let read = self.flash.read(address - skip as u32, &mut words[..whole]);
                    read$(.$await)?.map_err(FlashError::Read)?;
                    let (piece, after) = rest.split_at_mut(len);
                    piece.iter_mut().zip(&words[skip..]).for_each(|(to, from)| *to = *from);
                    (address, rest) = (address + len as u32, after);
                }
                Ok(())
            }
        }
    };
}

#[cfg(feature = "embedded-storage")]
flash_image! {
    /// An image in a flash that is not mapped, such as one on SPI.
    ///
    /// ```
    /// use cuckoo_core::paged::{FlashError, FlashImage, PagedFilter};
    /// use cuckoo_core::{Fp16, Murmur3};
    /// use embedded_storage::nor_flash::ReadNorFlash;
    ///
    /// fn is_blocked<F: ReadNorFlash>(flash: &mut F, card: u32) -> Result<bool, FlashError<F::Error>> {
    ///     let mut image = FlashImage::new(flash, 0x1_0000);
    ///     let cards: PagedFilter<Fp16, Murmur3> = image.open_trusted()?;
    ///     image.contains(&cards, card)
    /// }
    /// ```
    FlashImage, embedded_storage
}

#[cfg(feature = "embedded-storage-async")]
flash_image! {
    /// An image in a flash that is not mapped, and whose driver is async.
    AsyncFlashImage, embedded_storage_async, async, await
}
