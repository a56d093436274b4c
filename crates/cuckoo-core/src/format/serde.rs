//! A filter serialises as a pair of byte strings, which together are its image.

use core::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Allocate, CuckooFilter, Error, Filter, FixedLayout, FixedScheme, HEADER_LEN, Header, Image,
    Layout, Params, Scheme, Storage, StorageMut,
};

impl<T: Storage<Memory = [u8]>, L: Layout, S: Scheme> Serialize for Filter<T, L, S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        (Bytes(&self.header().to_bytes()), Bytes(self.table())).serialize(serializer)
    }
}

impl<'de, const BUCKETS: usize, L: FixedLayout, S: FixedScheme> Deserialize<'de>
    for CuckooFilter<BUCKETS, L, S>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let create = |params| {
            let mut filter = Self::new();
            filter.adopt_params(&params).map(|()| filter)
        };
        deserializer.deserialize_tuple(2, Pair(create))
    }
}

impl<'de, B: Allocate, L: Layout, S: Scheme> Deserialize<'de> for Filter<Image<B>, L, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(2, Pair(Self::allocate))
    }
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// Reads the header, has a filter made for it, and reads the table straight into that.
struct Pair<F>(F);

impl<'de, T, L, S, F> Visitor<'de> for Pair<F>
where
    T: StorageMut<Memory = [u8]>,
    L: Layout,
    S: Scheme,
    F: FnOnce(Params) -> Result<Filter<T, L, S>, Error>,
{
    type Value = Filter<T, L, S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the header and the table of a cuckoo filter")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Self::Value, A::Error> {
        let mut header = [0; HEADER_LEN];
        pair.next_element_seed(Fill(&mut header))?.ok_or(de::Error::missing_field("header"))?;
        let header = Header::parse(&header).map_err(de::Error::custom)?;
        let mut filter = self.0(header.params).map_err(de::Error::custom)?;
        let table = Fill(filter.storage.memory_mut());
        pair.next_element_seed(table)?.ok_or(de::Error::missing_field("table"))?;
        filter.adopt_table(&header).map_err(de::Error::custom)?;
        Ok(filter)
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
