//! Runs code with the engine that suits a filter's layout and this CPU. These are macros because a
//! closure cannot be generic.

/// Evaluates `$body` with an engine over the table of a filter whose layout has the type `L`. The
/// first argument is `filter.reach` to read it, or `filter.reach_mut` to change it.
///
/// A fixed layout, and a plain one of up to 16 bits, is inlined. Any other is worth a call to code
/// for this CPU.
macro_rules! with_engine {
    ($($arguments:tt)+) => {
        $crate::dispatch::by_kind!(inlined, with_avx2, $($arguments)+)
    };
}

/// The same for long work, which gets the widest vectors of this CPU with every layout.
macro_rules! with_vector_engine {
    ($($arguments:tt)+) => {
        $crate::dispatch::by_kind!(vectorized, vectorized, $($arguments)+)
    };
}

macro_rules! by_kind {
    ($usual:ident, $other:ident, $filter:ident.$reach:ident, |$engine:pat_param| $body:expr) => {{
        use $crate::layout::Kind::*;
        // The closure builds the engine, so that what it captures fits two registers.
        macro_rules! run {
            ($runner:ident, $codec:expr) => {
                $crate::cpu::$runner(
                    #[inline(always)]
                    move |isa| {
                        let (codec, rules) = ($codec, $filter.rules);
                        let buckets = $filter.storage.buckets();
                        let memory = $filter.storage.$reach($crate::layout::Codec::lead(codec));
                        let $engine = $crate::engine::Engine { memory, codec, rules, buckets, isa };
                        $body
                    },
                )
            };
        }
        match $filter.layout.kind() {
            Usual => run!($usual, L::USUAL),
            _ if const { L::IS_FIXED } => unreachable!("a fixed layout has its usual codec"),
            Narrow => run!($usual, $filter.layout.packed::<[u64; 1], false>()),
            Wide => run!($other, $filter.layout.packed::<[u64; 2], false>()),
            NarrowCompact => run!($other, $filter.layout.packed::<[u64; 1], true>()),
            WideCompact => run!($other, $filter.layout.packed::<[u64; 2], true>()),
        }
    }};
}

pub(crate) use {by_kind, with_engine, with_vector_engine};
