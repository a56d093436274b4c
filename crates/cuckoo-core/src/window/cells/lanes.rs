//! Slots of 16 bits, which are searched where they lie.

use super::{Cells, CellsMut, Survey};
use crate::SLOTS;
use crate::arch::{self, Cpu, Level};
use crate::compat::{chunks, chunks_mut, cold_path};
use crate::geometry::EMPTY;
use crate::table::{Slot, Slots};
use crate::window::clock::Sweep;
use crate::window::entry::{Entry, STAMP_MASK, Stamp};

/// The bytes of a table of 16-bit slots.
pub struct Lanes<B>(pub B);

type Bucket = [u8; 2 * SLOTS];

#[inline(always)]
fn bucket_of(bytes: &[u8], bucket: u32) -> &Bucket {
    chunks(bytes).get(bucket as usize).unwrap_or_else(|| {
        cold_path();
        &[0; 2 * SLOTS]
    })
}

#[inline(always)]
fn lane(bucket: &Bucket, index: usize) -> Entry {
    u16::from_le_bytes(chunks(bucket)[index % SLOTS]).into()
}

/// A bucket with the low 16 bits of this in each lane.
#[inline(always)]
fn everywhere(entry: Entry) -> u64 {
    u64::from(entry as u16) * 0x0001_0001_0001_0001
}

/// Surveys one bucket slot by slot. The free slots are the low byte, and the found one is above.
#[cfg_attr(target_os = "none", inline(never))]
fn survey_slotwise(bytes: &[u8], bucket: u32, unstamped: Entry, expired: Stamp) -> u32 {
    let (bucket, stale, mut slots) = (bucket_of(bytes, bucket), unstamped | expired.get(), 0);
    let mut look_at = |index: usize| {
        let entry = lane(bucket, index);
        if entry == EMPTY || (entry ^ stale) & STAMP_MASK == 0 {
            slots += 1 << index;
        } else if entry ^ stale <= STAMP_MASK {
            slots += 0x100 << index;
        }
    };
    // Firmware is built for size, so a loop would stay one and take twice as long.
    _ = (look_at(0), look_at(1), look_at(2), look_at(3));
    slots
}

impl<B: AsRef<[u8]>> Cells for Lanes<B> {
    #[inline(always)]
    fn entry(&self, slot: Slot) -> Entry {
        lane(bucket_of(self.0.as_ref(), slot.bucket), slot.index.into())
    }

    #[inline(always)]
    fn entries(&self, [first, second]: [u32; 2]) -> [Entry; 2 * SLOTS] {
        let (a, b) = (bucket_of(self.0.as_ref(), first), bucket_of(self.0.as_ref(), second));
        [
            lane(a, 0),
            lane(a, 1),
            lane(a, 2),
            lane(a, 3),
            lane(b, 0),
            lane(b, 1),
            lane(b, 2),
            lane(b, 3),
        ]
    }

    #[inline(always)]
    fn survey(&self, [first, second]: [u32; 2], unstamped: Entry, expired: Stamp) -> Survey {
        let bytes = self.0.as_ref();
        if !Level::Portable.is_allowed() {
            let survey = |bucket| survey_slotwise(bytes, bucket, unstamped, expired);
            let slots = survey(first) | if second == first { 0 } else { survey(second) << SLOTS };
            return Survey { found: Slots(slots >> 8), free: Slots(slots & 0xff) };
        }
        let word = |bucket| u64::from_le_bytes(*bucket_of(bytes, bucket));
        let (first, second) = (word(first), word(second));
        Survey::by(
            unstamped,
            expired,
            #[inline(always)]
            |mask, wanted| {
                let mask = everywhere(mask);
                Cpu::BASELINE.equal_lanes([[first & mask, 0], [second & mask, 0]], 16, wanted)
            },
        )
    }

    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], expired: Stamp, roomy: &mut [bool; N]) {
        let mut words = arch::Gathered::<8, N>::NEW;
        let Some(words) = words.fill(self.0.as_ref(), 8, |n| buckets[n] as usize * 8) else {
            return;
        };
        for (n, &bucket) in words.iter().enumerate() {
            let entries = u64::from_le_bytes(bucket);
            // Subtracting one sets the top bit of a lane that was zero.
            let ages = (entries ^ everywhere(expired.get())) & everywhere(STAMP_MASK);
            let marks =
                entries.wrapping_sub(everywhere(1)) & !entries | ages.wrapping_sub(everywhere(1));
            roomy[n] = marks & everywhere(1 << 15) != 0;
        }
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        arch::prefetch(self.0.as_ref().as_ptr().cast::<Bucket>().wrapping_add(bucket as usize));
    }
}

impl CellsMut for Lanes<&mut [u8]> {
    #[inline(always)]
    fn set(&mut self, slot: Slot, entry: Entry) {
        let buckets: &mut [Bucket] = chunks_mut(self.0);
        let Some(bucket) = buckets.get_mut(slot.bucket as usize) else { return cold_path() };
        chunks_mut(bucket)[usize::from(slot.index) % SLOTS] = (entry as u16).to_le_bytes();
    }

    #[inline(always)]
    fn sweep(&mut self, sweep: Sweep) {
        let buckets: &mut [Bucket] = chunks_mut(self.0);
        let part = buckets.get_mut(sweep.buckets.start as usize..sweep.buckets.end as usize);
        for lane in chunks_mut(part.unwrap_or_default().as_flattened_mut()) {
            let entry = u16::from_le_bytes(*lane);
            // Storing every lane vectorises, and skipping most is quicker without vectors.
            if arch::HAS_WIDE_WORDS || sweep.empties(entry) {
                *lane = if sweep.empties(entry) { 0 } else { entry }.to_le_bytes();
            }
        }
    }
}

impl Sweep {
    #[inline(always)]
    fn empties(&self, entry: u16) -> bool {
        entry.wrapping_sub(self.first.get() as u16) & (STAMP_MASK as u16) < self.stamps.into()
    }
}
