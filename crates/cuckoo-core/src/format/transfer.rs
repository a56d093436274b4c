//! Copies any filter out to an image, or an image into it.

use core::convert::Infallible;

use super::crc::Crc32;
use crate::memory::Memory;
use crate::seed::Seed;
use crate::{Error, Filter, FilterRef, Header, Layout, Params, Scheme, Storage, StorageMut};

impl<T: Storage, L: Layout, S: Scheme> Filter<T, L, S> {
    /// The header that an image of the filter would have now. This reads the whole table.
    pub fn header(&self) -> Header {
        let mut crc = Crc32::new();
        let Ok(()) = self.storage.memory().export(|piece| {
            crc.update(piece);
            Ok::<(), Infallible>(())
        });
        Header { params: self.params(), len: self.len, table_crc: crc.finalize() }
    }

    /// Passes the filter's image to `sink`, in chunks of any size, without a copy of the table.
    ///
    /// ```
    /// # use cuckoo_core::CuckooFilter;
    /// use std::io::Write;
    ///
    /// let mut filter = CuckooFilter::<64>::with_seed(7);
    /// filter.insert("tulip")?;
    /// let mut image = Vec::new();
    /// filter.write_image(|chunk| image.write_all(chunk))?;
    ///
    /// let mut restored = CuckooFilter::<64>::new();
    /// restored.restore(&image)?;
    /// assert_eq!(restored, filter);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first error of `sink`.
    pub fn write_image<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        sink(&self.header().to_bytes())?;
        self.storage.memory().export(sink)
    }
}

impl<T: StorageMut, L: Layout, S: Scheme> Filter<T, L, S> {
    /// Replaces the keys, the seed and the key mode with those of `image`.
    ///
    /// # Errors
    ///
    /// If the image does not [`open`](Self::open), or its other parameters differ from the
    /// filter's. The filter is then unchanged.
    pub fn restore(&mut self, image: &[u8]) -> Result<(), Error> {
        let source = FilterRef::<L, S>::open_as(image)?;
        self.adopt_params(&source.params())?;
        self.storage.memory_mut().import(source.table());
        self.len = source.len;
        Ok(())
    }

    /// Takes on a seed and a key mode, if all other parameters are the filter's own.
    pub(super) fn adopt_params(&mut self, params: &Params) -> Result<(), Error> {
        let &Params { seed, key_mode, .. } = params;
        Params { seed, key_mode, ..self.params() }.ensure_same(params)?;
        (self.seed, self.key_mode) = (Seed::new(seed), key_mode);
        Ok(())
    }
}
