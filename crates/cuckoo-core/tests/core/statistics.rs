//! Loads and error rates, measured with fixed seeds.

use std::net::Ipv4Addr;

use cuckoo_core::{HasherId, Key, Params, Placement};

use crate::{VecFilter, fill, filter};

/// The measured error rate is within four standard deviations of the formula's.
fn assert_rate_as_stated(filter: &VecFilter, absent: &[impl Key]) {
    let measured = filter.contains_many(absent, |_, _| {}) as f64;
    let expected = filter.false_positive_rate() * absent.len() as f64;
    assert!(
        (measured - expected).abs() < 4.0 * expected.sqrt(),
        "{measured} for {expected}: {filter:?}"
    );
}

#[test]
fn the_median_load_at_the_first_full_is_97_percent() {
    for (buckets, bits) in [(1 << 10, 8), (1 << 10, 16), (10_000, 13)] {
        let params = |seed| Params { seed, ..Params::new(buckets, bits) };
        let mut loads: Vec<f64> =
            (0..9).map(|seed| fill(&mut filter(params(seed)), 0u64..)).collect();
        loads.sort_by(f64::total_cmp);
        assert!(loads[4] >= 0.97, "{loads:?}");
    }
}

#[test]
fn error_rates_agree_with_the_formula() {
    let absent: Vec<u64> = (1 << 40..).take(400_000).collect();
    let placement = Placement::Growing { doublings: 5, doublings_left: 2 };
    for params in [
        Params::new(5000, 8),
        Params::new(5000, 12),
        Params::classic(4096),
        Params { compact: true, ..Params::new(5000, 9) },
        Params { placement, ..Params::new(4096, 11) },
    ] {
        let mut filter = filter(params);
        assert_eq!(filter.false_positive_rate(), 0.0);
        assert!(fill(&mut filter, 0u64..) > 0.9, "{params:?}");
        assert_rate_as_stated(&filter, &absent);
    }
}

#[test]
fn the_formula_is_the_chance_of_a_lookalike() {
    for (params, len, pairs) in [(Params::new(1000, 8), 3900, 500.0), (Params::classic(1), 4, 1.0)]
    {
        let lookalikes = len as f64 * (258.0 / 65536.0) / pairs;
        let exact = 1.0 - f64::exp(-lookalikes);
        assert!((params.false_positive_rate(len) / exact - 1.0).abs() < 1e-5);
    }
}

#[test]
fn patterned_keys_behave_like_random_ones() {
    fn check<K: Key>(key: impl Fn(u32) -> K) {
        let absent: Vec<K> = (100_000..160_000).map(&key).collect();
        for hasher in [HasherId::Xxh3, HasherId::Murmur3, HasherId::SipHash] {
            for buckets in [1000, 1 << 12] {
                let mut filter = filter(Params { hasher, ..Params::new(buckets, 8) });
                assert!(fill(&mut filter, (0..).map(&key)) > 0.96, "{filter:?}");
                assert_rate_as_stated(&filter, &absent);
            }
        }
    }
    check(|n| n);
    check(|n| u64::from(n) << 32);
    check(|n| Ipv4Addr::from(10 << 24 | n));
    check(|n| format!("https://example.com/a/rather/long/and/common/prefix/{n}"));
}
