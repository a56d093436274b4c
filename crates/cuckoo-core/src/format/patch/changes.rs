//! Reads a body that lists changed slots, and makes the changes.
//!
//! ```text
//! body = gap (slot ("1" slot)* "0" gap)*    the last gap reaches the end of the table
//! gap  = low bits, "1" for each further 2^gap_bits, "0"      the number of slots to keep
//! slot = "0" for a free slot, or "1" and its bits
//! ```
//!
//! A chunk of the patch and a block of the image can each end at any bit. So this works one bit at
//! a time, and keeps its place in between.

use super::PatchError;
use super::body::{Body, Pause};
use crate::HEADER_LEN;

/// What the next bit of the body means.
#[derive(Clone, Copy)]
enum Expect {
    Gap,
    WhetherFree,
    /// The next bit of a slot. That of a free one is not in the body.
    SlotBit {
        is_free: bool,
    },
    WhetherMore,
    Nothing,
}

pub struct Changes {
    /// The bit of the image that has been reached, and the bit after its last.
    position: u64,
    end: u64,
    /// How far the next 1 of a gap moves the position.
    stride: u64,
    slot_bits: u8,
    gap_bits: u8,
    /// The bits left of the slot, or of the low part of the gap.
    left: u8,
    expect: Expect,
}

impl Changes {
    pub fn new(image_len: usize, slot_bits: u8, gap_bits: u8) -> Self {
        Self {
            position: HEADER_LEN as u64 * 8,
            end: image_len as u64 * 8,
            stride: slot_bits.into(),
            slot_bits,
            gap_bits,
            left: gap_bits,
            expect: Expect::Gap,
        }
    }

    /// Changes `block`, which holds the image from byte `start` on. After a pause, call it again
    /// with the same block.
    pub fn apply(
        &mut self,
        block: &mut [u8],
        start: usize,
        body: &mut Body,
        chunk: &mut &[u8],
    ) -> Result<(), Pause> {
        loop {
            self.expect = match self.expect {
                Expect::Gap => self.after_gap_bit(body.bit(chunk)?)?,
                Expect::WhetherFree => {
                    self.left = self.slot_bits;
                    Expect::SlotBit { is_free: !body.bit(chunk)? }
                }
                Expect::SlotBit { is_free } => {
                    let index = ((self.position / 8) as usize).wrapping_sub(start);
                    let Some(byte) = block.get_mut(index) else { return Ok(()) };
                    let (bit, shift) = (!is_free && body.bit(chunk)?, self.position % 8);
                    *byte = *byte & !(1 << shift) | u8::from(bit) << shift;
                    self.position += 1;
                    self.left -= 1;
                    if self.left == 0 { Expect::WhetherMore } else { self.expect }
                }
                Expect::WhetherMore => self.after_slot(body.bit(chunk)?)?,
                Expect::Nothing => return Ok(()),
            };
        }
    }

    fn after_gap_bit(&mut self, bit: bool) -> Result<Expect, PatchError> {
        if bit {
            self.position += self.stride;
        }
        if self.position > self.end {
            return Err(PatchError::Damaged);
        }
        if self.left > 0 {
            self.left -= 1;
            self.stride *= 2;
        } else if !bit {
            let is_last = self.position == self.end;
            return Ok(if is_last { Expect::Nothing } else { Expect::WhetherFree });
        }
        Ok(Expect::Gap)
    }

    fn after_slot(&mut self, more: bool) -> Result<Expect, PatchError> {
        (self.left, self.stride) = (self.gap_bits, self.slot_bits.into());
        match more {
            false => Ok(Expect::Gap),
            true if self.position < self.end => Ok(Expect::WhetherFree),
            true => Err(PatchError::Damaged),
        }
    }
}
