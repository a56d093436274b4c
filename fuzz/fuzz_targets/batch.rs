//! Batches agree with the model, and the vector code with the portable code.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [vector, portable] = [false, true].map(|_portable| {
        #[cfg(fuzzing)]
        cuckoo_std::force_portable(_portable);
        cuckoo_model::batch(bytes)
    });
    assert_eq!(vector, portable);
});
