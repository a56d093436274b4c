//! How far back a window reaches.

/// How long a window remembers a key, chosen at run time. The number is from 1 to [`MAX`](Self::MAX).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Span {
    /// Until this many more keys have been recorded. `insert` counts repeats, and
    /// `insert_if_absent` does not.
    Last(u32),
    /// For so many of the caller's ticks.
    Within(u32),
}

impl Span {
    /// The most keys or ticks in a span. That is 46 days of milliseconds.
    pub const MAX: u32 = 4_000_000_000;

    #[inline(always)]
    pub(crate) const fn len(self) -> u32 {
        let (Self::Last(len) | Self::Within(len)) = self;
        len
    }

    pub(crate) const fn is_valid(self) -> bool {
        matches!(self.len(), 1..=Self::MAX)
    }
}

/// [`Span::Last`] as a type, for a [`WindowFilter`](crate::WindowFilter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Last<const KEYS: u32>;

/// [`Span::Within`] as a type, for a [`WindowFilter`](crate::WindowFilter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Within<const TICKS: u32>;

/// A [`Span`] known at compile time: [`Last`] or [`Within`]. This trait is sealed.
pub trait FixedSpan: Marker {
    /// The span that this type stands for.
    const SPAN: Span;
}

pub trait Marker: Copy {
    const NEW: Self;
}

impl<const KEYS: u32> FixedSpan for Last<KEYS> {
    const SPAN: Span = Span::Last(KEYS);
}

impl<const KEYS: u32> Marker for Last<KEYS> {
    const NEW: Self = Self;
}

impl<const TICKS: u32> FixedSpan for Within<TICKS> {
    const SPAN: Span = Span::Within(TICKS);
}

impl<const TICKS: u32> Marker for Within<TICKS> {
    const NEW: Self = Self;
}

/// A span as a window keeps it: a type of no size if it is fixed.
pub trait HasSpan: Copy {
    fn get(self) -> Span;
}

impl<P: FixedSpan> HasSpan for P {
    #[inline(always)]
    fn get(self) -> Span {
        P::SPAN
    }
}

impl HasSpan for Span {
    #[inline(always)]
    fn get(self) -> Span {
        self
    }
}
