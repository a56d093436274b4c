//! Copies any filter out to an image, or an image into it.

use core::convert::Infallible;

use super::crc::Crc32;
use crate::filter::{Filter, Storage, StorageMut};
use crate::key::FilterHashing;
use crate::{Error, FilterRef, Header, Layout, Params, Scheme};

impl<T: Storage, S: Scheme> Filter<T, S> {
    pub(crate) fn header(&self) -> Header {
        let mut crc = Crc32::new();
        let Ok(()) = self.storage.export(|piece| {
            crc.update(piece);
            Ok::<(), Infallible>(())
        });
        Header { params: self.params(), len: self.len, table_crc: crc.finalize() }
    }

    pub(crate) fn write_image<E>(
        &self,
        mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        sink(&self.header().to_bytes())?;
        self.storage.export(sink)
    }
}

impl<T: StorageMut, S: Scheme> Filter<T, S> {
    /// `L` is the filter's layout.
    pub(crate) fn restore<L: Layout>(&mut self, image: &[u8]) -> Result<(), Error> {
        let source = FilterRef::<L, S>::open_as(image)?;
        self.adopt_params(&source.params())?;
        self.storage.import(image);
        self.set_len(source.len());
        Ok(())
    }

    /// Takes on a seed and a key mode, if all other parameters are the filter's own.
    pub(crate) fn adopt_params(&mut self, params: &Params) -> Result<(), Error> {
        self.set_hashing(hashing_to_adopt(&self.params(), params)?);
        Ok(())
    }
}

/// The seed and the key mode of `theirs`, if all its other parameters are `ours`.
pub fn hashing_to_adopt<S: Scheme>(
    ours: &Params,
    theirs: &Params,
) -> Result<FilterHashing<S>, Error> {
    let &Params { seed, key_mode, detail, .. } = theirs;
    Params { seed, key_mode, detail, ..*ours }.ensure_same(theirs)?;
    FilterHashing::new(theirs)
}
