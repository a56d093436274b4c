//! The handle that changes a shared filter.

use core::sync::atomic::Ordering::Release;

use super::common::View;
use crate::{Layout, Scheme};

/// The right to change a shared filter, until it is dropped.
pub struct Writer<'a, L: Layout, S: Scheme>(pub(super) View<'a, L, S>);

impl<L: Layout, S: Scheme> Writer<'_, L, S> {
    inserts!(self => self.0);
    removals!(self => self.0);
    lookups!(self => &self.0);
    facts!(self => self.0);
    contents!(self => self.0);
}

traits!("Writer", [L: Layout, S: Scheme] Writer<'_, L, S>, self => self.0);

impl<L: Layout, S: Scheme> Drop for Writer<'_, L, S> {
    fn drop(&mut self) {
        self.0.storage.published.has_writer.store(false, Release);
    }
}
