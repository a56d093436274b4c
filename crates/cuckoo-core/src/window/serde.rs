//! A window serialises as a filter does: as its header and its table.

use core::borrow::BorrowMut;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cells::{Buckets, BucketsMut};
use super::image::Heading;
use super::span::HasSpan;
use super::{BufferWindow, FixedSpan, Window, WindowFilter};
use crate::format::serde::{Bytes, Fill};
use crate::{Error, FixedLayout, HEADER_LEN, KeyHasher, Layout, Scheme};

impl<T: Buckets, S: Scheme, P: HasSpan> Serialize for Window<T, S, P> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        (Bytes(&self.header()), Bytes(self.filter.storage.as_ref())).serialize(serializer)
    }
}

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

serialize! {
    [const N: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher] WindowFilter<N, P, L, H>;
    [B: AsRef<[u8]>, L: Layout, S: Scheme] BufferWindow<B, L, S>;
    #[cfg(feature = "alloc")] [L: Layout, S: Scheme] super::HeapWindow<L, S>;
}

/// The window is returned on the stack. To read a large one where it lies, deserialise into a
/// `&mut` to it, which is a [`DeserializeSeed`].
impl<'de, const N: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher> Deserialize<'de>
    for WindowFilter<N, P, L, H>
{
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut window = Self::new();
        DeserializeSeed::deserialize(&mut window, deserializer).map(|()| window)
    }
}

/// Reads straight into the table, so an error after the header leaves the window empty.
impl<'de, const N: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher> DeserializeSeed<'de>
    for &mut WindowFilter<N, P, L, H>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let window = &mut self.0;
        let adopt = |heading: &Heading| window.adopt_heading(heading).map(|()| window);
        deserializer.deserialize_tuple(2, Pair::<_, _, H, P>(adopt, PhantomData)).map(drop)
    }
}

#[cfg(feature = "alloc")]
impl<'de, L: Layout, S: Scheme> Deserialize<'de> for super::HeapWindow<L, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let allocate = |&Heading { header, span, clock }: &Heading| {
            Ok(Window { clock, ..Self::from_params(header.params, span)?.0 })
        };
        deserializer
            .deserialize_tuple(2, Pair::<_, _, S, crate::Span>(allocate, PhantomData))
            .map(Self)
    }
}

/// Reads the header, has `F` find a window for it, and reads the table straight into that.
struct Pair<F, T, S, P>(F, PhantomData<(T, S, P)>);

impl<'de, F, T: BucketsMut, S: Scheme, P: HasSpan, V> Visitor<'de> for Pair<F, T, S, P>
where
    F: FnOnce(&Heading) -> Result<V, Error>,
    V: BorrowMut<Window<T, S, P>>,
{
    type Value = V;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the header and the table of a window")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<V, A::Error> {
        let mut bytes = [0; HEADER_LEN];
        pair.next_element_seed(Fill(&mut bytes))?.ok_or(de::Error::missing_field("header"))?;
        let heading = Heading::parse(&bytes).map_err(de::Error::custom)?;
        let mut found = self.0(&heading).map_err(de::Error::custom)?;
        let window = found.borrow_mut();
        let checked = match pair.next_element_seed(Fill(window.filter.storage.as_mut())) {
            Ok(Some(())) => window.check_table(&heading.header).map_err(de::Error::custom),
            Ok(None) => Err(de::Error::missing_field("table")),
            Err(error) => Err(error),
        };
        checked.inspect_err(|_| window.filter.clear()).map(|()| found)
    }
}
