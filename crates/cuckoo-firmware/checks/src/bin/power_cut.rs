//! Cuts the power at every write and erase of the example's updates, and boots again.

#![no_std]
#![no_main]

#[path = "../../../src/partitions.rs"]
mod partitions;
#[path = "../../../src/ram_flash.rs"]
mod ram_flash;

use core::ops::Range;

use cuckoo_core::patch::{Diff, Outcome};
use cuckoo_core::{FilterMut, Fp16, HEADER_LEN, HasherId, Murmur3, Params};
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use partitions::{Error, Partitions};
use ram_flash::RamFlash;
use semihosting::io::Write;
use {cortex_m as _, semihosting::println};

const BUCKETS: usize = 90;
const IMAGE_LEN: usize = HEADER_LEN + BUCKETS * 8;

/// The cards that are blocked on a day.
fn cards(day: u32) -> Range<u32> {
    day * 10..day * 10 + 300
}

/// What becomes of the write or erase during which the power fails.
#[derive(Clone, Copy)]
enum Tear {
    NotBegun,
    FirstHalf,
    SecondHalf,
    SomeBits,
    Finished,
}

struct Failing<'a> {
    flash: &'a mut RamFlash,
    /// The writes and erases that succeed before the cut. `None` once the power is off.
    left: Option<u32>,
    tear: Tear,
}

impl Failing<'_> {
    fn change(
        &mut self,
        range: Range<usize>,
        operation: impl FnOnce(&mut RamFlash) -> Result<(), NorFlashErrorKind>,
    ) -> Result<(), NorFlashErrorKind> {
        let left = self.left.ok_or(NorFlashErrorKind::Other)?;
        let before = &mut [0; RamFlash::ERASE_SIZE][..range.len()];
        before.copy_from_slice(&self.flash.0[range.clone()]);
        operation(self.flash).expect("the rules of NOR flash");
        self.left = left.checked_sub(1);
        if left > 0 {
            return Ok(());
        }
        let half = range.len() / 2;
        for (index, (cell, old)) in self.flash.0[range].iter_mut().zip(before).enumerate() {
            let changed_bits = match self.tear {
                Tear::FirstHalf if index < half => 0xff,
                Tear::SecondHalf if index >= half => 0xff,
                Tear::SomeBits => (index as u8).wrapping_mul(157) ^ 0x6b,
                Tear::Finished => 0xff,
                _ => 0,
            };
            *cell = *cell & changed_bits | *old & !changed_bits;
        }
        Err(NorFlashErrorKind::Other)
    }
}

impl ErrorType for Failing<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Failing<'_> {
    const READ_SIZE: usize = RamFlash::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.flash.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.flash.capacity()
    }
}

impl NorFlash for Failing<'_> {
    const WRITE_SIZE: usize = RamFlash::WRITE_SIZE;
    const ERASE_SIZE: usize = RamFlash::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.change(from as usize..to as usize, |flash| flash.erase(from, to))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let start = offset as usize;
        self.change(start..start + bytes.len(), |flash| flash.write(offset, bytes))
    }
}

/// Whether the list that boots has this day's cards, and none of those before or after them.
fn boots_with(flash: &mut RamFlash, day: u32) -> bool {
    let mut list = Partitions::boot(flash).unwrap();
    (0..cards(5).end).all(|card| list.contains(card) == Ok(cards(day).contains(&card)))
}

/// Tries each cut on a copy of `flash`, and returns how many there were.
#[inline(never)]
fn cut_everywhere(flash: &RamFlash, patch: &[u8], day: u32) -> u32 {
    use Tear::*;
    let copy = &mut { RamFlash::ERASED };
    for cut in 0.. {
        for tear in [NotBegun, FirstHalf, SecondHalf, SomeBits, Finished] {
            copy.0.copy_from_slice(&flash.0);
            let failing = Failing { flash: copy, left: Some(cut), tear };
            match Partitions::boot(failing).unwrap().take_patch(patch.chunks(20)) {
                Ok(_) => return cut,
                Err(error) => assert_eq!(error, Error::Flash(NorFlashErrorKind::Other)),
            }
            let is_old = boots_with(copy, day - 1);
            assert!(is_old || boots_with(copy, day), "day {day}, cut {cut}");

            // The server sends the patch again.
            let again = Partitions::boot(&mut *copy).unwrap().take_patch([patch]);
            assert_eq!(again, Ok(if is_old { Outcome::Applied } else { Outcome::AlreadyApplied }));
            assert!(boots_with(copy, day));
        }
    }
    unreachable!()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let flash = &mut { RamFlash::ERASED };
    let (old, new, patch) = (&mut [0; IMAGE_LEN], &mut [0; IMAGE_LEN], &mut [0; 400]);
    let params = Params { hasher: HasherId::Murmur3, ..Params::new(BUCKETS, 16) };
    let mut filter = FilterMut::<Fp16, Murmur3>::create_as(&mut new[..], params).unwrap();
    cards(0).for_each(|card| filter.insert(card).unwrap());
    Partitions::boot(&mut *flash).unwrap().install(filter.seal()).unwrap();

    // The spare partition is erased on the first day, and has an older list on the others.
    let mut cuts = 0;
    for day in 1..=3 {
        old.copy_from_slice(filter.seal());
        assert!((cards(day - 1).start..cards(day).start).all(|card| filter.remove(card)));
        (cards(day - 1).end..cards(day).end).for_each(|card| filter.insert(card).unwrap());
        let (diff, mut room) = (Diff::new(old, filter.seal()).unwrap(), &mut patch[..]);
        diff.write(|chunk| room.write_all(chunk)).unwrap();
        let patch = &patch[..diff.patch_len()];

        cuts += cut_everywhere(flash, patch, day);
        Partitions::boot(&mut *flash).unwrap().take_patch([patch]).unwrap();
    }
    assert!(cuts > 3 * (IMAGE_LEN / 64) as u32);

    // Day 3's list is in the second partition. If it decays, day 2's boots.
    assert!(boots_with(flash, 3));
    flash.0[flash.0.len() / 2 + 500] ^= 1;
    assert!(boots_with(flash, 2));
    println!("power: cut in five ways at each of {cuts} writes and erases, and no list was lost");
    semihosting::process::exit(0)
}
