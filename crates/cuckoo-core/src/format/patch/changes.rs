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
    /// The slot that has been reached, and how many there are.
    slot: usize,
    slots: usize,
    /// How many slots the next 1 of a gap stands for.
    stride: usize,
    slot_bits: u8,
    gap_bits: u8,
    /// How many bits of the slot, or of the low part of the gap, are done.
    done: u8,
    expect: Expect,
}

impl Changes {
    pub fn new(slots: usize, slot_bits: u8, gap_bits: u8) -> Self {
        Self { slot: 0, slots, stride: 1, slot_bits, gap_bits, done: 0, expect: Expect::Gap }
    }

    /// Changes `part`, which holds the table from byte `start` on. After a pause, call it again
    /// with the same part.
    // One stack frame for this and its only caller is smaller than two.
    #[inline(always)]
    pub fn apply(
        &mut self,
        part: &mut [u8],
        start: usize,
        body: &mut Body,
        chunk: &mut &[u8],
    ) -> Result<(), Pause> {
        loop {
            self.expect = match self.expect {
                Expect::Gap => self.after_gap_bit(body.bit(chunk)?)?,
                Expect::WhetherFree => Expect::SlotBit { is_free: !body.bit(chunk)? },
                Expect::SlotBit { is_free } => {
                    let (index, mask) = self.next_bit();
                    let Some(byte) = part.get_mut(index.wrapping_sub(start)) else { return Ok(()) };
                    *byte = if !is_free && body.bit(chunk)? { *byte | mask } else { *byte & !mask };
                    self.done += 1;
                    if self.done == self.slot_bits { Expect::WhetherMore } else { self.expect }
                }
                Expect::WhetherMore => self.after_slot(body.bit(chunk)?)?,
                Expect::Nothing => return Ok(()),
            };
        }
    }

    /// The byte of the table that has the slot's next bit, and that bit.
    fn next_bit(&self) -> (usize, u8) {
        // Eight slots are whole bytes. The number of the bit itself might not fit a `usize`.
        let slot_bits = usize::from(self.slot_bits);
        let bit = self.slot % 8 * slot_bits + usize::from(self.done);
        (self.slot / 8 * slot_bits + bit / 8, 1 << (bit % 8))
    }

    fn after_gap_bit(&mut self, bit: bool) -> Result<Expect, PatchError> {
        if bit {
            if self.stride > self.slots - self.slot {
                return Err(PatchError::Damaged);
            }
            self.slot += self.stride;
        }
        if self.done < self.gap_bits {
            self.done += 1;
            self.stride = self.stride.saturating_add(self.stride);
        } else if !bit {
            (self.done, self.stride) = (0, 1);
            return Ok(if self.slot == self.slots { Expect::Nothing } else { Expect::WhetherFree });
        }
        Ok(Expect::Gap)
    }

    fn after_slot(&mut self, more: bool) -> Result<Expect, PatchError> {
        (self.slot, self.done) = (self.slot + 1, 0);
        match more {
            false => Ok(Expect::Gap),
            true if self.slot < self.slots => Ok(Expect::WhetherFree),
            true => Err(PatchError::Damaged),
        }
    }
}
