//! The window that uses an image where it lies.

use super::Span;
use super::image::InImage;
use crate::{AnyLayout, AnyScheme, Error, Layout, Params, Scheme};

/// A [`WindowFilter`](crate::WindowFilter) that changes an image in place, in any buffer: a slice,
/// an array or a mapped file. [`seal`](Self::seal) it before it is stored.
///
/// ```
/// use cuckoo_core::{BufferWindow, Params, Span, window_buckets_for};
///
/// let mut buffer = [0; 4096];
/// let params = Params::new(window_buckets_for(1500), 16);
/// let mut seen = BufferWindow::create(&mut buffer, params, Span::Last(1500))?;
/// seen.insert("tulip")?;
/// seen.seal();
///
/// assert!(BufferWindow::open(&mut buffer)?.contains("tulip"));
/// # Ok::<(), cuckoo_core::Error>(())
/// ```
pub struct BufferWindow<B, L: Layout = AnyLayout, S: Scheme = AnyScheme>(
    pub(super) InImage<B, L, S>,
);

impl<B: AsRef<[u8]> + AsMut<[u8]>> BufferWindow<B> {
    /// Makes an empty window in the first [`Params::image_len`] bytes of `buffer`. The `bits` are
    /// those of a slot, from 11 to 32. The image is not [sealed](Self::seal) yet.
    ///
    /// # Errors
    ///
    /// If the parameters are invalid, there are too few buckets for a span by count, or the buffer
    /// is too small.
    pub fn create(buffer: B, params: Params, span: Span) -> Result<Self, Error> {
        Self::create_as(buffer, params, span)
    }

    /// Checks the image at the start of `buffer`, all of it, and uses it in place.
    ///
    /// # Errors
    ///
    /// If the image is truncated, damaged, newer or no window's, or has a custom hasher.
    pub fn open(buffer: B) -> Result<Self, Error> {
        Self::open_as(buffer)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, L: Layout, S: Scheme> BufferWindow<B, L, S> {
    /// [`create`](Self::create) for a named layout and hasher. This links the code for no other.
    ///
    /// # Errors
    ///
    /// Also if the parameters do not match `L` and `S`.
    pub fn create_as(buffer: B, params: Params, span: Span) -> Result<Self, Error> {
        let mut window = Self(InImage::over(buffer, &params, span)?);
        window.0.filter.clear();
        Ok(window)
    }

    /// [`open`](Self::open) for a named layout and hasher.
    ///
    /// # Errors
    ///
    /// Also if the image does not match `L` and `S`.
    pub fn open_as(buffer: B) -> Result<Self, Error> {
        InImage::open(buffer).map(Self)
    }

    /// Brings the header up to date, and returns the image. Until then it does not open.
    pub fn seal(&mut self) -> &[u8] {
        self.0.seal()
    }

    window_verbs!();
    window_tick!();
}

window_traits!("BufferWindow", [B: AsRef<[u8]>, L: Layout, S: Scheme] BufferWindow<B, L, S>);

impl<B: Clone, L: Layout, S: Scheme> Clone for BufferWindow<B, L, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
