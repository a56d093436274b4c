//! The window on the heap.

use alloc::boxed::Box;
#[cfg(feature = "std")]
use std::io;

use super::image::{self, InImage};
use super::{Span, Window};
use crate::filter::memory::zeroed;
use crate::filter::{Filter, StorageMut};
use crate::{AnyLayout, AnyScheme, Builder, Error, Layout, Params, Scheme};

/// A [`WindowFilter`](crate::WindowFilter) on the heap, at any error rate.
///
/// ```
/// use cuckoo_core::{Builder, HeapWindow};
///
/// let mut last_million = HeapWindow::new(1_000_000, 0.001)?;
/// assert!(last_million.insert("tulip")?);
/// assert!(!last_million.insert("tulip")?);
///
/// // For 50,000 keys an hour, where a tick is a second.
/// let mut last_hour = Builder::new(50_000).error_rate(1e-6).build_window_within(3600)?;
/// last_hour.insert("tulip")?;
/// last_hour.tick(7200);
/// assert!(!last_hour.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct HeapWindow<L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    pub(super) InImage<Box<[u8]>, L, S>,
);

impl Builder {
    /// Makes a window that remembers the last `capacity` keys.
    ///
    /// # Errors
    ///
    /// Those of [`window_params`](Self::window_params), and [`Error::OutOfMemory`].
    pub fn build_window(&self) -> Result<HeapWindow, Error> {
        self.build_window_over(Span::Last(self.capacity.try_into().unwrap_or(u32::MAX)))
    }

    /// Makes a window that remembers keys for so many [ticks](HeapWindow::tick), with room for
    /// `capacity` keys in that time.
    ///
    /// # Errors
    ///
    /// As for [`build_window`](Self::build_window).
    pub fn build_window_within(&self, ticks: u32) -> Result<HeapWindow, Error> {
        self.build_window_over(Span::Within(ticks))
    }

    fn build_window_over(&self, span: Span) -> Result<HeapWindow, Error> {
        let mut window = HeapWindow::from_params(self.window_params(span)?, span)?;
        window.set_kick_limit(self.kick_limit);
        Ok(window)
    }
}

impl HeapWindow {
    /// The smallest window of the last `keys` at `error_rate`. [`Builder`] has more options, and
    /// says where the seed comes from.
    ///
    /// # Errors
    ///
    /// As for [`Builder::build_window`].
    pub fn new(keys: usize, error_rate: f64) -> Result<Self, Error> {
        Builder::new(keys).error_rate(error_rate).build_window()
    }

    /// Reads and checks the window at the start of a file. What follows it is not read:
    /// `cuckoo uniq` keeps a note there.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or does not start with a whole window.
    #[cfg(feature = "fs")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, crate::LoadError> {
        Self::read_from(std::fs::File::open(path)?)
    }
}

impl<L: Layout, S: Scheme> HeapWindow<L, S> {
    /// An empty window with exactly these parameters, such as [`Builder::window_params`] gives.
    ///
    /// # Errors
    ///
    /// If they are invalid or do not match `L` and `S`, or the allocation fails.
    pub fn from_params(params: Params, span: Span) -> Result<Self, Error> {
        InImage::over(zeroed(image::check(&params, span)?)?, &params, span).map(Self)
    }

    /// Checks the image at the start of `buffer`, and keeps the buffer as its table.
    ///
    /// # Errors
    ///
    /// As for [`BufferWindow::open_as`](crate::BufferWindow::open_as).
    pub fn from_image(buffer: impl Into<Box<[u8]>>) -> Result<Self, Error> {
        InImage::open(buffer.into()).map(Self)
    }

    window_verbs!();
    window_tick!();

    /// A copy of the window.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], where `clone` would panic.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut storage = Self::from_params(self.params(), self.span())?.0.filter.storage;
        storage.import(&self.0.filter.storage.buffer);
        Ok(Self(Window { filter: Filter { storage, ..self.0.filter }, ..self.0 }))
    }

    /// Reads and checks one image, and leaves `reader` at its end.
    ///
    /// # Errors
    ///
    /// If reading fails, or as for [`from_image`](Self::from_image).
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, crate::LoadError> {
        let parse = |image: &[u8]| image::Heading::parse(image).map(|heading| heading.header);
        Ok(Self::from_image(crate::filter::read_image(reader, None, parse)?.1)?)
    }

    /// Writes the window's image.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    #[cfg(feature = "std")]
    pub fn write_to(&self, mut writer: impl io::Write) -> io::Result<()> {
        self.write_image(|chunk| writer.write_all(chunk))
    }

    /// Replaces a file with the window, as [`HeapFilter::save`](crate::HeapFilter::save) does.
    ///
    /// # Errors
    ///
    /// Only if the old file is still there, and whole.
    #[cfg(feature = "fs")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> io::Result<()> {
        let mut file = cuckoo_fs::Replacement::new(path)?;
        self.write_to(&mut file)?;
        file.commit().map(drop)
    }
}

window_traits!("HeapWindow", [L: Layout, S: Scheme] HeapWindow<L, S>);

impl<L: Layout, S: Scheme> Clone for HeapWindow<L, S> {
    fn clone(&self) -> Self {
        self.try_clone().expect("room for a copy of the window")
    }
}
