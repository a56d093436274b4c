//! A list in two partitions of a flash that is not mapped. An update writes the spare one, so that
//! whenever the power fails there is a whole list: the old one or the new.
//!
//! ```text
//! partition   [ mark | image ... ]
//! ```
//!
//! The mark has the number of the update. It is erased first and written last.

use core::cell::RefCell;
use core::cmp::Reverse;

use cuckoo_core::paged::{FlashError, FlashImage, PagedFilter};
use cuckoo_core::patch::{Outcome, PatchError, Patcher};
use cuckoo_core::{Fp16, Key, Murmur3};
use embedded_storage::nor_flash::NorFlash;

/// The size of each write, and the room for the mark.
const BLOCK: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Error<E> {
    Flash(E),
    /// What was written is not a whole list with the width and hasher of this firmware.
    Image(cuckoo_core::Error),
    Patch(PatchError),
    /// The list is larger than a partition.
    TooLarge,
    /// None has been installed.
    NoList,
}

impl<E> From<FlashError<E>> for Error<E> {
    fn from(error: FlashError<E>) -> Self {
        match error {
            FlashError::Read(error) => Self::Flash(error),
            FlashError::Image(error) => Self::Image(error),
        }
    }
}

impl<E> From<PatchError> for Error<E> {
    fn from(error: PatchError) -> Self {
        Self::Patch(error)
    }
}

/// Each half of the flash is a partition.
pub struct Partitions<F> {
    flash: F,
    current: Option<List>,
}

struct List {
    partition: usize,
    number: u32,
    filter: PagedFilter<Fp16, Murmur3>,
}

impl<F: NorFlash> Partitions<F> {
    /// Finds the newer of the lists that are whole.
    pub fn boot(mut flash: F) -> Result<Self, Error<F::Error>> {
        let mut marks = [(read_mark(&mut flash, 0)?, 0), (read_mark(&mut flash, 1)?, 1)];
        marks.sort_unstable_by_key(|&(number, _)| Reverse(number));
        for (number, partition) in marks {
            let Some(number) = number else { break };
            // The list was checked before it got its mark. A device that must boot faster, and
            // trusts its flash to keep, calls `open_trusted` here.
            let filter = match image(&mut flash, partition).open(&mut [0; BLOCK]) {
                Err(FlashError::Image(_)) => continue,
                opened => opened?,
            };
            return Ok(Self { flash, current: Some(List { partition, number, filter }) });
        }
        Ok(Self { flash, current: None })
    }

    /// Reads two buckets from the flash.
    pub fn contains(&mut self, key: impl Key) -> Result<bool, Error<F::Error>> {
        let list = self.current.as_ref().ok_or(Error::NoList)?;
        Ok(image(&mut self.flash, list.partition).contains(&list.filter, key)?)
    }

    /// Stores a whole image, such as the first.
    pub fn install(&mut self, image: &[u8]) -> Result<(), Error<F::Error>> {
        let spare = self.spare();
        for (block, offset) in image.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            write_block(&mut self.flash, spare, offset, block)?;
        }
        self.switch_to(spare)
    }

    /// Applies a patch as its packets arrive, from the current partition to the spare one.
    pub fn take_patch<'a>(
        &mut self,
        packets: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Outcome, Error<F::Error>> {
        let (current, spare) =
            (self.current.as_ref().ok_or(Error::NoList)?.partition, self.spare());
        let (flash, mut patcher) = (RefCell::new(&mut self.flash), Patcher::new([0; BLOCK]));
        for packet in packets {
            patcher.feed(
                packet,
                |offset, into| Ok(image(*flash.borrow_mut(), current).read(offset, into)?),
                |offset, block| write_block(*flash.borrow_mut(), spare, offset, block),
            )?;
        }
        let outcome = patcher.finish()?;
        if outcome == Outcome::Applied {
            self.switch_to(spare)?;
        }
        Ok(outcome)
    }

    fn spare(&self) -> usize {
        self.current.as_ref().map_or(0, |list| 1 - list.partition)
    }

    /// Reads back what was written, and only then marks it as the newer list.
    fn switch_to(&mut self, partition: usize) -> Result<(), Error<F::Error>> {
        let filter = image(&mut self.flash, partition).open(&mut [0; BLOCK])?;
        let number = self.current.as_ref().map_or(0, |list| list.number + 1);
        let mark = [number.to_le_bytes(), (!number).to_le_bytes()];
        let start = start_of(&self.flash, partition);
        write_padded(&mut self.flash, start, mark.as_flattened())?;
        self.current = Some(List { partition, number, filter });
        Ok(())
    }
}

fn start_of(flash: &impl NorFlash, partition: usize) -> usize {
    flash.capacity() / 2 * partition
}

fn image<F: NorFlash>(flash: &mut F, partition: usize) -> FlashImage<&mut F> {
    let start = start_of(flash, partition) + BLOCK;
    FlashImage::new(flash, start as u32)
}

/// The number is followed by its complement, so a mark that is half written or half erased is none.
fn read_mark<F: NorFlash>(flash: &mut F, partition: usize) -> Result<Option<u32>, Error<F::Error>> {
    let mut mark = [[0; 4]; BLOCK / 4];
    flash.read(start_of(flash, partition) as u32, mark.as_flattened_mut()).map_err(Error::Flash)?;
    let [number, complement, ..] = mark.map(u32::from_le_bytes);
    Ok((number == !complement).then_some(number))
}

/// Writes the next block of an image, and erases each sector as it is reached.
fn write_block<F: NorFlash>(
    flash: &mut F,
    partition: usize,
    offset: usize,
    block: &[u8],
) -> Result<(), Error<F::Error>> {
    const { assert!(BLOCK.is_multiple_of(F::WRITE_SIZE) && F::ERASE_SIZE.is_multiple_of(2 * BLOCK)) };
    let address = start_of(flash, partition) + BLOCK + offset;
    if address >= start_of(flash, partition + 1) {
        return Err(Error::TooLarge);
    }
    // The first sector starts with the mark.
    if offset == 0 || address.is_multiple_of(F::ERASE_SIZE) {
        let sector = (address - address % F::ERASE_SIZE) as u32;
        flash.erase(sector, sector + F::ERASE_SIZE as u32).map_err(Error::Flash)?;
    }
    write_padded(flash, address, block)
}

fn write_padded<F: NorFlash>(
    flash: &mut F,
    address: usize,
    bytes: &[u8],
) -> Result<(), Error<F::Error>> {
    let mut block = [0xff; BLOCK];
    block[..bytes.len()].copy_from_slice(bytes);
    flash.write(address as u32, &block).map_err(Error::Flash)
}
