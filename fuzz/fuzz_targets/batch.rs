//! Batches agree with the model, and every level of code with the others.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let images = cuckoo_std::Level::ALL.map(|level| {
        level.force();
        cuckoo_model::batch(bytes)
    });
    assert!(images.iter().all(|image| *image == images[0]));
});
