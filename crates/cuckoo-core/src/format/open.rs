//! Uses an image in place, after checking all of it.

use core::borrow::Borrow;

use super::crc::crc32;
use crate::filter::{Filter, Image, Storage};
use crate::geometry::{EMPTY, Geometry};
use crate::table::{Job, Table};
use crate::{Error, Field, Header, Layout, SLOTS, Scheme};

impl<B: AsRef<[u8]>, L: Layout, S: Scheme> Filter<Image<B, L, S::Geometry>, S> {
    pub(crate) fn open(buffer: B) -> Result<Self, Error> {
        let header = Header::parse(buffer.as_ref())?;
        let mut filter: Self = Image::filter(buffer, &header.params)?;
        filter.adopt_table(&header)?;
        Ok(filter)
    }

    /// Brings the header up to date, and returns the image.
    pub(crate) fn seal(&mut self) -> &[u8]
    where
        B: AsMut<[u8]>,
    {
        let header = self.header().to_bytes();
        self.storage.seal(&header)
    }
}

impl<T: Storage + AsRef<[u8]>, S: Scheme> Filter<T, S> {
    /// Checks a table from outside against its header, and takes on its length. A checksum shows
    /// only that the bytes arrived, and the engine also relies on what they say.
    pub(super) fn adopt_table(&mut self, header: &Header) -> Result<(), Error> {
        if crc32(self.storage.as_ref()) != header.table_crc {
            return Err(Error::DamagedTable);
        }
        let buckets = self.storage.geometry().borrow().buckets();
        if self.storage.table().run(CountKeys { buckets })? != header.len {
            return Err(Error::Invalid(Field::Len));
        }
        self.len = header.len;
        Ok(())
    }
}

/// Counts the keys in the first `buckets` of a table, and checks the encoding of each.
pub struct CountKeys {
    pub buckets: u32,
}

impl Job for CountKeys {
    type Output = Result<usize, Error>;

    #[inline(always)]
    fn run(self, table: impl Table) -> Self::Output {
        let (mut free, mut first) = (0, 0);
        while first < self.buckets {
            let pair = [first, (first + 1).min(self.buckets - 1)];
            if !pair.into_iter().all(|bucket| table.is_well_formed(bucket)) {
                return Err(Error::Invalid(Field::Table));
            }
            free += table.matches(pair, EMPTY).len(pair);
            first += 2;
        }
        Ok(self.buckets as usize * SLOTS - free)
    }
}
