//! Whom a kick evicts. An insert, a batch and a bulk fill all go by this rule: the first resident
//! that has room in its refuge, and if there is none, [`Engine::victim`].

use super::Engine;
use crate::SLOTS;
use crate::geometry::{EMPTY, Fingerprint, Geometry};
use crate::table::{Kick, Slot, Table};

/// The last kicks look two moves ahead. Few inserts get that far, but they decide when a large
/// table is first FULL.
const FAR_SIGHTED_FROM: u16 = 400;

impl<T: Table, G: Geometry> Engine<'_, T, G> {
    /// Kick number `count` for `hand`, whose `buckets` are full. After the first kick it has just
    /// left one of them, so the other is given twice.
    #[inline(always)]
    pub fn next_kick(&self, buckets: [u32; 2], hand: Fingerprint, count: u16) -> Kick {
        let [bucket, _] = buckets;
        if let Some(index) = self.geometry.prescribed_victim(count) {
            let kick = self.kick_from(Slot { bucket, index });
            return Kick { vacancies: self.table.matches([kick.refuge; 2], EMPTY), ..kick };
        }
        if let Some(kick) = self.table.last_kick(buckets, self.geometry) {
            return kick;
        }
        self.kick_from(self.victim(
            bucket,
            hand,
            count,
            #[inline(always)]
            |bucket| self.table.last_kick([bucket; 2], self.geometry).is_some(),
        ))
    }

    /// The slot to evict from a bucket whose residents all have full refuges. `has_leaver` says
    /// whether some resident of another bucket does not.
    #[inline(always)]
    pub fn victim(
        &self,
        bucket: u32,
        hand: Fingerprint,
        count: u16,
        has_leaver: impl Fn(u32) -> bool,
    ) -> Slot {
        if count >= FAR_SIGHTED_FROM {
            crate::compat::cold_path();
            for index in 0..SLOTS as u8 {
                if has_leaver(self.kick_from(Slot { bucket, index }).refuge) {
                    return Slot { bucket, index };
                }
            }
        }
        // The kick is its own source of randomness, so there is no generator to save or roll back.
        let scrambled = (bucket ^ hand << 9).wrapping_add(count.into()).wrapping_mul(0x9e37_79b1);
        Slot { bucket, index: (scrambled >> 30) as u8 }
    }

    #[inline(always)]
    fn kick_from(&self, slot: Slot) -> Kick {
        Kick::new(slot, self.table.resident(slot), self.geometry)
    }
}
