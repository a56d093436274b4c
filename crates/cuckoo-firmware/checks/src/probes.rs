//! The operations that are measured, as functions that the optimiser cannot see a caller of.
//!
//! `budgets.py` links sets of them with nothing else, to find their flash. `meter` calls them, to
//! find their instructions and stack.

#![no_std]

use core::mem::MaybeUninit;

use cuckoo_core::paged::{FlashImage, PagedFilter, Verifier};
use cuckoo_core::patch::{Outcome, PatchError};
use cuckoo_core::{
    CuckooFilter, Error, FilterRef, Fp16, Full, Hashed, Header, Last, Murmur3, SharedFilter,
    SipHash, WindowFilter, Within, Xxh3, window_buckets_for, window_buckets_for_kicks,
};
use embedded_storage::nor_flash::{ErrorType, NorFlashErrorKind, ReadNorFlash};
// The panic handler, and the critical section that a shared filter's writer needs on the M0.
use {cortex_m as _, semihosting as _};

/// The filter that the budgets are for.
pub type Filter<H = Murmur3> = CuckooFilter<1024, Fp16, H>;
pub type Shared = SharedFilter<1024, Fp16, Murmur3>;
pub type Paged = PagedFilter<Fp16, Murmur3>;
pub type Patcher = cuckoo_core::patch::Patcher<[u8; 64]>;
pub type Opened<'a> = FilterRef<'a, Fp16, Murmur3>;

macro_rules! operations {
    ($filter:ty, $key:ty: $insert:ident, $contains:ident, $remove:ident) => {
        #[unsafe(no_mangle)]
        pub fn $insert(filter: &mut $filter, key: $key) -> Result<(), Full> {
            filter.insert(key)
        }

        #[unsafe(no_mangle)]
        pub fn $contains(filter: &$filter, key: $key) -> bool {
            filter.contains(key)
        }

        #[unsafe(no_mangle)]
        pub fn $remove(filter: &mut $filter, key: $key) -> bool {
            filter.remove(key)
        }
    };
}

operations!(Filter, Hashed: hashed_insert, hashed_contains, hashed_remove);
operations!(Filter, &[u8]: murmur3_insert, murmur3_contains, murmur3_remove);
operations!(Filter<Xxh3>, &[u8]: xxh3_insert, xxh3_contains, xxh3_remove);
operations!(Filter<SipHash>, &[u8]: siphash_insert, siphash_contains, siphash_remove);
operations!(CuckooFilter<300, Fp16, Murmur3>, &[u8]: second_insert, second_contains, second_remove);

#[unsafe(no_mangle)]
pub fn image_open(image: &[u8]) -> Result<Opened<'_>, Error> {
    Opened::open_as(image)
}

#[unsafe(no_mangle)]
pub fn image_contains(filter: &Opened, key: &[u8]) -> bool {
    filter.contains(key)
}

#[unsafe(no_mangle)]
pub fn trusted_open(image: &[u8]) -> Result<Opened<'_>, Error> {
    Opened::open_trusted_as(image)
}

#[unsafe(no_mangle)]
pub fn paged_open(header: &[u8]) -> Result<Paged, Error> {
    Paged::open_trusted_as(header)
}

#[unsafe(no_mangle)]
pub fn paged_contains(filter: &Paged, &(key, flash): &(&[u8], &dyn Flash)) -> Option<bool> {
    filter.contains(key, |at, into| Flash::read(flash, at, into)).ok()
}

#[unsafe(no_mangle)]
pub fn verify_update(verifier: &mut Verifier<Fp16>, chunk: &[u8]) -> Result<(), Error> {
    verifier.update(chunk)
}

#[unsafe(no_mangle)]
pub fn verify_finish(verifier: Verifier<Fp16>) -> Result<Header, Error> {
    verifier.finish()
}

#[unsafe(no_mangle)]
pub fn chunks_restore(
    filter: &mut Filter,
    next: fn() -> Option<&'static [u8]>,
) -> Result<(), Error> {
    let mut restorer = filter.restore_chunks();
    core::iter::from_fn(next).try_for_each(|chunk| restorer.update(chunk))?;
    restorer.finish()
}

#[unsafe(no_mangle)]
pub fn chunks_write(filter: &Filter, buffer: &mut [u8], sink: fn(&[u8])) {
    let mut chunks = filter.image_chunks();
    while let Some(chunk) = chunks.next(buffer) {
        sink(chunk);
    }
}

#[unsafe(no_mangle)]
pub fn any_trusted(image: &[u8]) -> Result<FilterRef<'_>, Error> {
    FilterRef::open_trusted(image)
}

#[unsafe(no_mangle)]
pub fn any_open(image: &[u8]) -> Result<FilterRef<'_>, Error> {
    FilterRef::open(image)
}

#[unsafe(no_mangle)]
pub fn any_contains(filter: &FilterRef, key: &[u8]) -> bool {
    filter.contains(key)
}

#[unsafe(no_mangle)]
pub fn stored_write(filter: &Filter, sink: fn(&[u8]) -> Result<(), ()>) -> bool {
    filter.write_image(sink).is_ok()
}

#[unsafe(no_mangle)]
pub fn stored_restore(filter: &mut Filter, image: &[u8]) -> Result<(), Error> {
    filter.restore(image)
}

#[unsafe(no_mangle)]
pub fn shared_insert(filter: &Shared, key: &[u8]) -> Option<Result<(), Full>> {
    Some(filter.try_writer()?.insert(key))
}

#[unsafe(no_mangle)]
pub fn shared_contains(filter: &Shared, key: &[u8]) -> bool {
    filter.contains(key)
}

#[unsafe(no_mangle)]
pub fn shared_remove(filter: &Shared, key: &[u8]) -> Option<bool> {
    Some(filter.try_writer()?.remove(key))
}

/// A flash that is not mapped. It reads from one partition and writes to the other.
pub trait Flash {
    fn read(&self, offset: usize, into: &mut [u8]) -> Result<(), PatchError>;
    fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), PatchError>;
}

impl ErrorType for &dyn Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for &dyn Flash {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Flash::read(*self, offset as usize, bytes).or(Err(NorFlashErrorKind::Other))
    }

    fn capacity(&self) -> usize {
        1 << 20
    }
}

#[unsafe(no_mangle)]
pub fn nor_open(image: &mut FlashImage<&dyn Flash>) -> Option<Paged> {
    image.open(&mut [0; 64]).ok()
}

#[unsafe(no_mangle)]
pub fn nor_contains(
    image: &mut FlashImage<&dyn Flash>,
    filter: &Paged,
    key: &[u8],
) -> Option<bool> {
    image.contains(filter, key).ok()
}

#[unsafe(no_mangle)]
pub fn patch_new(place: &mut MaybeUninit<Patcher>) -> &mut Patcher {
    place.write(Patcher::new([0; 64]))
}

#[unsafe(no_mangle)]
pub fn patch_feed(
    patcher: &mut Patcher,
    &(chunk, flash): &(&[u8], &dyn Flash),
) -> Result<(), PatchError> {
    patcher.feed(chunk, |at, into| Flash::read(flash, at, into), |at, bytes| flash.write(at, bytes))
}

#[unsafe(no_mangle)]
pub fn patch_finish(patcher: &Patcher) -> Result<Outcome, PatchError> {
    patcher.finish()
}

/// The kick limit that `docs/window.md` gives for deadlines.
pub const DEADLINE_KICKS: u16 = 16;
const DEADLINE_BUCKETS: usize = window_buckets_for_kicks(1300, DEADLINE_KICKS);

pub type Window = WindowFilter<{ window_buckets_for(1500) }, Last<1500>, Fp16, Murmur3>;
pub type Deadline = WindowFilter<DEADLINE_BUCKETS, Last<1300>, Fp16, Murmur3>;
pub type Timed = WindowFilter<DEADLINE_BUCKETS, Within<3600>, Fp16, Murmur3>;

#[unsafe(no_mangle)]
pub fn window_insert(window: &mut Window, key: Hashed) -> Result<bool, Full> {
    window.insert(key)
}

#[unsafe(no_mangle)]
pub fn window_contains(window: &Window, key: Hashed) -> bool {
    window.contains(key)
}

#[unsafe(no_mangle)]
pub fn deadline_insert(window: &mut Deadline, key: Hashed) -> Result<bool, Full> {
    window.insert_if_absent(key)
}

#[unsafe(no_mangle)]
pub fn timed_insert(window: &mut Timed, key: Hashed) -> Result<bool, Full> {
    window.insert(key)
}

#[unsafe(no_mangle)]
pub fn timed_tick(window: &mut Timed, ticks: u32) {
    window.tick(ticks.into());
}
