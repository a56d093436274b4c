//! The public methods of a window, written once. Each type has its [`Window`](super::Window) in
//! its field `0`, and its layout as `L`.

macro_rules! window_verbs {
    () => {
        /// Checks a key and records it, and says whether it is new. `false` is a MAYBE, and renews
        /// the key: it takes no second slot, but counts as the latest key as a new one would.
        ///
        /// ```
        /// # use cuckoo_core::{Last, WindowFilter};
        /// let mut seen = WindowFilter::<64, Last<2>>::new();
        /// let are_new = ["a", "b", "a", "c", "a", "b"].map(|key| seen.insert(key));
        /// assert_eq!(are_new, [true, true, false, true, false, true].map(Ok));
        /// ```
        ///
        /// # Errors
        ///
        /// [`Full`](crate::Full) if the key is new and there is no room, as when more come within a
        /// span of ticks than the window was sized for. It is then byte-identical to what it was.
        #[inline(always)]
        pub fn insert(&mut self, key: impl $crate::Key) -> Result<bool, $crate::Full> {
            self.0.insert(key, true)
        }

        /// Like [`insert`](Self::insert), but a key that is not new changes nothing. So no flood of
        /// replayed packets can push others out of a window by count.
        ///
        /// A false positive is not recorded, and is forgotten when its lookalike is.
        ///
        /// # Errors
        ///
        /// As for [`insert`](Self::insert).
        #[inline(always)]
        pub fn insert_if_absent(&mut self, key: impl $crate::Key) -> Result<bool, $crate::Full> {
            self.0.insert(key, false)
        }

        /// [`insert`](Self::insert) for each key, several times faster. Calls `each` with every
        /// key's index and result, in order, and returns the number of new keys.
        ///
        /// The results are those of single calls, except that an overfilled window may refuse other
        /// keys. Batches do not allocate, and take up to 11 KB of stack on a desktop.
        pub fn insert_many(
            &mut self,
            keys: &[impl $crate::Key],
            each: impl FnMut(usize, Result<bool, $crate::Full>),
        ) -> usize {
            self.0.insert_many(keys, each)
        }

        /// `true` for MAYBE and `false` for NO, without recording the key. One within the span
        /// never gets NO. One that is seven sixths of a span old, or was never seen, gets MAYBE at
        /// the [`false_positive_rate`](Self::false_positive_rate).
        #[inline(always)]
        pub fn contains(&self, key: impl $crate::Key) -> bool {
            self.0.contains(key)
        }

        /// [`contains`](Self::contains) for each key, and faster. Calls `each` with every key's
        /// index and answer, in order, and returns the number of MAYBEs.
        pub fn contains_many(
            &self,
            keys: &[impl $crate::Key],
            each: impl FnMut(usize, bool),
        ) -> usize {
            self.0.contains_many(keys, each)
        }

        /// Hashes a key once, for use with everything of the same hasher, seed and key mode.
        #[inline(always)]
        pub fn hash(&self, key: impl $crate::Key) -> $crate::Hashed {
            $crate::Hashed(self.0.filter.hashing.hash(key))
        }

        /// Starts to load the key's buckets, so that a call after some other work need not wait.
        #[inline(always)]
        pub fn prefetch(&self, key: impl $crate::Key) {
            self.0.prefetch(key);
        }

        /// Forgets every key.
        pub fn clear(&mut self) {
            self.reset(self.0.filter.hashing.seed.get());
        }

        /// Forgets every key and takes a new seed, in place.
        pub fn reset(&mut self, seed: u128) {
            self.0.reset(seed);
        }

        /// Bounds the time of an insert. Size the window for the same limit, with
        /// [`window_buckets_for_kicks`](crate::window_buckets_for_kicks). It is not stored in images.
        pub fn set_kick_limit(&mut self, limit: u16) {
            self.0.filter.set_kick_limit(limit);
        }

        /// The most kicks that an insert makes.
        pub fn kick_limit(&self) -> u16 {
            self.0.filter.kick_limit()
        }

        /// How long it remembers a key.
        pub fn span(&self) -> $crate::Span {
            super::span::HasSpan::get(self.0.span)
        }

        /// How many keys of one span there is room for at the kick limit, if they come evenly.
        pub fn capacity(&self) -> usize {
            self.0.capacity()
        }

        /// How many distinct keys it remembers now. This reads the whole table.
        pub fn count_keys(&self) -> usize {
            self.0.count_keys()
        }

        /// The highest chance of MAYBE for a new key, while the window is within its
        /// [`capacity`](Self::capacity).
        pub fn false_positive_rate(&self) -> f64 {
            self.0.false_positive_rate()
        }

        /// The parameters that decide where keys belong. Their `bits` are those of a slot, three
        /// more than a fingerprint has.
        pub fn params(&self) -> $crate::Params {
            self.0.filter.params()
        }

        /// The bytes of the table, without a header.
        pub fn table(&self) -> &[u8] {
            self.0.filter.storage.as_ref()
        }

        /// Passes the window's image to `sink`, in chunks of any size, without a copy of the table.
        ///
        /// # Errors
        ///
        /// The first error of `sink`.
        pub fn write_image<E>(&self, sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
            self.0.write_image(sink)
        }

        /// Replaces the keys, their ages, the seed and the key mode with those of `image`. No time
        /// has passed for the window since it was stored.
        ///
        /// # Errors
        ///
        /// If the image is no whole window, or its span or other parameters differ. The window is
        /// then unchanged.
        pub fn restore(&mut self, image: &[u8]) -> Result<(), $crate::Error> {
            self.0.restore::<L>(image)
        }
    };
}

macro_rules! window_tick {
    () => {
        /// Lets so many ticks pass, in a window of [`Span::Within`](crate::Span::Within). A window
        /// by count takes no notice.
        ///
        /// Each sixth of a span sweeps the table once, a part with each call. No call sweeps it
        /// more than twice, however long the silence.
        ///
        /// ```
        /// # use cuckoo_core::{WindowFilter, Within};
        /// let mut seen = WindowFilter::<64, Within<3600>>::new();
        /// seen.insert("tulip")?;
        /// seen.tick(3600);
        /// assert!(seen.contains("tulip"));
        /// seen.tick(600);
        /// assert!(!seen.contains("tulip"));
        /// # Ok::<(), cuckoo_core::Full>(())
        /// ```
        pub fn tick(&mut self, ticks: u64) {
            self.0.tick(ticks);
        }
    };
}

macro_rules! window_traits {
    ($name:literal, [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.debug($name, f)
            }
        }

        /// Windows are equal if their images are.
        impl<$($generics)*> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<$($generics)*> Eq for $type {}
    };
}
