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

use super::{Job, JobMut, Slot, Slots, Table, TableMut, Verb};
use crate::SLOTS;
use crate::compat::{cold_path, select_unpredictable};
use crate::geometry::{EMPTY, Fingerprint, Spot, Spots, fingerprint_mask};

/// The four fields of a stored bucket, or the four fingerprints that they stand for.
type Bucket = [u32; SLOTS];

/// Reads the slots of a plain table as the fields of a compact one.
pub struct Compact<T> {
    fields: T,
    /// The bits of a fingerprint below its top nibble.
    rest: u32,
}

impl<T: Table> Compact<T> {
    #[inline(always)]
    pub fn new(fields: T, bits: u32) -> Self {
        Self { fields, rest: bits - 4 }
    }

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
        self.encode_sorted([a, b, c, d])
    }

    #[inline(always)]
    fn encode_sorted(&self, [a, b, c, d]: Bucket) -> Bucket {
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

    /// The last field is short, so what follows it is cut off.
    #[inline(always)]
    fn fields_of(&self, bucket: u32) -> Bucket {
        let [a, b, c, d] = self.fields.bucket(bucket);
        [a, b, c, d & fingerprint_mask(self.rest)]
    }
}

impl<T: Table> Table for Compact<T> {
    #[inline(always)]
    fn resident(&self, Slot { bucket, index }: Slot) -> Fingerprint {
        self.bucket(bucket)[usize::from(index) % SLOTS]
    }

    #[inline(always)]
    fn residents(&self, buckets: [u32; 2]) -> [Fingerprint; 2 * SLOTS] {
        let [a, b, c, d, e, f, g, h] = self.fields.residents(buckets);
        let ([a, b, c, d], [e, f, g, h]) = (self.decode([a, b, c, d]), self.decode([e, f, g, h]));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn bucket(&self, bucket: u32) -> Bucket {
        self.decode(self.fields_of(bucket))
    }

    /// Free slots come last, so only the last can tell whether there is one.
    #[inline(always)]
    fn have_room<const N: usize>(&self, buckets: &[u32; N], roomy: &mut [bool; N]) {
        for (roomy, &bucket) in roomy.iter_mut().zip(buckets) {
            *roomy = self.bucket(bucket)[SLOTS - 1] == EMPTY;
        }
    }

    #[inline(always)]
    fn matches(&self, buckets: [u32; 2], wanted: Fingerprint) -> Slots {
        Slots(self.fields.cpu().equal(self.residents(buckets), wanted))
    }

    #[inline(always)]
    fn is_well_formed(&self, bucket: u32) -> bool {
        let fields = self.fields_of(bucket);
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
    /// The bucket that suits the verb, to judge by the bits that need no decoding. They seldom
    /// mislead, and if they rule out both buckets that is certain.
    #[inline(always)]
    fn guess(&self, verb: Verb, spot: Spot) -> Option<u32> {
        let (mut rests, mask) =
            (self.fields.residents(spot.buckets()), fingerprint_mask(self.rest));
        rests.iter_mut().for_each(|field| *field &= mask);
        let suitable =
            Slots(self.fields.cpu().equal(rests, verb.old_and_new(spot.fingerprint)[0] & mask));
        verb.pick(suitable, spot.buckets()).map(|slot| slot.bucket)
    }

    /// Does as the verb says in one of the key's buckets, or else in the other.
    #[inline(always)]
    fn change_from(&mut self, mut bucket: u32, verb: Verb, spot: Spot) -> bool {
        let [old, new] = verb.old_and_new(spot.fingerprint);
        for _ in spot.buckets() {
            if self.replace(bucket, old, new).is_some() {
                return true;
            }
            bucket ^= spot.first ^ spot.second;
        }
        false
    }

    /// Replaces one `old` in a bucket, if there is one, and returns where `new` lands.
    #[inline(always)]
    fn replace(&mut self, bucket: u32, old: Fingerprint, new: Fingerprint) -> Option<u8> {
        let fields = self.fields_of(bucket);
        let [a, b, c, d] = self.decode(fields);
        // Four comparisons would become four branches, of which any may be taken.
        if (a ^ old).min(b ^ old).min((c ^ old).min(d ^ old)) != 0 {
            cold_path();
            return None;
        }
        // They are sorted, so those after `old` move up, and then those after `new` move down.
        let stays =
            |resident, next| select_unpredictable(old != EMPTY && resident <= old, next, resident);
        let [a, b, c] = [stays(a, b), stays(b, c), stays(c, d)];
        let sorted = [a.max(new), b.max(a.min(new)), c.max(b.min(new)), c.min(new)];
        self.fields.swap_all(bucket, fields, self.encode_sorted(sorted));
        Some(u8::from(a > new) + u8::from(b > new) + u8::from(c > new))
    }
}

impl<T: TableMut> TableMut for Compact<T> {
    #[inline(always)]
    fn swap(&mut self, slot: Slot, old: Fingerprint, new: Fingerprint) -> u8 {
        self.replace(slot.bucket, old, new).unwrap_or(slot.index)
    }

    #[inline(always)]
    fn change(&mut self, verb: Verb, spot: Spot) -> bool {
        let Some(bucket) = self.guess(verb, spot) else { return false };
        self.change_from(bucket, verb, spot)
    }

    /// Guesses for all keys first, so that no change waits for the one before it.
    #[inline(always)]
    fn change_many<const N: usize>(
        &mut self,
        verb: Verb,
        spots: &Spots<N>,
        len: usize,
        done: &mut [bool; N],
    ) {
        let mut guesses = [None; N];
        for (i, guess) in guesses.iter_mut().enumerate().take(len) {
            *guess = self.guess(verb, spots.get(i));
        }
        for (i, done) in done.iter_mut().enumerate().take(len) {
            *done =
                matches!(guesses[i], Some(bucket) if self.change_from(bucket, verb, spots.get(i)));
        }
    }

    #[inline(always)]
    fn swap_all(&mut self, bucket: u32, old: Bucket, new: Bucket) {
        self.fields.swap_all(bucket, self.encode(old), self.encode(new));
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
