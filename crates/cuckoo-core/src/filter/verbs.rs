//! The public methods, written once. Each filter type takes the groups that it can offer, so a verb
//! has the same shape on all, and a type's page lists nothing that it lacks.
//!
//! Each macro is given an expression for the type's [`Filter`](super::Filter).

/// What any reader may ask. `contains` goes to `$quick` if that is given.
macro_rules! lookups {
    ($self:ident => $filter:expr) => {
        lookups!($self => $filter, $filter);
    };
    ($self:ident => $filter:expr, $quick:expr) => {
        /// `true` for MAYBE and `false` for NO. A key that the filter holds never gets NO, and any
        /// other gets MAYBE at the [`false_positive_rate`](Self::false_positive_rate).
        ///
        /// It reads two buckets, and more in a filter with [wildcards or ranges](crate::kind).
        #[inline(always)]
        pub fn contains(&$self, key: impl $crate::Key) -> bool {
            $quick.contains(key)
        }

        /// [`contains`](Self::contains) for each key, several times faster. Calls `each` with every
        /// key's index and answer, in order, and returns the number of MAYBEs.
        ///
        /// Batches do not allocate, and take up to 11 KB of stack on a desktop. Without an operating
        /// system they are loops of single calls, to spare the stack.
        ///
        /// ```
        /// # let filter = cuckoo_core::CuckooFilter::<64>::from_keys(["tulip", "daisy"])?;
        /// let mut answers = [false; 3];
        /// filter.contains_many(&["daisy", "rose", "tulip"], |i, found| answers[i] = found);
        /// assert_eq!(answers, [true, false, true]);
        /// # Ok::<(), cuckoo_core::Full>(())
        /// ```
        pub fn contains_many(&$self, keys: &[impl $crate::Key], each: impl FnMut(usize, bool)) -> usize {
            $filter.contains_many(keys, each)
        }

        /// Each key with its answer, at the speed of a batch. It reads up to 128 keys ahead.
        ///
        /// ```
        /// # let filter = cuckoo_core::CuckooFilter::<64>::from_keys(["tulip", "daisy"])?;
        /// let mut new = filter.answers("daisy rose tulip".split(' ')).filter(|(_, found)| !found);
        /// assert_eq!(new.next(), Some(("rose", false)));
        /// # Ok::<(), cuckoo_core::Full>(())
        /// ```
        pub fn answers<K: $crate::Key>(
            &$self,
            keys: impl IntoIterator<Item = K>,
        ) -> impl Iterator<Item = (K, bool)> {
            $crate::filter::answers($filter, keys.into_iter())
        }

        /// Hashes a key once, for use with every filter of the same hasher, seed and key mode. In a
        /// filter of [domains or addresses](crate::kind), it matches no wildcard or range.
        #[inline(always)]
        pub fn hash(&$self, key: impl $crate::Key) -> $crate::Hashed {
            $crate::Hashed($filter.hashing.hash(key))
        }

        /// Starts to load the key's buckets, so that a call after some other work need not wait.
        ///
        /// ```
        /// # let filter = cuckoo_core::CuckooFilter::<64>::from_keys(["tulip"])?;
        /// let key = filter.hash("tulip");
        /// filter.prefetch(key);
        /// // ... parse the rest of the packet ...
        /// assert!(filter.contains(key));
        /// # Ok::<(), cuckoo_core::Full>(())
        /// ```
        #[inline(always)]
        pub fn prefetch(&$self, key: impl $crate::Key) {
            $filter.prefetch(key);
        }

        /// The key's fingerprint and buckets.
        #[inline]
        pub fn locate(&$self, key: impl $crate::Key) -> $crate::Spot {
            $filter.locate(key)
        }
    };
}

/// How large and how full it is.
macro_rules! facts {
    ($self:ident => $filter:expr) => {
        /// The number of keys, counting each copy.
        #[inline]
        pub fn len(&$self) -> usize {
            $filter.len
        }

        /// Whether there are no keys.
        #[inline]
        pub fn is_empty(&$self) -> bool {
            $self.len() == 0
        }

        /// How many distinct keys the table is [sized for](crate::buckets_for) at its kick limit, or
        /// [`len`](Self::len) if that is more. Copies of keys [cost more](crate::keys_for).
        pub fn capacity(&$self) -> usize {
            $self.params().capacity($self.kick_limit()).max($self.len())
        }

        /// The number of slots, not all of which can be filled.
        #[inline]
        pub fn slots(&$self) -> usize {
            $filter.slots()
        }

        /// The share of the slots that are in use.
        pub fn load_factor(&$self) -> f64 {
            $self.len() as f64 / $self.slots() as f64
        }

        /// The chance, at the present load, of MAYBE for a key that the filter does not hold.
        pub fn false_positive_rate(&$self) -> f64 {
            $self.params().false_positive_rate($self.len())
        }

        /// The parameters that decide where keys belong.
        pub fn params(&$self) -> $crate::Params {
            $filter.params()
        }

        /// The most kicks that an insert makes: [`MAX_KICKS`](crate::MAX_KICKS) unless it was
        /// lowered.
        #[inline]
        pub fn kick_limit(&$self) -> u16 {
            $filter.kick_limit()
        }
    };
}

/// What needs the table to hold still.
macro_rules! contents {
    ($self:ident => $filter:expr) => {
        /// How many copies of the key there may be: never fewer than it has, and at most eight.
        #[inline]
        pub fn count(&$self, key: impl $crate::Key) -> usize {
            $filter.count(key)
        }

        /// The fingerprints of each bucket in turn, with 0 for a free slot.
        pub fn buckets(&$self) -> impl ExactSizeIterator<Item = [u32; $crate::SLOTS]> {
            $filter.buckets()
        }

        /// The header that an image of the filter would have now. This reads the whole table.
        pub fn header(&$self) -> $crate::Header {
            $filter.header()
        }

        /// Passes the filter's image to `sink`, in chunks of any size, without a copy of the table.
        ///
        /// ```
        /// # use cuckoo_core::CuckooFilter;
        /// use std::io::Write;
        ///
        /// let mut filter = CuckooFilter::<64>::with_seed(7);
        /// filter.insert("tulip")?;
        /// let mut image = Vec::new();
        /// filter.write_image(|chunk| image.write_all(chunk))?;
        ///
        /// let mut restored = CuckooFilter::<64>::new();
        /// restored.restore(&image)?;
        /// assert_eq!(restored, filter);
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        ///
        /// # Errors
        ///
        /// The first error of `sink`.
        pub fn write_image<E>(&$self, sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
            $filter.write_image(sink)
        }
    };
}

/// For a table of bytes.
macro_rules! table {
    ($self:ident => $filter:expr) => {
        /// The bytes of the table, without a header.
        pub fn table(&$self) -> &[u8] {
            $filter.storage.as_ref()
        }
    };
}

/// For a table that does not grow.
macro_rules! inserts {
    ($self:ident => $filter:expr) => {
        /// Adds the key. Inserting it again stores another copy, up to eight, and each needs its
        /// own [`remove`](Self::remove).
        ///
        /// ```
        /// # use cuckoo_core::{CuckooFilter, Full};
        /// let mut filter = CuckooFilter::<16>::new();
        /// let refused = (0u32..).find(|key| filter.insert(key).is_err()).unwrap();
        /// assert!((0..refused).all(|key| filter.contains(key)));
        ///
        /// let before = filter.clone();
        /// assert_eq!(filter.insert(refused), Err(Full::Crowded));
        /// assert_eq!(filter, before);
        /// ```
        ///
        /// # Errors
        ///
        /// [`Full`](crate::Full) if there is no room. The filter is then byte-identical to what it
        /// was.
        #[inline(always)]
        pub fn insert(&mut $self, key: impl $crate::Key) -> Result<(), $crate::Full> {
            $filter.insert(key)
        }

        /// Adds the key unless the filter answers MAYBE for it, and says whether it was added.
        ///
        /// Do not [`remove`](Self::remove) from a filter that is filled this way. A false positive
        /// is not added, and shares the fingerprint of a key that was. Removing either of the two
        /// makes the other a NO.
        ///
        /// # Errors
        ///
        /// As for [`insert`](Self::insert).
        #[inline]
        pub fn insert_if_absent(&mut $self, key: impl $crate::Key) -> Result<bool, $crate::Full> {
            $filter.insert_if_absent(key)
        }

        /// [`insert`](Self::insert) for each key, several times faster. Calls `each` with every
        /// key's index and result, in order, and returns the number inserted. A refused key leaves
        /// no trace.
        ///
        /// Keys may land in other slots than single calls would choose, so a nearly full table may
        /// refuse other keys. The outcome does not depend on the CPU. Without an operating system
        /// it is that of single calls.
        pub fn insert_many(
            &mut $self,
            keys: &[impl $crate::Key],
            each: impl FnMut(usize, Result<(), $crate::Full>),
        ) -> usize {
            $filter.insert_many(keys, each)
        }

        /// Inserts keys at the speed of a batch, up to the first that does not fit.
        ///
        /// ```
        /// let mut filter = cuckoo_core::CuckooFilter::<64>::new();
        /// filter.extend(0..100u32)?;
        /// assert!(filter.extend(100u32..).is_err());
        /// assert!((0..filter.len() as u32).all(|key| filter.contains(key)));
        /// # Ok::<(), cuckoo_core::Full>(())
        /// ```
        ///
        /// # Errors
        ///
        /// [`Full`](crate::Full). The keys before the refused one are then stored and none after
        /// it, so [`len`](Self::len) says how far it got. Up to 128 more may have been read.
        pub fn extend(&mut $self, keys: impl IntoIterator<Item: $crate::Key>) -> Result<(), $crate::Full> {
            $filter.extend(keys.into_iter())
        }

        /// Like [`insert`](Self::insert), and reports each kick and each step of a rollback.
        ///
        /// # Errors
        ///
        /// As for [`insert`](Self::insert).
        pub fn insert_traced(
            &mut $self,
            key: impl $crate::Key,
            trace: impl FnMut($crate::Step),
        ) -> Result<(), $crate::Full> {
            $filter.insert_traced(key, trace)
        }

        /// Bounds the time of an insert, and lowers the [`capacity`](Self::capacity). A limit above
        /// [`MAX_KICKS`](crate::MAX_KICKS) counts as that. It is not stored in images.
        pub fn set_kick_limit(&mut $self, limit: u16) {
            $filter.set_kick_limit(limit);
        }

        /// Replaces the keys, the seed and the key mode with those of `image`. On a shared filter
        /// this removes the old keys and then adds the new, so a lookup meanwhile may miss both.
        ///
        /// # Errors
        ///
        /// If the image does not [`open`](crate::FilterRef::open), or its other parameters differ
        /// from the filter's. The filter is then unchanged.
        pub fn restore(&mut $self, image: &[u8]) -> Result<(), $crate::Error> {
            $filter.restore::<L>(image)
        }
    };
}

/// For any table that can be changed.
macro_rules! removals {
    ($self:ident => $filter:expr) => {
        /// Removes one copy of the key, and says whether there was one.
        ///
        /// Remove only keys that were inserted. A fingerprint cannot tell its key from a false
        /// positive, so removing any other key erases a stored one at the false positive rate.
        #[inline(always)]
        pub fn remove(&mut $self, key: impl $crate::Key) -> bool {
            $filter.remove(key)
        }

        /// [`remove`](Self::remove) for each key, several times faster. Calls `each` with every
        /// key's index and result, in order, and returns the number removed.
        pub fn remove_many(&mut $self, keys: &[impl $crate::Key], each: impl FnMut(usize, bool)) -> usize {
            $filter.remove_many(keys, each)
        }

        /// Removes every key. The table keeps its size.
        pub fn clear(&mut $self) {
            $filter.clear();
        }

        /// Removes every key and takes a new seed, in place.
        pub fn reset(&mut $self, seed: u128) {
            $filter.reset(seed);
        }
    };
}

/// The traits of a type whose table holds still: `Debug`, [`AnyFilter`](crate::AnyFilter), and with
/// `Eq` given, that too.
macro_rules! traits {
    ($name:literal, [$($generics:tt)*] $type:ty, $self:ident => $filter:expr) => {
        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&$self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $filter.debug($name, f)
            }
        }

        impl<$($generics)*> $crate::filter::Residents for $type {
            fn inner(&$self) -> &$crate::filter::Filter<impl $crate::filter::Storage, impl $crate::Scheme> {
                &$filter
            }
        }
    };
    (Eq, $name:literal, [$($generics:tt)*] $type:ty, $self:ident => $filter:expr) => {
        traits!($name, [$($generics)*] $type, $self => $filter);

        /// Filters are equal if their images are.
        impl<$($generics)*> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<$($generics)*> Eq for $type {}
    };
}
