//! An image a little at a time, against the same image in memory.

use cuckoo_std::paged::{MAX_BUCKET_LEN, PagedFilter, Step, Verifier};
use cuckoo_std::{Error, FilterMut, FilterRef, Header, HeapFilter, Key};

use crate::{image_of, repair_checksums};

/// What a [`Verifier`] says of these bytes, in chunks of this size.
pub fn verify_in_chunks(image: &[u8], chunk_len: usize) -> Result<Header, Error> {
    let mut verifier = Verifier::new();
    image.chunks(chunk_len).try_for_each(|chunk| verifier.update(chunk))?;
    verifier.finish()
}

/// The answer of a paged lookup, or the first byte that it wanted and `image` does not have. It is
/// made both ways, in one call and step by step, and those must agree.
pub fn paged_answer(filter: &PagedFilter, image: &[u8], key: impl Key) -> Result<bool, usize> {
    let read = |offset: usize, into: &mut [u8]| {
        into.copy_from_slice(image.get(offset..offset + into.len()).ok_or(offset)?);
        Ok::<(), usize>(())
    };
    let answer = filter.contains(&key, read)?;
    let (mut lookup, mut buckets) = (filter.lookup(key), [[0xff; MAX_BUCKET_LEN]; 2]);
    while let Step::Read(ranges) = lookup.step() {
        for (range, bucket) in ranges.iter().zip(&mut buckets) {
            read(range.start, &mut bucket[..range.len()]).unwrap();
        }
        lookup.supply(&buckets);
    }
    assert_eq!(lookup.step(), Step::Answer(answer));
    Ok(answer)
}

/// Any bytes are verified as they are opened, and a paged filter answers as the opened one does.
pub fn paged(bytes: &[u8]) {
    let Some((&[chunk_len, repair], image)) = bytes.split_first_chunk() else { return };
    let (chunk_len, mut image) = (usize::from(chunk_len) + 1, image.to_vec());
    if repair % 4 > 0 {
        repair_checksums(&mut image);
    }
    let (opened, verified) = (FilterRef::open(&image[..]), verify_in_chunks(&image, chunk_len));
    let paged = match PagedFilter::open_trusted(&image) {
        Ok(paged) => paged,
        Err(error) => return assert_eq!(opened.err(), Some(error)),
    };
    assert_eq!(verified, opened.as_ref().map(|filter| filter.header()).map_err(|&error| error));

    let end = paged.params().image_len().unwrap().min(image.len());
    let trusted = FilterRef::open_trusted(&image[..]);
    assert_eq!(trusted.is_err(), matches!(opened, Err(Error::Truncated { .. })));
    let names = ["a.b.example.com", "example.com", "192.0.2.7", "2001:db8::7", " Tulip "];
    for key in image.chunks(3).take(100).chain(names.map(str::as_bytes)) {
        let answer = paged_answer(&paged, &image[..end], key);
        if let Ok(trusted) = &trusted {
            assert_eq!(answer, Ok(trusted.contains(key)));
        }
    }
    if trusted.is_err() {
        return;
    }

    let mut copy: HeapFilter = HeapFilter::from_params(paged.params()).unwrap();
    let mut restorer = copy.restore_chunks();
    image.chunks(chunk_len).for_each(|chunk| restorer.update(chunk).unwrap());
    assert_eq!(restorer.finish(), verified.map(drop));
    assert!(if verified.is_ok() { image_of(&copy) == image[..end] } else { copy.is_empty() });

    // Whatever a trusted table holds, changing it must not panic.
    let mut filter = FilterMut::open_trusted(&mut image).unwrap();
    for key in 0..20u32 {
        let _ = (filter.insert(key), filter.remove(key / 2), filter.remove(key + 100));
    }
}
