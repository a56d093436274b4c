//! Images from outside.

use cuckoo_std::{FilterMut, FilterRef, GrowableFilter, HEADER_LEN, Header, HeapFilter};

use crate::Specimen;

/// The image of a filter.
pub fn image_of(filter: &impl Specimen) -> Vec<u8> {
    filter.image()
}

/// Makes both checksums of an image right, so that the checks behind them are reached.
pub fn repair_checksums(image: &mut [u8]) {
    let Some((header, table)) = image.split_first_chunk_mut::<HEADER_LEN>() else { return };
    let seal = |header: &mut [u8; HEADER_LEN]| {
        let crc = crc32fast::hash(&header[..60]);
        header[60..].copy_from_slice(&crc.to_le_bytes());
    };
    seal(header);
    let len = Header::parse(header).and_then(|header| header.params.image_len());
    let table = len.ok().and_then(|len| table.get(..len - HEADER_LEN)).unwrap_or(table);
    header[56..60].copy_from_slice(&crc32fast::hash(table).to_le_bytes());
    seal(header);
}

/// Any bytes are refused, or open as a filter that works like any other.
pub fn image(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    repair_checksums(&mut bytes);
    let loaded: Option<HeapFilter> = HeapFilter::read_from(&*bytes).ok();
    let Ok(mut filter) = FilterMut::open(&mut bytes[..]) else {
        return assert_eq!(loaded, None);
    };
    let mut loaded = loaded.expect("what opens in place also loads");
    assert_eq!(image_of(&filter), image_of(&loaded));

    let mut held = Vec::new();
    for key in 0..40u32 {
        let before = image_of(&filter);
        match filter.insert(key) {
            Ok(()) => held.push(key),
            Err(_) => assert_eq!(image_of(&filter), before),
        }
        filter.set_kick_limit(key as u16);
    }
    assert_eq!(filter.contains_many(&held, |_, _| {}), held.len());
    assert_eq!(filter.remove_many(&held, |_, _| {}), held.len());
    assert_eq!(FilterRef::open(filter.seal()).map(|sealed| sealed.len()), Ok(loaded.len()));

    if loaded.merge(&filter).is_ok() {
        assert!(FilterRef::open(&image_of(&loaded)).is_ok());
    }
    if let Ok(mut growable) = GrowableFilter::try_from(loaded) {
        let _ = growable.reserve(growable.slots());
        growable.stop_growing().unwrap();
        assert!(FilterRef::open(&image_of(&growable)).is_ok());
    }
}
