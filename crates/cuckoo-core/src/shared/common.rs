//! What the three shared filters have in common.

use core::marker::PhantomData;
use core::sync::atomic::Ordering::Relaxed;

use super::Writer;
use super::storage::{Atomics, Published};
use super::sync::{self, AtomicU32, const_unless_loom};
use crate::filter::Filter;
use crate::geometry::Geometry;
use crate::key::FilterHashing;
use crate::table::lane_bits;
use crate::{Error, Field, HasherId, Key, Layout, Params, Scheme};

/// The methods of a reader, and those that lead to the writer.
macro_rules! readers {
    ($self:ident => $common:expr) => {
        /// The one handle that changes the filter, unless it is taken. Dropping it gives it back.
        pub fn try_writer(&$self) -> Option<$crate::Writer<'_, L, S>> {
            $common.try_writer()
        }

        lookups!($self => $common.view(), $common);
        facts!($self => $common.counted_view());

        /// Sets the kick limit that each writer starts with.
        pub fn set_kick_limit(&$self, limit: u16) {
            $common.set_kick_limit(limit);
        }
    };
}

/// The words of a shared table, and what never changes about it.
pub trait Words {
    type Layout: Layout;
    type Geometry: Geometry;

    fn words(&self) -> &[AtomicU32];
    fn shape(&self) -> (Self::Layout, Self::Geometry, HasherId);
}

/// [`Words`] whose number is known at run time.
pub struct Counted<B, L, G> {
    words: B,
    shape: (L, G, HasherId),
}

impl<B: AsRef<[AtomicU32]>, L: Layout, G: Geometry> Words for Counted<B, L, G> {
    type Layout = L;
    type Geometry = G;

    #[inline(always)]
    fn words(&self) -> &[AtomicU32] {
        self.words.as_ref()
    }

    #[inline(always)]
    fn shape(&self) -> (L, G, HasherId) {
        self.shape
    }
}

/// The number of words in a shared table with these parameters.
pub const fn words_for(params: &Params) -> Result<usize, Error> {
    if let Err(error) = params.image_len() {
        return Err(error);
    }
    match params.buckets.checked_mul(lane_bits(params.bits) as usize / 8) {
        Some(words) => Ok(words),
        None => Err(Error::TooLarge),
    }
}

#[repr(C)]
pub struct Common<W, S> {
    published: Published,
    words: W,
    scheme: PhantomData<fn() -> S>,
}

/// The plain filter that does the work, over the shared table.
pub type View<'a, L, S> = Filter<Atomics<'a, L, <S as crate::scheme::SchemeParts>::Geometry>, S>;

impl<B: AsRef<[AtomicU32]>, L: Layout, S: Scheme> Common<Counted<B, L, S::Geometry>, S> {
    /// A filter in the zeros that `words` gives, when asked for a number of them. Only if
    /// this is inlined can the filter be built where it will stay, with no copies on the stack.
    #[inline(always)]
    pub fn create(
        params: &Params,
        words: impl FnOnce(usize) -> Result<B, Error>,
    ) -> Result<Self, Error> {
        let len = words_for(params)?;
        let (layout, geometry) = (L::new(params)?, <S::Geometry>::new(params));
        crate::error::same(Field::Placement, geometry.placement(), params.placement)?;
        let hashing = FilterHashing::<S>::new(params)?;
        let words = Counted { words: words(len)?, shape: (layout, geometry, params.hasher) };
        Ok(Self { published: Published::with_hashing(&hashing), words, scheme: PhantomData })
    }
}

impl<W: Words<Geometry = S::Geometry>, S: Scheme> Common<W, S> {
    const_unless_loom! {
        pub fn empty(words: W, seed: u128) -> Self {
            Self { published: Published::new(seed), words, scheme: PhantomData }
        }
    }

    pub fn try_writer(&self) -> Option<Writer<'_, W::Layout, S>> {
        sync::claim(&self.published.has_writer).then(|| Writer(self.counted_view()))
    }

    /// The usual case keeps its view in registers, which a call that takes its address would end.
    #[inline(always)]
    pub fn contains(&self, key: impl Key) -> bool {
        let view = self.view();
        if view.hashing.is_usual() {
            return view.holds(view.hashing.hash(key));
        }
        self.contains_otherwise(key)
    }

    #[inline(never)]
    fn contains_otherwise(&self, key: impl Key) -> bool {
        self.view().contains(key)
    }

    pub fn set_kick_limit(&self, limit: u16) {
        self.published.kicks_withheld.store(crate::MAX_KICKS.saturating_sub(limit), Relaxed);
    }

    /// A view for lookups, which leaves the length alone: the writer keeps changing it.
    #[inline(always)]
    pub fn view(&self) -> View<'_, W::Layout, S> {
        let (published, (layout, geometry, hasher)) = (&self.published, self.words.shape());
        let storage = Atomics { words: self.words.words(), published, layout, geometry };
        Filter::empty(storage, published.hashing(hasher))
    }

    #[inline]
    pub fn counted_view(&self) -> View<'_, W::Layout, S> {
        let Published { len, kicks_withheld, .. } = &self.published;
        Filter {
            len: len.load(Relaxed),
            kicks_withheld: kicks_withheld.load(Relaxed),
            ..self.view()
        }
    }
}
