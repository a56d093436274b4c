//! The adapters for `embedded-storage` and its async twin.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use cuckoo_core::paged::{AsyncFlashImage, FlashError, FlashImage, PagedFilter};
use cuckoo_core::{Error, FilterRef, Params};
use embedded_storage::nor_flash::{ErrorType, NorFlashErrorKind, ReadNorFlash, check_read};

use super::full_image;

const START: usize = 21;

/// A flash that reads words of `N` bytes, with an image at an odd address.
struct Flash<const N: usize> {
    bytes: Vec<u8>,
    reads_left: usize,
}

impl<const N: usize> Flash<N> {
    fn with(image: &[u8]) -> Self {
        let mut bytes = [&[0xff; START], image].concat();
        bytes.resize(bytes.len().next_multiple_of(N), 0xff);
        Self { bytes, reads_left: usize::MAX }
    }
}

impl<const N: usize> ErrorType for Flash<N> {
    type Error = NorFlashErrorKind;
}

impl<const N: usize> ReadNorFlash for Flash<N> {
    const READ_SIZE: usize = N;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        self.reads_left = self.reads_left.checked_sub(1).ok_or(NorFlashErrorKind::Other)?;
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl<const N: usize> embedded_storage_async::nor_flash::ReadNorFlash for Flash<N> {
    const READ_SIZE: usize = N;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let mut polls = [Poll::Pending, Poll::Ready(())].into_iter();
        std::future::poll_fn(|_| polls.next().unwrap()).await;
        ReadNorFlash::read(self, offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

fn answers_as_in_memory<const N: usize>() {
    for bits in [8, 13, 31] {
        let bytes = full_image(Params::new(38, bits));
        let whole = FilterRef::open(&bytes[..]).unwrap();
        let mut blocking = FlashImage::new(Flash::<N>::with(&bytes), START as u32);
        let mut waiting = AsyncFlashImage::new(Flash::<N>::with(&bytes), START as u32);
        let filters: [PagedFilter; 4] = [
            blocking.open(&mut [0; 100]).unwrap(),
            blocking.open_trusted().unwrap(),
            block_on(waiting.open(&mut [0; 7])).unwrap(),
            block_on(waiting.open_trusted()).unwrap(),
        ];
        for (key, filter) in (0..600u32).zip(filters.iter().cycle()) {
            assert_eq!(blocking.contains(filter, key), Ok(whole.contains(key)));
            assert_eq!(block_on(waiting.contains(filter, key)), Ok(whole.contains(key)));
        }
    }
}

#[test]
fn a_flash_of_any_word_size_answers_as_memory_does() {
    answers_as_in_memory::<1>();
    answers_as_in_memory::<4>();
    answers_as_in_memory::<24>();
    answers_as_in_memory::<64>();
}

#[test]
fn a_failing_short_or_damaged_flash_is_an_error() {
    let bytes = full_image(Params::new(38, 16));
    let open = |flash: Flash<1>| {
        FlashImage::new(flash, START as u32)
            .open(&mut [0; 32])
            .map(|_: PagedFilter| ())
            .unwrap_err()
    };
    let failing = || Flash { reads_left: 3, ..Flash::with(&bytes) };
    let failure = FlashError::Read(NorFlashErrorKind::Other);
    assert_eq!(open(failing()), failure);
    let short = open(Flash::with(&bytes[..200]));
    assert!(matches!(short, FlashError::Image(Error::Truncated { found: 200, .. })));
    let damaged = [&bytes[..200], &[0; 200]].concat();
    assert_eq!(open(Flash::with(&damaged)), FlashError::Image(Error::DamagedTable));

    let mut image = FlashImage::new(failing(), START as u32);
    let filter: PagedFilter = image.open_trusted().unwrap();
    assert_eq!(image.contains(&filter, 1u32), Ok(true));
    assert_eq!(image.contains(&filter, 1u32), Err(failure));
}
