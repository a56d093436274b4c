//! The fuzz scenarios, on seeded random inputs.

use cuckoo_model::{batch, for_random_inputs, growth, image, image_of, rollback};

#[test]
fn single_operations_agree_with_the_model() {
    for_random_inputs(500, rollback);
}

#[test]
fn batches_agree_with_the_model() {
    for_random_inputs(200, |input| drop(batch(input)));
}

#[test]
fn growth_and_merging_agree_with_the_model() {
    for_random_inputs(200, growth);
}

#[test]
fn edited_images_are_refused_or_work() {
    for_random_inputs(300, |input| {
        let Some((&[layout, edits], input)) = input.split_first_chunk() else { return };
        let mut filter =
            crate::filter(crate::every_layout(4).nth(usize::from(layout % 50)).unwrap());
        crate::fill(&mut filter, 0u32..);
        let mut bytes = image_of(&filter);
        for &[at, value] in input.as_chunks().0.iter().take(usize::from(edits % 3)) {
            let at = usize::from(at) % bytes.len();
            bytes[at] ^= 1 << (value % 8);
        }
        image(&bytes);
    });
}
