//! A filter serialises as a pair of byte strings, which together are its image.

use core::borrow::BorrowMut;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::filter::{Filter, Storage, StorageMut};
use crate::{
    BufferFilter, CuckooFilter, Error, FilterRef, FixedLayout, FixedScheme, HEADER_LEN, Header,
    Layout, Scheme,
};

/// What serialises as a header and a table: a filter or a window.
pub(crate) trait Stored {
    fn table_mut(&mut self) -> &mut [u8];

    /// Checks the table that has just been read, against its `header`.
    fn adopt(&mut self, header: &[u8]) -> Result<(), Error>;

    fn clear(&mut self);
}

impl<T: StorageMut + AsRef<[u8]> + AsMut<[u8]>, S: Scheme> Stored for Filter<T, S> {
    fn table_mut(&mut self) -> &mut [u8] {
        self.storage.as_mut()
    }

    fn adopt(&mut self, header: &[u8]) -> Result<(), Error> {
        self.adopt_table(&Header::parse(header)?)
    }

    fn clear(&mut self) {
        self.clear();
    }
}

impl<T: Storage + AsRef<[u8]>, S: Scheme> Serialize for Filter<T, S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        write_pair(&self.header().to_bytes(), self.storage.as_ref(), serializer)
    }
}

/// Serialises public types as what they wrap.
macro_rules! serialize {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $type:ty;)+) => {$(
        $(#[$attribute])*
        impl<$($generics)*> Serialize for $type {
            fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
                self.0.serialize(serializer)
            }
        }
    )+};
}
pub(crate) use serialize;

serialize! {
    [const BUCKETS: usize, L: FixedLayout, S: FixedScheme] CuckooFilter<BUCKETS, L, S>;
    [L: Layout, S: Scheme] FilterRef<'_, L, S>;
    [B: AsRef<[u8]>, L: Layout, S: Scheme] BufferFilter<B, L, S>;
    #[cfg(feature = "alloc")] [L: Layout, S: Scheme] crate::HeapFilter<L, S>;
    #[cfg(feature = "alloc")] [] crate::GrowableFilter;
}

/// The filter is returned on the stack. To read a large one where it lies, deserialise into a
/// `&mut` to it, which is a [`DeserializeSeed`].
impl<'de, const BUCKETS: usize, L: FixedLayout, S: FixedScheme> Deserialize<'de>
    for CuckooFilter<BUCKETS, L, S>
{
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut filter = Self::new();
        DeserializeSeed::deserialize(&mut filter, deserializer)?;
        Ok(filter)
    }
}

/// Reads straight into the table, so an error after the header leaves the filter empty.
impl<'de, const BUCKETS: usize, L: FixedLayout, S: FixedScheme> DeserializeSeed<'de>
    for &mut CuckooFilter<BUCKETS, L, S>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let filter = &mut self.0;
        let adopt =
            |header: &[u8]| filter.adopt_params(&Header::parse(header)?.params).map(|()| filter);
        read_pair::<Filter<_, S>, _, _>(deserializer, adopt).map(drop)
    }
}

#[cfg(feature = "alloc")]
impl<'de, L: Layout, S: Scheme> Deserialize<'de> for crate::HeapFilter<L, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let allocate = |header: &[u8]| Ok(Self::from_params(Header::parse(header)?.params)?.0);
        read_pair::<Filter<_, S>, _, _>(deserializer, allocate).map(Self)
    }
}

#[cfg(feature = "alloc")]
impl<'de> Deserialize<'de> for crate::GrowableFilter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <crate::HeapFilter>::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

/// This waits for its turn as a writer, to take a copy.
#[cfg(all(feature = "std", not(loom)))]
impl<L: Layout, S: Scheme> Serialize for crate::SharedHeapFilter<L, S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        self.snapshot().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

#[cfg(all(feature = "std", not(loom)))]
impl<'de, L: Layout, S: Scheme> Deserialize<'de> for crate::SharedHeapFilter<L, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(&crate::HeapFilter::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

pub(crate) fn write_pair<Z: Serializer>(
    header: &[u8],
    table: &[u8],
    serializer: Z,
) -> Result<Z::Ok, Z::Error> {
    (Bytes(header), Bytes(table)).serialize(serializer)
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// Reads the header, lets `find` pick a filter for it, and reads the table straight into that.
pub(crate) fn read_pair<'de, T: Stored, V: BorrowMut<T>, D: Deserializer<'de>>(
    deserializer: D,
    find: impl FnOnce(&[u8]) -> Result<V, Error>,
) -> Result<V, D::Error> {
    deserializer.deserialize_tuple(2, Pair(find, PhantomData::<T>))
}

struct Pair<F, T>(F, PhantomData<T>);

impl<'de, F: FnOnce(&[u8]) -> Result<V, Error>, T: Stored, V: BorrowMut<T>> Visitor<'de>
    for Pair<F, T>
{
    type Value = V;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the header and the table of a cuckoo filter")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<V, A::Error> {
        let mut header = [0; HEADER_LEN];
        pair.next_element_seed(Fill(&mut header))?.ok_or(de::Error::missing_field("header"))?;
        let mut found = self.0(&header).map_err(de::Error::custom)?;
        let filter = found.borrow_mut();
        pair.next_element_seed(Fill(filter.table_mut()))
            .and_then(|table| table.ok_or(de::Error::missing_field("table")))
            .and_then(|()| filter.adopt(&header).map_err(de::Error::custom))
            .inspect_err(|_| filter.clear())?;
        Ok(found)
    }
}

/// Reads a byte string of exactly this slice's length into it.
struct Fill<'a>(&'a mut [u8]);

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'de> Visitor<'de> for Fill<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        if bytes.len() != self.0.len() {
            return Err(E::invalid_length(bytes.len(), &self));
        }
        self.0.copy_from_slice(bytes);
        Ok(())
    }

    /// Text formats write bytes as a list of numbers.
    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<(), A::Error> {
        for i in 0..self.0.len() {
            self.0[i] = bytes.next_element()?.ok_or_else(|| de::Error::invalid_length(i, &self))?;
        }
        Ok(())
    }
}
