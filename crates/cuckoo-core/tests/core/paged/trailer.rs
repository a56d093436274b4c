//! The page checksums of a large file.

use cuckoo_core::paged::{Trailer, check_trailer};
use cuckoo_core::{Error, HEADER_LEN, Header, KeyMode, Params};

use crate::filter;

/// Just over 4 MiB, and it ends within a page.
const LARGE: Params = Params::new(1 << 19, 16);

fn large_image() -> (Header, Vec<u8>) {
    let mut filter = filter(LARGE);
    filter.insert("tulip").unwrap();
    (filter.header(), filter.seal().to_vec())
}

#[test]
fn a_page_checksum_covers_the_tables_checksum_the_number_and_the_page() {
    let (header, image) = large_image();
    let expected = image.chunks(4096).zip(0u64..).flat_map(|(page, number)| {
        cuckoo_model::crc32(&[&image[56..60], &number.to_le_bytes(), page].concat()).to_le_bytes()
    });
    assert!(Trailer::WhereUseful.bytes(&header, &image[HEADER_LEN..]).eq(expected));
}

#[test]
fn a_trailer_is_whole_or_absent() {
    let (header, image) = large_image();
    let mut trailer: Vec<u8> = Trailer::WhereUseful.bytes(&header, &image[HEADER_LEN..]).collect();
    let check = |trailer: &[u8]| check_trailer(&header, &image[HEADER_LEN..], trailer);
    assert_eq!((check(&[]), check(&trailer)), (Ok(()), Ok(())));
    let (needed, found) = (image.len() + 4100, image.len() + 4099);
    assert_eq!(check(&trailer[..4099]), Err(Error::Truncated { needed, found }));
    assert_eq!(check(&[&trailer[..], &[0]].concat()), Err(Error::DamagedTable));
    trailer[2000] ^= 1;
    assert_eq!(check(&trailer), Err(Error::DamagedTable));
}

#[test]
fn small_files_and_those_for_the_first_release_get_no_trailer() {
    assert_eq!(Trailer::WhereUseful.len_for(&LARGE), 4100);
    assert_eq!(Trailer::Never.len_for(&LARGE), 0);
    let small = Params::new(LARGE.buckets - 8, 16);
    for params in [small, Params { key_mode: KeyMode::TrimmedV1, ..LARGE }] {
        assert_eq!(Trailer::WhereUseful.len_for(&params), 0);
    }

    let len = |params: Params| params.image_len().unwrap() as u64;
    assert_eq!(Trailer::kept_by(&LARGE, len(LARGE)), Trailer::Never);
    assert_eq!(Trailer::kept_by(&LARGE, len(LARGE) + 4100), Trailer::WhereUseful);
    assert_eq!(Trailer::kept_by(&small, len(small)), Trailer::WhereUseful);
}
