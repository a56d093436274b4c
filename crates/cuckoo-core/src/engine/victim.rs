//! Whom a kick evicts. An insert, a batch and a bulk fill all go by this rule.

use super::Engine;
use crate::SLOTS;
use crate::geometry::{Fingerprint, Geometry};
use crate::table::{Slot, Slots, Table};

/// The last kicks look two moves ahead. Few inserts get that far, but they decide when a large
/// table is first FULL.
const FAR_SIGHTED_FROM: u16 = 400;

impl<T: Table, G: Geometry> Engine<'_, T, G> {
    /// The slot to empty for `hand`, whose `buckets` are full. After the first kick it has just
    /// left one of them, so the other is given twice.
    #[inline(always)]
    pub fn victim(&self, buckets: [u32; 2], hand: Fingerprint, kick: u16) -> Slot {
        self.victim_among(
            buckets,
            hand,
            kick,
            #[inline(always)]
            |buckets| self.table.leavers(buckets, self.geometry),
        )
    }

    /// A resident with room in its refuge, if `leavers` knows of one, and else a pseudo-random one.
    #[inline(always)]
    pub fn victim_among(
        &self,
        buckets: [u32; 2],
        hand: Fingerprint,
        kick: u16,
        leavers: impl Fn([u32; 2]) -> Slots,
    ) -> Slot {
        let [bucket, _] = buckets;
        if let Some(index) = self.geometry.prescribed_victim(kick) {
            return Slot { bucket, index };
        }
        if let Some(slot) = leavers(buckets).first(buckets) {
            return slot;
        }
        if kick >= FAR_SIGHTED_FROM {
            for index in 0..SLOTS as u8 {
                let refuge =
                    self.geometry.refuge(bucket, self.table.resident(Slot { bucket, index }));
                if !leavers([refuge; 2]).is_empty() {
                    return Slot { bucket, index };
                }
            }
        }
        // The kick is its own source of randomness, so there is no generator to save or roll back.
        let scrambled = (bucket ^ hand << 9).wrapping_add(kick.into()).wrapping_mul(0x9e37_79b1);
        Slot { bucket, index: (scrambled >> 30) as u8 }
    }
}
