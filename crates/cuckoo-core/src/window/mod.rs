//! The filter that forgets.
//!
//! Time passes in *periods*, six to a [`Span`]. A slot holds an *entry*: a fingerprint, and the
//! three-bit *stamp* of the period in which it was last seen. Seven stamps are *live*: those of this
//! period and the six before. The eighth has *expired*. Its slots count as free, and a *sweep*
//! empties them before the next period takes that stamp for its own.
//!
//! | module | its job |
//! | --- | --- |
//! | `entry`, `cells` | entries, and the search for them among the bytes of a table |
//! | `aged` | makes such a table look like any other to the engine |
//! | `clock` | counts periods, and says what to sweep |
//! | this one, `batch`, `image` | the window behind every public type |
//! | `verbs`, `inline`, `borrowed`, `heap` | the public types |

#[macro_use]
mod verbs;

mod aged;
mod batch;
mod borrowed;
mod cells;
mod clock;
mod entry;
#[cfg(feature = "alloc")]
mod heap;
mod image;
mod inline;
#[cfg(feature = "serde")]
mod serde;
mod span;

pub use borrowed::BufferWindow;
pub use clock::PERIODS;
pub use entry::STAMP_BITS;
#[cfg(feature = "alloc")]
pub use heap::HeapWindow;
pub use image::check as check_params;
pub use inline::WindowFilter;
pub use span::{FixedSpan, Last, Span, Within};

use core::borrow::Borrow;
use core::fmt;

use aged::{Admit, Ageless, MakeRoom};
use cells::{Buckets, BucketsMut};
use clock::Clock;
use span::HasSpan;

use crate::filter::Filter;
use crate::geometry::Geometry;
use crate::table::Table;
use crate::{Full, Key, Params, Scheme, Spot, plan};

/// The filter lends its table, its hashing and its kick limit. It keeps no count of its keys.
#[repr(C)]
pub struct Window<T, S: Scheme, P> {
    span: P,
    clock: Clock,
    filter: Filter<T, S>,
}

impl<T: Buckets, S: Scheme, P: HasSpan> Window<T, S, P> {
    #[inline(always)]
    fn contains(&self, key: impl Key) -> bool {
        self.holds(self.locate(key))
    }

    #[inline(always)]
    fn prefetch(&self, key: impl Key) {
        self.filter.storage.table().prefetch_both(self.locate(key));
    }

    #[inline(always)]
    fn locate(&self, key: impl Key) -> Spot {
        self.geometry().locate(self.filter.hashing.hash(key))
    }

    /// A spot's fingerprint is an entry that has yet to be stamped.
    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        !cells::survey(&self.filter.storage, spot, self.clock.stamp.expired()).found.is_empty()
    }

    #[inline(always)]
    fn geometry(&self) -> Ageless {
        Ageless::new(&Params::new(self.buckets() as usize, self.filter.storage.layout().0))
    }

    #[inline(always)]
    fn buckets(&self) -> u32 {
        self.filter.storage.geometry().borrow().buckets()
    }

    fn count_keys(&self) -> usize {
        let expired = self.clock.stamp.expired();
        self.filter.buckets().flatten().filter(|&entry| entry::is_live(entry, expired)).count()
    }

    fn capacity(&self) -> usize {
        plan::window_capacity(self.buckets() as usize, self.span.get(), self.filter.kick_limit())
    }

    fn false_positive_rate(&self) -> f64 {
        let entries = plan::peak_entries(self.capacity(), self.span.get().len());
        let params = self.filter.params();
        Params { bits: params.bits - STAMP_BITS, ..params }.false_positive_rate(entries)
    }

    fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (span, params) = (self.span.get(), self.filter.params());
        f.debug_struct(name).field("span", &span).field("params", &params).finish()
    }
}

impl<T: BucketsMut, S: Scheme, P: HasSpan> Window<T, S, P> {
    /// Whether the key is new. Unless it `renews`, one that is not new changes nothing.
    #[inline(always)]
    fn insert(&mut self, key: impl Key, renews: bool) -> Result<bool, Full> {
        let hash = self.filter.hashing.hash(key);
        let is_new = if cells::has_lanes(&self.filter.storage) {
            self.record(hash, renews)?
        } else {
            self.record_out_of_line(hash, renews)?
        };
        if (is_new || renews) && matches!(self.span.get(), Span::Last(_)) {
            self.pass(1);
        }
        Ok(is_new)
    }

    #[inline(always)]
    fn record(&mut self, hash: u64, renews: bool) -> Result<bool, Full> {
        let (geometry, stamp) = (self.geometry(), self.clock.stamp);
        let spot = geometry.locate(hash);
        let admit = Admit { spot, stamp, renews };
        if let Some(is_new) = cells::briefly(&mut self.filter.storage, admit) {
            return Ok(is_new);
        }
        let kicks = MakeRoom { geometry, spot, stamp, limit: self.filter.kick_limit() };
        cells::at_length(&mut self.filter.storage, kicks).map(|()| true)
    }

    /// This leaves the caller's loop small, and with constants for the usual width.
    #[inline(never)]
    fn record_out_of_line(&mut self, hash: u64, renews: bool) -> Result<bool, Full> {
        self.record(hash, renews)
    }

    fn tick(&mut self, ticks: u64) {
        if matches!(self.span.get(), Span::Within(_)) {
            self.pass(ticks);
        }
    }

    /// Moves on by so many keys or ticks.
    #[inline(always)]
    fn pass(&mut self, steps: u64) {
        if !self.clock.pass_quietly(steps, self.span.get().len()) {
            self.pass_and_sweep(steps);
        }
    }

    #[inline(never)]
    fn pass_and_sweep(&mut self, steps: u64) {
        for sweep in self.clock.pass(steps, self.span.get().len(), self.buckets()) {
            if !sweep.buckets.is_empty() {
                cells::at_length(&mut self.filter.storage, sweep);
            }
        }
    }

    fn reset(&mut self, seed: u128) {
        self.filter.reset(seed);
        self.clock = Clock::START;
    }
}

impl<T: Clone, S: Scheme, P: Copy> Clone for Window<T, S, P> {
    fn clone(&self) -> Self {
        Self { filter: self.filter.clone(), ..*self }
    }
}

impl<T: Buckets, S: Scheme, P: HasSpan> PartialEq for Window<T, S, P> {
    fn eq(&self, other: &Self) -> bool {
        (self.span.get(), self.clock) == (other.span.get(), other.clock)
            && self.filter == other.filter
    }
}
