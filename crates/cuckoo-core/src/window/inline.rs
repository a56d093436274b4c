//! The window whose table is an array inside it.

use super::clock::Clock;
use super::{FixedSpan, Span, Window, Within, image};
use crate::filter::{Filter, Inline};
use crate::geometry::Standard;
use crate::key::FilterHashing;
use crate::window_buckets_for;
use crate::{Error, Field, FixedLayout, Fp16, KeyHasher, Params, Xxh3};

/// A filter that forgets, for "have I seen this lately?". It runs for ever in `BUCKETS` buckets,
/// with no allocation and no clock of its own.
///
/// It remembers the [`Last<N>`](crate::Last) keys, or those [`Within<T>`] of your ticks. A key in
/// that span always answers MAYBE, and is forgotten at most a sixth of a span later.
///
/// ```
/// use cuckoo_core::{Last, WindowFilter, window_buckets_for};
///
/// let mut seen = WindowFilter::<{ window_buckets_for(1500) }, Last<1500>>::new();
/// assert!(size_of_val(&seen) <= 4096);
/// assert_eq!(seen.insert("tulip"), Ok(true));
/// assert_eq!(seen.insert("tulip"), Ok(false));
///
/// for packet in 0..1750u32 {
///     seen.insert(packet)?;
/// }
/// assert!(seen.contains(250u32) && !seen.contains("tulip"));
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
///
/// Three bits of each slot are its age, so the error rate is under 0.1% with [`Fp16`], 1.4% with
/// [`Fp12`](crate::Fp12), and 1.3e-8 with [`Fp32`](crate::Fp32). A new window is all zero bytes, so
/// a `static` one lands in `.bss`; [`reset`](Self::reset) seeds it at boot.
///
/// A table that is too small for its count fails to compile:
///
/// ```compile_fail,E0080
/// let cramped = cuckoo_core::WindowFilter::<256, cuckoo_core::Last<1000>>::new();
/// ```
pub struct WindowFilter<
    const BUCKETS: usize,
    P: FixedSpan,
    L: FixedLayout = Fp16,
    H: KeyHasher = Xxh3,
>(pub(super) Window<Inline<BUCKETS, L, Standard>, H, P>);

impl<const BUCKETS: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher>
    WindowFilter<BUCKETS, P, L, H>
{
    /// An empty window with seed 0.
    pub const fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty window with this seed.
    pub const fn with_seed(seed: u128) -> Self {
        const {
            assert_possible(
                Params { compact: L::COMPACT, ..Params::new(BUCKETS, L::BITS) },
                P::SPAN,
            )
        };
        let filter = Filter::empty(Inline::EMPTY, FilterHashing::raw(seed));
        Self(Window { span: P::NEW, clock: Clock::START, filter })
    }

    window_verbs!();
}

impl<const BUCKETS: usize, const TICKS: u32, L: FixedLayout, H: KeyHasher>
    WindowFilter<BUCKETS, Within<TICKS>, L, H>
{
    window_tick!();
}

window_traits!("WindowFilter", [const N: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher] WindowFilter<N, P, L, H>);

impl<const BUCKETS: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher> Clone
    for WindowFilter<BUCKETS, P, L, H>
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<const BUCKETS: usize, P: FixedSpan, L: FixedLayout, H: KeyHasher> Default
    for WindowFilter<BUCKETS, P, L, H>
{
    fn default() -> Self {
        Self::new()
    }
}

/// Evaluated at compile time, to refuse a window type that cannot exist.
const fn assert_possible(params: Params, span: Span) {
    if let Span::Last(keys) = span {
        assert!(
            params.buckets >= window_buckets_for(keys as usize),
            "too few buckets: see `window_buckets_for`"
        );
    }
    match image::check(&params, span) {
        Ok(_) => {}
        Err(Error::Invalid(Field::Span)) => panic!("a span is from 1 to 4 billion"),
        Err(Error::Invalid(Field::Bits | Field::Layout)) => {
            panic!("a window takes `Fp12`, `Fp16` or `Fp32`")
        }
        Err(_) => panic!("the bucket count must be even, and from 2 to 2^31"),
    }
}
