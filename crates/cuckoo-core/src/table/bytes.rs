//! Picks the form of a table of bytes, and the code for this CPU.

use core::ops::{Deref, DerefMut};

use super::compact::Compact;
use super::packed::Packed;
use super::packing::{Shortcut, Width, Windowed};
use super::slotwise::Slotwise;
use super::{Fp16, Job, JobMut, Layout, Slot, Slots, Table, TableMut};
use crate::arch::{self, Cpu, Level};
use crate::geometry::{Fingerprint, Spot};
use crate::{HEADER_LEN, SLOTS};

/// A table of any layout. With a fixed one, every choice here is made by the compiler.
pub struct Bytes<B, W> {
    /// The table, and with a run-time layout the header before it.
    pub bytes: B,
    pub width: W,
}

/// The table of an image. Its header is not read.
#[inline(always)]
pub fn in_image<L: Layout>(image: &[u8], layout: &L) -> impl Table {
    Bytes { bytes: image.get(L::SKIPPED..).unwrap_or_default(), width: layout.width() }
}

/// Like [`in_image`], to change it.
#[inline(always)]
pub fn in_image_mut<L: Layout>(image: &mut [u8], layout: &L) -> impl TableMut {
    Bytes { bytes: image.get_mut(L::SKIPPED..).unwrap_or_default(), width: layout.width() }
}

/// Evaluates `$body` with the table in its form, by way of the function `$enter`, or of
/// `$plainly` for a form that has no use for vectors. These are macros because a closure cannot be
/// generic.
macro_rules! in_form {
    ([$enter:path, $plainly:path], $slots:expr, |$table:pat_param| $body:expr) => {{
        let Slotwise { bytes, width } = $slots;
        let compact = width.packing().compact;
        macro_rules! enter {
            ($via:path, $width:expr, |$plain:ident, $cpu:ident| $form:expr) => {{
                let $plain = Slotwise { bytes, width: $width };
                // The `const` conditions keep the forms that a type cannot have from being compiled.
                if const { can_be::<W>(true) } && compact {
                    $via(
                        #[inline(always)]
                        move |#[allow(unused_variables)] $cpu: Cpu| {
                            let bits = $plain.width.packing().bits;
                            let $table = Compact::new($form, bits);
                            $body
                        },
                    )
                } else if const { can_be::<W>(false) } {
                    $via(
                        #[inline(always)]
                        move |#[allow(unused_variables)] $cpu: Cpu| {
                            let $table = $form;
                            $body
                        },
                    )
                } else {
                    unreachable!("the layout is compact")
                }
            }};
        }
        if !arch::HAS_WIDE_WORDS || !Level::Portable.is_allowed() || !width.packing().has_halves() {
            enter!($plainly, width, |slots, cpu| slots)
        } else if const { W::FIXED.is_some() } {
            enter!($enter, width, |slots, cpu| Packed { slots, cpu })
        } else if width.window_len() == 8 {
            enter!($enter, Windowed::<W, 8>(width), |slots, cpu| Packed { slots, cpu })
        } else {
            enter!($enter, Windowed::<W, 16>(width), |slots, cpu| Packed { slots, cpu })
        }
    }};
}

/// For an operation on one spot. `$part` is the method that borrows a part of the bytes.
macro_rules! briefly {
    ($bytes:expr, $width:expr, $part:ident, $spot:ident, |$table:pat_param| $body:expr) => {{
        let (bytes, width) = ($bytes, $width);
        if const { W::FIXED.is_some() } {
            return in_form!([inline, inline], Slotwise { bytes, width }, |$table| $body);
        }
        macro_rules! call {
            ($direct:ident($bytes_:ident, $width_:ident, $at:ident), $window:literal, |$packed:ident| $form:expr) => {
                $direct.call(
                    ($bytes_, Windowed::<W, $window>($width_)),
                    [$at.fingerprint, $at.first, $at.second],
                    #[inline(always)]
                    |cpu, bytes, width, [fingerprint, first, second]| {
                        let $spot = Spot { fingerprint, first, second };
                        let $packed = Packed { slots: Slotwise { bytes, width }, cpu };
                        let $table = $form;
                        $body
                    },
                )
            };
        }
        match width.shortcut() {
            Shortcut::Narrow(direct) if arch::HAS_WIDE_WORDS => call!(direct(bytes, width, $spot), 8, |packed| packed),
            Shortcut::Wide(direct) if arch::HAS_WIDE_WORDS => call!(direct(bytes, width, $spot), 16, |packed| packed),
            Shortcut::Fp16 if arch::HAS_WIDE_WORDS => {
                let bytes = bytes.$part(HEADER_LEN..).unwrap_or_default();
                let $table = Packed { slots: Slotwise { bytes, width: Fp16 }, cpu: Cpu::BASELINE };
                $body
            }
            _ => out_of_line(
                bytes,
                width,
                $spot.fingerprint,
                $spot.first,
                $spot.second,
                |bytes, width, $spot| match width.shortcut() {
                    Shortcut::Compact(direct) if arch::HAS_WIDE_WORDS && width.window_len() == 8 => call!(direct(bytes, width, $spot), 8, |packed| packed.compact()),
                    Shortcut::Compact(direct) if arch::HAS_WIDE_WORDS => call!(direct(bytes, width, $spot), 16, |packed| packed.compact()),
                    _ => in_form!([arch::without_vectors, arch::without_vectors], Slotwise { bytes, width }, |$table| $body),
                },
            ),
        }
    }};
}

/// For a job, which is entered by `$enter`.
macro_rules! at_length {
    ($enter:path, $bytes:expr, $width:expr, $part:ident, $job:ident) => {{
        let (bytes, width) = ($bytes, $width);
        if const { W::FIXED.is_none() && arch::HAS_WIDE_WORDS }
            && matches!(width.shortcut(), Shortcut::Fp16)
        {
            let slots =
                Slotwise { bytes: bytes.$part(HEADER_LEN..).unwrap_or_default(), width: Fp16 };
            return $enter(
                #[inline(always)]
                move |cpu| $job.run(Packed { slots, cpu }),
            );
        }
        in_form!([$enter, arch::without_vectors], Slotwise { bytes, width }, |table| $job
            .run(table))
    }};
}

impl<B: Deref<Target = [u8]>, W: Width> Table for Bytes<B, W> {
    #[inline(always)]
    fn holds(&self, spot: Spot) -> bool {
        briefly!(&*self.bytes, self.width, get, spot, |table| table.holds(spot))
    }

    #[inline(always)]
    fn matches(&self, [first, second]: [u32; 2], fingerprint: Fingerprint) -> Slots {
        let spot = Spot { fingerprint, first, second };
        briefly!(&*self.bytes, self.width, get, spot, |table| {
            table.matches(spot.buckets(), spot.fingerprint)
        })
    }

    #[inline]
    fn resident(&self, slot: Slot) -> Fingerprint {
        self.residents([slot.bucket; 2])[usize::from(slot.index) % SLOTS]
    }

    #[inline]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        let slots = Slotwise { bytes: &*self.bytes, width: self.width };
        in_form!([inline, inline], slots, |table| table.residents(buckets))
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        Slotwise { bytes: &*self.bytes, width: self.width }.prefetch(bucket);
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        at_length!(arch::with_widest_vectors, &*self.bytes, self.width, get, job)
    }
}

impl<B: DerefMut<Target = [u8]>, W: Width> TableMut for Bytes<B, W> {
    #[inline(always)]
    fn put(&mut self, spot: Spot) -> bool {
        briefly!(&mut *self.bytes, self.width, get_mut, spot, |mut table| table.put(spot))
    }

    #[inline(always)]
    fn take(&mut self, spot: Spot) -> bool {
        briefly!(&mut *self.bytes, self.width, get_mut, spot, |mut table| table.take(spot))
    }

    #[inline]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        let slots = Slotwise { bytes: &mut *self.bytes, width: self.width };
        in_form!([inline, inline], slots, |mut table| table.swap(slot, old, new))
    }

    #[inline]
    fn swap_all(&mut self, bucket: u32, old: [Fingerprint; SLOTS], new: [Fingerprint; SLOTS]) {
        let slots = Slotwise { bytes: &mut *self.bytes, width: self.width };
        in_form!([inline, inline], slots, |mut table| table.swap_all(bucket, old, new))
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(mut self, job: J) -> J::Output {
        at_length!(at_level_of::<J, _>, &mut *self.bytes, self.width, get_mut, job)
    }
}

/// Whether a table of this type can be compact, or can be plain.
const fn can_be<W: Width>(compact: bool) -> bool {
    match W::FIXED {
        Some(packing) => packing.compact == compact,
        None => true,
    }
}

#[inline(always)]
fn at_level_of<J: JobMut, R>(body: impl FnOnce(Cpu) -> R) -> R {
    arch::at_level!(J::LEVEL, body)
}

#[inline(always)]
fn inline<R>(body: impl FnOnce(Cpu) -> R) -> R {
    body(Cpu::BASELINE)
}

#[inline(never)]
fn out_of_line<B, W, R>(
    bytes: B,
    width: W,
    fingerprint: Fingerprint,
    first: u32,
    second: u32,
    body: impl FnOnce(B, W, Spot) -> R,
) -> R {
    body(bytes, width, Spot { fingerprint, first, second })
}
