//! Prefetches, vector compares, and the choice of instruction set. Builds for microcontrollers and
//! x86 kernels get none of them. All of this crate's `unsafe` is here.
//!
//! The functions that run a `body` compile it for their instruction set only as far as it is
//! inlined, so mark the closure and all that it calls `#[inline(always)]`.

#[cfg_attr(all(target_arch = "x86_64", target_feature = "sse2"), path = "x86/mod.rs")]
#[cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), path = "portable.rs")]
mod arch;

pub use arch::*;

/// Runs `body` in place, with the instructions that every CPU of the target has.
#[inline(always)]
pub fn inlined<R>(body: impl FnOnce(Isa) -> R) -> R {
    body(Isa::baseline())
}

#[cfg(any(test, fuzzing))]
static PORTABLE: core::sync::atomic::AtomicBool = core::sync::atomic::AtomicBool::new(false);

/// Turns the vector code off or on, so that it can be compared with the portable code.
#[cfg(any(test, fuzzing))]
pub fn force_portable(portable: bool) {
    PORTABLE.store(portable, core::sync::atomic::Ordering::Relaxed);
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::force_portable;
    use crate::{FilterMut, MAX_BITS, MIN_BITS, Params};

    /// The answers and the image after single calls and batches that overfill a table.
    fn outcome(params: Params) -> (Vec<bool>, Vec<u8>) {
        let keys: Vec<u64> = (0..600).collect();
        let mut image = vec![0; params.image_len().unwrap()];
        let mut filter = FilterMut::create(&mut image, params).unwrap();
        let mut answers = Vec::new();
        filter.insert_many(&keys[..530], |_, result| answers.push(result.is_ok()));
        answers.extend(keys[..200].iter().map(|key| filter.remove(key)));
        answers.extend(keys[380..].iter().map(|key| filter.insert(key).is_ok()));
        filter.remove_many(&keys[150..450], |_, removed| answers.push(removed));
        filter.contains_many(&keys, |_, found| answers.push(found));
        answers.extend(keys.iter().map(|key| filter.contains(key)));
        (answers, filter.seal().to_vec())
    }

    #[test]
    fn vector_and_portable_code_give_the_same_bytes_and_answers() {
        for (bits, compact) in (MIN_BITS..=MAX_BITS).flat_map(|bits| [(bits, false), (bits, true)])
        {
            let [vector, portable] = [false, true].map(|portable| {
                force_portable(portable);
                outcome(Params { compact, ..Params::new(130, bits) })
            });
            assert!(vector == portable, "{bits} bits, compact: {compact}");
        }
    }
}
