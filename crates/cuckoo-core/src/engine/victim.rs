//! Whom a kick evicts. An insert, a batch and a bulk fill all go by this rule: the first resident
//! that has room in its refuge, and if there is none, [`Engine::victim`].

use super::{Engine, Route};
use crate::SLOTS;
use crate::arch::{HAS_WIDE_WORDS, Level};
use crate::compat::cold_path;
use crate::geometry::{Fingerprint, Geometry};
use crate::table::{Slot, Table};

/// The last kicks look two moves ahead. Few inserts get that far, but they decide when a large
/// table is first FULL.
const FAR_SIGHTED_FROM: u16 = 400;

/// A resident on its way to its refuge.
pub struct Kick {
    pub slot: Slot,
    pub victim: Fingerprint,
    pub refuge: u32,
    /// A free slot of the refuge, which makes this kick the last.
    pub vacancy: Option<u8>,
}

impl<T: Table, G: Geometry> Engine<'_, T, G> {
    /// Kick number `count` for `hand`, whose `buckets` are full. After the first kick it has just
    /// left one of them, so the other is given twice.
    #[inline(always)]
    pub fn next_kick(
        &self,
        [first, second]: [u32; 2],
        hand: Fingerprint,
        count: u16,
        route: Route,
    ) -> Kick {
        let prescribed =
            self.geometry.prescribed_victim(count).map(|index| Slot { bucket: first, index });
        if let Some(slot) = route.slot([first, second], count).or(prescribed) {
            return self.with_vacancy(self.kick_from(slot));
        }
        let mut bucket = first;
        loop {
            if let Some(kick) = self.last_kick(bucket) {
                return kick;
            }
            if bucket == second {
                break;
            }
            bucket = second;
        }
        self.kick_from(self.victim(
            first,
            hand,
            count,
            #[inline(always)]
            |bucket| self.leaver(bucket).is_some(),
        ))
    }

    /// Evicts the first resident of a full bucket that has room in its refuge.
    #[inline(always)]
    fn last_kick(&self, bucket: u32) -> Option<Kick> {
        if !HAS_WIDE_WORDS || !Level::Portable.is_allowed() {
            let (index, vacancy) = self.leaver(bucket)?;
            return Some(Kick { vacancy: Some(vacancy), ..self.kick_from(Slot { bucket, index }) });
        }
        // No early exit, so that the loads overlap.
        let (residents, mut refuges) = (self.table.bucket(bucket), [0; SLOTS]);
        for (refuge, resident) in refuges.iter_mut().zip(residents) {
            *refuge = self.geometry.refuge(bucket, resident);
        }
        let n = self.table.vacancy(refuges)? as usize;
        let (i, vacancy) = (n / SLOTS % SLOTS, Some((n % SLOTS) as u8));
        let slot = Slot { bucket, index: i as u8 };
        Some(Kick { slot, victim: residents[i], refuge: refuges[i], vacancy })
    }

    /// The slot of that resident and the free one of its refuge, found one by one. A kick asks in
    /// two places, so firmware has this as a call.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn leaver(&self, bucket: u32) -> Option<(u8, u8)> {
        (0..SLOTS as u8).find_map(|index| {
            Some((index, self.with_vacancy(self.kick_from(Slot { bucket, index })).vacancy?))
        })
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
            cold_path();
            for index in 0..SLOTS as u8 {
                if has_leaver(self.kick_from(Slot { bucket, index }).refuge) {
                    return Slot { bucket, index };
                }
            }
        }
        Slot { bucket, index: random_victim(bucket, hand, count) }
    }

    /// A kick to a refuge that is not known to have room.
    #[inline(always)]
    fn kick_from(&self, slot: Slot) -> Kick {
        let victim = self.table.resident(slot);
        Kick { slot, victim, refuge: self.geometry.refuge(slot.bucket, victim), vacancy: None }
    }

    #[inline(always)]
    fn with_vacancy(&self, kick: Kick) -> Kick {
        Kick { vacancy: self.table.vacancy([kick.refuge]).map(|n| n as u8), ..kick }
    }
}

/// The kick is its own source of randomness, so there is no generator to save or roll back.
#[inline(always)]
pub fn random_victim(bucket: u32, hand: Fingerprint, count: u16) -> u8 {
    let scrambled = (bucket ^ hand << 9).wrapping_add(count.into()).wrapping_mul(0x9e37_79b1);
    (scrambled >> 30) as u8
}
