//! A stored window: a filter's header with the span and the clock in it, and the table.
//!
//! ```text
//! 0  0 by count, 1 by ticks  1 | 4  span   4
//! 1  stamp                   1 | 8  phase  4
//! ```

use super::cells::{Buckets, BucketsMut};
use super::clock::Clock;
use super::entry::{STAMP_BITS, STAMP_MASK, Stamp};
use super::span::HasSpan;
use super::{Span, Window};
use crate::error::same;
use crate::filter::Image;
use crate::geometry::{EMPTY, Standard};
use crate::kind::Detail;
use crate::{Error, Field, HEADER_LEN, Header, Layout, MIN_BITS, Params, Placement, Scheme};

/// A window in an image, which the buffer `B` holds.
pub type InImage<B, L, S> = Window<Image<B, L, Standard>, S, Span>;

/// Fails unless a window can have these parameters, and returns the size of its image.
#[inline]
pub const fn check(params: &Params, span: Span) -> Result<usize, Error> {
    Err(Error::Invalid(match params {
        _ if !span.is_valid() => Field::Span,
        _ if params.bits < MIN_BITS + STAMP_BITS => Field::Bits,
        _ if params.key_mode.has_detail() => Field::KeyMode,
        _ if is_cramped(params, span) => Field::Buckets,
        Params { compact: true, .. } => Field::Layout,
        Params { placement: Placement::Standard, .. } => return params.image_len(),
        _ => Field::Placement,
    }))
}

/// A window by count that is FULL never moves on, so it must have clearly more slots than entries:
/// at least 1.25 for each key. This bound is a part of the format, and below any that sizing uses.
const fn is_cramped(params: &Params, span: Span) -> bool {
    matches!(span, Span::Last(keys) if params.buckets <= (keys / 4 + keys / 16) as usize)
}

impl<B: AsRef<[u8]>, L: Layout, S: Scheme> InImage<B, L, S> {
    /// A window over a table that the caller has yet to clear or check.
    pub(super) fn over(buffer: B, params: &Params, span: Span) -> Result<Self, Error> {
        check(params, span)?;
        Ok(Self { span, clock: Clock::START, filter: Image::filter(buffer, params)? })
    }

    pub(super) fn open(buffer: B) -> Result<Self, Error> {
        let Heading { header, span, clock } = Heading::parse(buffer.as_ref())?;
        let window = Self { clock, ..Self::over(buffer, &header.params, span)? };
        window.check_table(&header).map(|()| window)
    }

    /// Brings the header up to date, and returns the image.
    pub(super) fn seal(&mut self) -> &[u8]
    where
        B: AsMut<[u8]>,
    {
        let header = self.header();
        self.filter.storage.seal(&header)
    }
}

impl<T: Buckets, S: Scheme, P: HasSpan> Window<T, S, P> {
    pub(super) fn write_image<E>(
        &self,
        mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        sink(&self.header())?;
        sink(self.filter.storage.as_ref())
    }

    pub(super) fn header(&self) -> [u8; HEADER_LEN] {
        let header = Header { len: self.count_keys(), ..self.filter.header() };
        header.to_window_bytes(state(self.span.get(), self.clock))
    }

    /// Checks a table from outside. An entry that the sweep has missed would come back to life.
    pub(super) fn check_table(&self, header: &Header) -> Result<(), Error> {
        if self.filter.header().table_crc != header.table_crc {
            return Err(Error::DamagedTable);
        }
        let swept = self.clock.swept(self.span.get().len(), self.buckets()) as usize;
        let (mut live, mut is_flawed) = (0, false);
        for (bucket, entries) in self.filter.buckets().enumerate() {
            for entry in entries {
                let is_expired = Stamp::of(entry) == self.clock.stamp.expired();
                let is_missed = is_expired & (bucket < swept);
                is_flawed |= (entry != EMPTY) & ((entry <= STAMP_MASK) | is_missed);
                live += usize::from((entry != EMPTY) & !is_expired);
            }
        }
        if is_flawed {
            return Err(Error::Invalid(Field::Table));
        }
        if live == header.len { Ok(()) } else { Err(Error::Invalid(Field::Len)) }
    }
}

impl<T: BucketsMut, S: Scheme, P: HasSpan> Window<T, S, P> {
    /// `L` is the window's layout.
    pub(super) fn restore<L: Layout>(&mut self, image: &[u8]) -> Result<(), Error> {
        InImage::<_, L, S>::open(image)?;
        self.adopt_heading(&Heading::parse(image)?)?;
        self.filter.storage.import(image);
        Ok(())
    }

    /// Takes on a seed, a key mode and a clock, if all else is the window's own.
    pub(super) fn adopt_heading(&mut self, heading: &Heading) -> Result<(), Error> {
        check(&heading.header.params, heading.span)?;
        same(Field::Span, self.span.get(), heading.span)?;
        self.filter.adopt_params(&heading.header.params)?;
        self.clock = heading.clock;
        Ok(())
    }
}

/// What a window's header says.
pub struct Heading {
    pub header: Header,
    pub span: Span,
    pub clock: Clock,
}

impl Heading {
    pub fn parse(image: &[u8]) -> Result<Self, Error> {
        let (header, bytes) = Header::parse_as::<true>(image)?;
        let [by_ticks, stamp, _, _, a, b, c, d, e, f, g, h] = bytes;
        let (len, phase) = (u32::from_le_bytes([a, b, c, d]), u32::from_le_bytes([e, f, g, h]));
        let span = if by_ticks == 0 { Span::Last(len) } else { Span::Within(len) };
        let clock = Clock { phase, stamp: Stamp::of(stamp.into()) };
        let is_valid = phase < len && state(span, clock) == bytes;
        if is_valid { Ok(Self { header, span, clock }) } else { Err(Error::Invalid(Field::Span)) }
    }
}

fn state(span: Span, Clock { phase, stamp }: Clock) -> Detail {
    let ([a, b, c, d], [e, f, g, h]) = (span.len().to_le_bytes(), phase.to_le_bytes());
    [matches!(span, Span::Within(_)).into(), stamp.get() as u8, 0, 0, a, b, c, d, e, f, g, h]
}
