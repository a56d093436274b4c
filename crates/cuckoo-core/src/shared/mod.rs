//! A filter with one writer and any number of readers that never wait.

mod atomics;
mod sync;
mod transit;
mod words;
mod writer;

pub use words::{AtomicLayout, InlineWords};
pub use writer::Writer;

use core::fmt;
use core::marker::PhantomData;
use core::sync::atomic::Ordering::Relaxed;

use crate::seed::Seed;
use crate::{Error, Filter, FixedScheme, Fp16, Hashed, Key, KeyMode, Params, Xxh3};
use atomics::Atomics;
use sync::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize, const_unless_loom};
use transit::Transit;

/// A [`Shared`] filter of `BUCKETS` buckets, stored inline. A new one is all zero bytes.
///
/// On a core without compare-and-swap, such as the Cortex-M0, [`try_writer`](Shared::try_writer)
/// needs an implementation of the `critical-section` crate.
///
/// ```
/// use cuckoo_core::SharedFilter;
///
/// static BANNED: SharedFilter<1024> = SharedFilter::new();
///
/// let mut writer = BANNED.try_writer().unwrap();
/// writer.insert([192, 0, 2, 7])?;
/// std::thread::spawn(|| assert!(BANNED.contains([192, 0, 2, 7]))).join().unwrap();
/// # Ok::<(), cuckoo_core::Full>(())
/// ```
pub type SharedFilter<const BUCKETS: usize, L = Fp16, S = Xxh3> =
    Shared<InlineWords<BUCKETS, L>, L, S>;

/// A filter that threads and interrupt handlers read while one [`Writer`] changes it.
///
/// A reader takes no lock and never misses a stored key, during a kick chain or a rollback either.
/// One that has interrupted the writer answers at the first attempt.
#[repr(C)]
pub struct Shared<W, L, S> {
    // The writer stores these often, so `transit` keeps them off the cache lines that readers load.
    len: AtomicUsize,
    has_writer: AtomicBool,
    transit: Transit,
    seed: [AtomicU32; 4],
    key_mode: AtomicU8,
    words: W,
    types: PhantomData<fn() -> (L, S)>,
}

/// The plain filter that does the work, over the shared table.
type View<'a, L, S> = Filter<Atomics<'a>, L, S>;

#[cfg(not(loom))]
impl<const BUCKETS: usize, L: AtomicLayout, S: FixedScheme> SharedFilter<BUCKETS, L, S> {
    /// An empty filter with seed 0. [`Writer::reset`] seeds it in place.
    pub const fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty filter with this seed.
    pub const fn with_seed(seed: u128) -> Self {
        const { crate::params::assert_fixed::<L, S>(BUCKETS) };
        Self::empty(InlineWords([const { words::BucketWords::ZERO }; BUCKETS]), seed)
    }
}

#[cfg(not(loom))]
impl<const BUCKETS: usize, L: AtomicLayout, S: FixedScheme> Default
    for SharedFilter<BUCKETS, L, S>
{
    fn default() -> Self {
        Self::new()
    }
}

impl<W: AsRef<[AtomicU32]>, L: AtomicLayout, S: FixedScheme> Shared<W, L, S> {
    /// Makes an empty filter in `words`, which hold one bucket in every `L::BITS / 8`.
    ///
    /// # Errors
    ///
    /// If that makes an invalid number of buckets.
    pub fn create(words: W, seed: u128) -> Result<Self, Error> {
        let shared = Self::empty(words, seed);
        let len = shared.words.as_ref().len();
        if !len.is_multiple_of(Self::BUCKET_WORDS) {
            return Err(Error::Invalid(crate::Field::Buckets));
        }
        Params { buckets: len / Self::BUCKET_WORDS, ..shared.params() }.image_len()?;
        shared.view().clear();
        Ok(shared)
    }

    /// The one handle that changes the filter, unless it is taken. Dropping it gives it back.
    pub fn try_writer(&self) -> Option<Writer<'_, L, S>> {
        sync::claim(&self.has_writer).then(|| Writer::new(self))
    }

    /// See [`Filter::contains`].
    #[inline(always)]
    pub fn contains(&self, key: impl Key) -> bool {
        self.view().contains(key)
    }

    /// See [`Filter::contains_many`].
    pub fn contains_many(&self, keys: &[impl Key], each: impl FnMut(usize, bool)) -> usize {
        self.view().contains_many(keys, each)
    }

    /// See [`Filter::hash`].
    #[inline(always)]
    pub fn hash(&self, key: impl Key) -> Hashed {
        self.view().hash(key)
    }

    /// See [`Filter::len`].
    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    /// See [`Filter::is_empty`].
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// See [`Filter::capacity`].
    pub fn capacity(&self) -> usize {
        self.view().capacity()
    }

    /// See [`Filter::load_factor`].
    pub fn load_factor(&self) -> f64 {
        self.counted_view().load_factor()
    }

    /// See [`Filter::false_positive_rate`].
    pub fn false_positive_rate(&self) -> f64 {
        self.counted_view().false_positive_rate()
    }

    /// See [`Filter::params`].
    pub fn params(&self) -> Params {
        self.view().params()
    }

    const BUCKET_WORDS: usize = size_of::<L::Bytes>() / size_of::<u32>();

    const_unless_loom! {
        fn empty(words: W, seed: u128) -> Self {
            let Seed([a, b, c, d]) = Seed::new(seed);
            Self {
                seed: [AtomicU32::new(a), AtomicU32::new(b), AtomicU32::new(c), AtomicU32::new(d)],
                key_mode: AtomicU8::new(KeyMode::Raw as u8),
                transit: Transit::new(),
                words,
                len: AtomicUsize::new(0),
                has_writer: AtomicBool::new(false),
                types: PhantomData,
            }
        }
    }

    /// A view for lookups, which leaves the length alone: the writer keeps changing it.
    #[inline(always)]
    fn view(&self) -> View<'_, L, S> {
        let words = self.words.as_ref();
        let table = Atomics::new(words, &self.transit, (words.len() / Self::BUCKET_WORDS) as u32);
        let [a, b, c, d] = &self.seed;
        let seed = Seed([a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]);
        let key_mode = KeyMode::from_code(self.key_mode.load(Relaxed)).unwrap_or_default();
        Filter { seed, key_mode, ..Filter::empty(table, L::NEW, S::RULES, 0) }
    }

    fn counted_view(&self) -> View<'_, L, S> {
        Filter { len: self.len(), ..self.view() }
    }
}

impl<W: AsRef<[AtomicU32]>, L: AtomicLayout, S: FixedScheme> fmt::Debug for Shared<W, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shared").field(&self.counted_view()).finish()
    }
}
