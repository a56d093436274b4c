//! What it costs to use an image a little at a time.

use cuckoo_core::paged::Verifier;
use probes::{any_trusted, paged_contains, paged_open, trusted_open, verify_finish, verify_update};

use crate::cost::measure;
use crate::patch::Images;
use crate::report_worst;

const CHUNK_LEN: usize = 256;

#[inline(never)]
pub fn report(image: &[u8]) {
    report_worst("trusted", 0..1, |_| {
        let (opened, cost) = measure(|image, ()| trusted_open(image), image, ());
        opened.map(|_| cost).unwrap()
    });
    report_worst("any_trusted", 0..1, |_| {
        let (opened, cost) = measure(|image, ()| any_trusted(image), image, ());
        opened.map(|_| cost).unwrap()
    });

    let (paged, flash) = (&paged_open(image).unwrap(), &Images { old: image, new: &[] });
    report_worst("paged", 0..100, |key| {
        let key = (u64::from(key) << 16).to_be_bytes();
        let (answer, cost) = measure(paged_contains, paged, &(&key[..6], flash));
        answer.map(|_| cost).unwrap()
    });

    let (mut verifier, mut chunks) = (Verifier::default(), image.chunks(CHUNK_LEN));
    report_worst("verify", 0..chunks.len() as u32, |_| {
        measure(verify_update, &mut verifier, chunks.next().unwrap()).1
    });
    verify_finish(verifier).unwrap();
}
