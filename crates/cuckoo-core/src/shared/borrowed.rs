//! The shared filter in words of the caller's.

use core::fmt;
use core::sync::atomic::Ordering::Relaxed;

use super::AtomicU32;
use super::common::{Common, Counted, words_for};
use crate::{AnyLayout, AnyScheme, Error, Layout, Params, Scheme};

/// Like [`SharedFilter`](crate::SharedFilter), in borrowed words whose number is chosen at run time.
///
/// ```
/// use cuckoo_core::{Params, Shared};
///
/// let mut words = [const { core::sync::atomic::AtomicU32::new(0) }; 128];
/// let banned: Shared = Shared::create(&mut words, Params::new(64, 16))?;
/// banned.try_writer().unwrap().insert("tulip")?;
/// assert!(banned.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
///
/// It borrows them exclusively, so no second filter can be made over them:
///
/// ```compile_fail,E0499
/// use cuckoo_core::{Params, Shared};
///
/// let mut words = [const { core::sync::atomic::AtomicU32::new(0) }; 8];
/// let one: Shared = Shared::create(&mut words, Params::new(4, 16)).unwrap();
/// let other: Shared = Shared::create(&mut words, Params::new(4, 16)).unwrap();
/// assert!(one.is_empty());
/// ```
pub struct Shared<'a, L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    Common<Counted<&'a [AtomicU32], L, S::Geometry>, S>,
);

impl<'a, L: Layout, S: Scheme> Shared<'a, L, S> {
    /// Makes an empty filter in the first [`words_for`](Self::words_for) of `words`.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid or do not match `L` and `S`, or there are too few words.
    #[inline(always)]
    pub fn create(words: &'a mut [AtomicU32], params: Params) -> Result<Self, Error> {
        let words = |len: usize| {
            let too_few =
                Error::Truncated { needed: len.saturating_mul(4), found: 4 * words.len() };
            let words = words.get(..len).ok_or(too_few)?;
            words.iter().for_each(|word| word.store(0, Relaxed));
            Ok(words)
        };
        Common::create(&params, words).map(Self)
    }

    /// How many words a filter takes. Each slot has 8, 16 or 32 bits: the fewest that hold it.
    ///
    /// # Errors
    ///
    /// If no filter can have these parameters.
    pub const fn words_for(params: &Params) -> Result<usize, Error> {
        words_for(params)
    }

    readers!(self => self.0);
}

impl<L: Layout, S: Scheme> fmt::Debug for Shared<'_, L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.counted_view().debug("Shared", f)
    }
}
