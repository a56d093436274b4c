//! The levels of code that search a table. All give the same answers and the same bytes, which
//! tests and fuzzers check by holding the level down.

/// A way to search buckets, from the least that a CPU must offer to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "each target uses some")]
pub enum Level {
    /// A slot at a time, as on 32-bit cores.
    Slotwise,
    /// Whole buckets in 64-bit words.
    Portable,
    /// x86-64 without extensions.
    Sse2,
    /// 256-bit vectors.
    Avx2,
    /// 512-bit vectors.
    Avx512,
}

/// Whether a bucket fits one or two registers. Where it does not, arithmetic on whole buckets
/// takes twice the flash of a loop over their slots.
pub const HAS_WIDE_WORDS: bool = cfg!(any(target_pointer_width = "64", target_family = "wasm"));

#[cfg(any(test, fuzzing, loom))]
static HIGHEST: core::sync::atomic::AtomicU8 = core::sync::atomic::AtomicU8::new(u8::MAX);

#[cfg(any(test, fuzzing, loom))]
impl Level {
    /// Every level.
    pub const ALL: [Self; 5] =
        [Self::Slotwise, Self::Portable, Self::Sse2, Self::Avx2, Self::Avx512];

    /// Keeps the filters that are made from now on from using a higher level.
    pub fn force(self) {
        HIGHEST.store(self as u8, core::sync::atomic::Ordering::Relaxed);
    }
}

impl Level {
    #[inline(always)]
    pub(crate) fn is_allowed(self) -> bool {
        #[cfg(any(test, fuzzing, loom))]
        if self as u8 > HIGHEST.load(core::sync::atomic::Ordering::Relaxed) {
            return false;
        }
        HAS_WIDE_WORDS || self == Self::Slotwise
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::Level;
    use crate::{
        AnyLayout, AnyScheme, FilterMut, Layout, MAX_BITS, MIN_BITS, Params, Scheme, Xxh3,
    };

    /// The answers and the image after single calls and batches that overfill a table.
    fn outcome<L: Layout, S: Scheme>(params: Params) -> (Vec<usize>, Vec<u8>) {
        let keys: Vec<u64> = (0..600).collect();
        let mut image = vec![0; params.image_len().unwrap()];
        let mut filter = FilterMut::<L, S>::create_as(&mut image, params).unwrap();
        let mut answers = Vec::new();
        filter.insert_many(&keys[..530], |_, result| answers.push(result.is_ok().into()));
        answers.extend(keys[..200].iter().map(|key| usize::from(filter.remove(key))));
        answers.extend(keys[380..].iter().map(|key| usize::from(filter.insert(key).is_ok())));
        filter.remove_many(&keys[150..450], |_, removed| answers.push(removed.into()));
        filter.contains_many(&keys, |_, found| answers.push(found.into()));
        answers
            .extend(keys.iter().flat_map(|key| [filter.contains(key).into(), filter.count(key)]));
        (answers, filter.seal().to_vec())
    }

    fn assert_levels_agree<L: Layout, S: Scheme>(bits: u32, compact: bool) {
        let params = Params { compact, ..Params::new(130, bits) };
        Level::Slotwise.force();
        let expected = outcome::<AnyLayout, AnyScheme>(params);
        let highest = if cfg!(target_arch = "x86_64") { Level::Avx512 } else { Level::Portable };
        for level in Level::ALL.into_iter().filter(|&level| level <= highest) {
            level.force();
            assert!(outcome::<L, S>(params) == expected, "{level:?}: {params:?}");
        }
    }

    #[test]
    fn every_level_of_this_cpu_gives_the_same_bytes_and_answers() {
        for bits in MIN_BITS..=MAX_BITS {
            assert_levels_agree::<AnyLayout, AnyScheme>(bits, false);
            assert_levels_agree::<AnyLayout, AnyScheme>(bits, true);
        }
        assert_levels_agree::<crate::Fp8, Xxh3>(8, false);
        assert_levels_agree::<crate::Fp12, Xxh3>(12, false);
        assert_levels_agree::<crate::Fp16, Xxh3>(16, false);
        assert_levels_agree::<crate::Fp32, Xxh3>(32, false);
        assert_levels_agree::<crate::Compact9, Xxh3>(9, true);
        assert_levels_agree::<crate::Compact17, Xxh3>(17, true);
    }
}
