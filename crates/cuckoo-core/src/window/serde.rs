//! A window serialises as a filter does: as its header and its table.

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cells::{Buckets, BucketsMut};
use super::image::Heading;
use super::span::HasSpan;
use super::{BufferWindow, FixedSpan, Window, WindowFilter};
use crate::format::serde::{Stored, read_pair, serialize, write_pair};
use crate::{Error, FixedLayout, KeyHasher, Layout, Scheme};

impl<T: BucketsMut, S: Scheme, P: HasSpan> Stored for Window<T, S, P> {
    fn table_mut(&mut self) -> &mut [u8] {
        self.filter.storage.as_mut()
    }

    fn adopt(&mut self, header: &[u8]) -> Result<(), Error> {
        self.check_table(&Heading::parse(header)?.header)
    }

    fn clear(&mut self) {
        self.filter.clear();
    }
}

impl<T: Buckets, S: Scheme, P: HasSpan> Serialize for Window<T, S, P> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        write_pair(&self.header(), self.filter.storage.as_ref(), serializer)
    }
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
        let adopt = |header: &[u8]| window.adopt_heading(&Heading::parse(header)?).map(|()| window);
        read_pair::<Window<_, H, P>, _, _>(deserializer, adopt).map(drop)
    }
}

#[cfg(feature = "alloc")]
impl<'de, L: Layout, S: Scheme> Deserialize<'de> for super::HeapWindow<L, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let allocate = |header: &[u8]| {
            let Heading { header, span, clock } = Heading::parse(header)?;
            Ok(Window { clock, ..Self::from_params(header.params, span)?.0 })
        };
        read_pair::<Window<_, S, crate::Span>, _, _>(deserializer, allocate).map(Self)
    }
}
