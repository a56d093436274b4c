//! Semi-sorted buckets, which save one bit a slot (Fan, Andersen, Kaminsky and Mitzenmacher, 2014).
//!
//! The order of a bucket's fingerprints carries no information. Sorted, their four top nibbles
//! have only 3,876 combinations, so a 12-bit code replaces 16 bits. The code takes the places of
//! the first three nibbles, which leaves every other bit where a plain bucket has it:
//!
//! ```text
//! plain    [ rest 0 | top 0 ][ rest 1 | top 1 ][ rest 2 | top 2 ][ rest 3 | top 3 ]
//! compact  [ rest 0 | code  ][ rest 1 | code  ][ rest 2 | code  ][ rest 3 ]
//! ```

use core::hint::select_unpredictable;

use super::{Job, JobMut, Slot, Slots, Table, TableMut};
use crate::SLOTS;
use crate::arch::Cpu;
use crate::geometry::{EMPTY, Fingerprint, Geometry, fingerprint_mask};

/// The four fields of a stored bucket, or the four fingerprints that they stand for.
type Bucket = [u32; SLOTS];

/// Reads the slots of a plain table as the fields of a compact one.
pub struct Compact<T> {
    pub fields: T,
    /// The bits of a fingerprint below its top nibble.
    pub rest: u32,
    pub cpu: Cpu,
}

impl<T: Table> Compact<T> {
    #[inline(always)]
    fn decode(&self, fields: Bucket) -> Bucket {
        let [a, b, c, _] = fields;
        let code = a >> self.rest | b >> self.rest << 4 | c >> self.rest << 8;
        self.with_tops(fields, TOPS[code as usize % TOPS.len()].into())
    }

    /// Sorts whole fingerprints, so that a bucket has one encoding and a rollback restores the same
    /// bytes. The order is descending, so that free slots come last, as they do in a plain bucket.
    #[inline(always)]
    fn encode(&self, [a, b, c, d]: Bucket) -> Bucket {
        let order = |a: u32, b: u32| (a.max(b), a.min(b));
        let ((a, b), (c, d)) = (order(a, b), order(c, d));
        let ((a, c), (b, d)) = (order(a, c), order(b, d));
        let (b, c) = order(b, c);
        let code = code_of([a >> self.rest, b >> self.rest, c >> self.rest, d >> self.rest]);
        self.with_tops([a, b, c, d], code)
    }

    /// Replaces the top nibbles of four values with the nibbles of `tops`, the lowest first.
    #[inline(always)]
    fn with_tops(&self, mut values: Bucket, tops: u32) -> Bucket {
        for (i, value) in values.iter_mut().enumerate() {
            *value = *value & fingerprint_mask(self.rest) | (tops >> (4 * i) & 15) << self.rest;
        }
        values
    }

    /// The fields of two buckets. The last of each is short, and what follows it is cut off.
    #[inline(always)]
    fn fields(&self, buckets: [u32; 2]) -> [Bucket; 2] {
        let ([a, b, c, d, e, f, g, h], rest) =
            (self.fields.residents(buckets), fingerprint_mask(self.rest));
        [[a, b, c, d & rest], [e, f, g, h & rest]]
    }

    #[inline(always)]
    fn decode_both(&self, [first, second]: [Bucket; 2]) -> [Fingerprint; 2 * SLOTS] {
        let ([a, b, c, d], [e, f, g, h]) = (self.decode(first), self.decode(second));
        [a, b, c, d, e, f, g, h]
    }

    /// Whether each of two buckets has room. Free slots come last, and the last top nibble is zero
    /// for few codes, so this needs only part of a decoding.
    #[inline(always)]
    fn have_room(&self, buckets: [u32; 2]) -> u32 {
        let [first, second] = self.fields(buckets);
        u32::from(self.decode(first)[3] == EMPTY) | u32::from(self.decode(second)[3] == EMPTY) << 1
    }
}

impl<T: Table> Table for Compact<T> {
    #[inline(always)]
    fn resident(&self, Slot { bucket, index }: Slot) -> Fingerprint {
        self.decode(self.fields([bucket; 2])[0])[usize::from(index) % SLOTS]
    }

    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        self.decode_both(self.fields(buckets))
    }

    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        Slots(self.cpu.equal(self.residents(buckets), wanted))
    }

    #[inline(always)]
    fn leavers(&self, buckets: [u32; 2], geometry: &impl Geometry) -> Slots {
        let refuges = geometry.refuges(buckets, self.residents(buckets));
        let pairs = refuges.as_chunks().0.iter().take(if buckets[0] == buckets[1] { 2 } else { 4 });
        let mut leavers = 0;
        for (i, &pair) in pairs.enumerate() {
            leavers |= self.have_room(pair) << (2 * i);
        }
        Slots(leavers)
    }

    #[inline(always)]
    fn is_well_formed(&self, bucket: u32) -> bool {
        let [fields, _] = self.fields([bucket; 2]);
        let again = self.encode(self.decode(fields));
        again.into_iter().eq(fields)
    }

    #[inline(always)]
    fn prefetch(&self, bucket: u32) {
        self.fields.prefetch(bucket);
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

impl<T: TableMut> Compact<T> {
    /// Stores the bucket that has these `fields` and `residents`, with `new` in `slot`.
    #[inline(always)]
    fn store(&mut self, slot: Slot, fields: Bucket, mut residents: Bucket, new: Fingerprint) {
        for (index, resident) in (0..).zip(&mut residents) {
            *resident = select_unpredictable(index == slot.index, new, *resident);
        }
        self.fields.swap_all(slot.bucket, fields, self.encode(residents));
    }
}

impl<T: TableMut> TableMut for Compact<T> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        let [fields, _] = self.fields([slot.bucket; 2]);
        let residents = self.decode(fields);
        self.store(slot, fields, residents, new);
        residents.into_iter().filter(|&resident| resident > new).count() as u8 - u8::from(old > new)
    }

    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: Bucket, new: Bucket) {
        self.fields.swap_all(bucket, self.encode(old), self.encode(new));
    }

    /// Decodes each bucket once, where a search and a swap would decode one of them twice.
    #[inline(always)]
    fn exchange(
        &mut self,
        buckets: [u32; 2],
        [old, new]: [Fingerprint; 2],
        pick: impl Fn(Slots, [u32; 2]) -> Option<Slot>,
    ) -> bool {
        let fields = self.fields(buckets);
        let residents = self.decode_both(fields);
        let Some(Slot { bucket: side, index }) =
            pick(Slots(self.cpu.equal(residents, old)), [0, 1])
        else {
            return false;
        };
        let side = side as usize % 2;
        let slot = Slot { bucket: buckets[side], index };
        self.store(slot, fields[side], residents.as_chunks().0[side], new);
        true
    }

    #[inline(always)]
    fn run_mut<J: JobMut>(self, job: J) -> J::Output {
        job.run(self)
    }
}

/// The rank of four descending nibbles among all such, by the combinatorial number system.
#[inline(always)]
const fn code_of([a, b, c, d]: [u32; 4]) -> u32 {
    let [twos, threes, fours] = &MULTISETS;
    (fours[a as usize % 16] + threes[b as usize % 16] + twos[c as usize % 16]) as u32 + d
}

/// The number of ways to pick two, three or four out of `n` values, with repetition.
static MULTISETS: [[u16; 16]; 3] = {
    let mut ways = [[0; 16]; 3];
    let mut n = 1;
    while n < 16 {
        ways[0][n] = ways[0][n - 1] + n as u16;
        ways[1][n] = ways[1][n - 1] + ways[0][n];
        ways[2][n] = ways[2][n - 1] + ways[1][n];
        n += 1;
    }
    ways
};

/// For each code, its nibbles with slot 0's lowest. Codes past the last give zeros.
static TOPS: [u16; 1 << 12] = {
    let mut table = [0; 1 << 12];
    let mut tops = 0;
    while tops < 1 << 16 {
        let [a, b, c, d] = [tops & 15, tops >> 4 & 15, tops >> 8 & 15, tops >> 12];
        if a >= b && b >= c && c >= d {
            table[code_of([a, b, c, d]) as usize] = tops as u16;
        }
        tops += 1;
    }
    table
};
